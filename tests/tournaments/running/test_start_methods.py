"""A class that is in no file plays wherever a fork can be had."""

import subprocess
import sys

import pytest

from tests.command import environment

NOTEBOOK = """
import multiprocessing, tournaments
from harness import PushFoldBot
{}

class Mine(PushFoldBot):
    def shove_chance(self, spot):
        return 1.0

print(tournaments.match(Mine, "bob", games=4, stack=10).games, tournaments.check(Mine, hands=2).passed)
"""


def run_cell(folder, first, **variables):
    words = [sys.executable, "-c", NOTEBOOK.format(first)]
    return subprocess.run(
        words, cwd=folder, env=environment(**variables), capture_output=True, text=True
    )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="a notebook's class needs fork")
@pytest.mark.parametrize(
    "first",
    [
        "multiprocessing.RLock()",  # as a tqdm bar does, which fixes Python's default method
        "multiprocessing.set_start_method('forkserver')",
        "multiprocessing.set_start_method('spawn')",
    ],
)
def test_it_plays_on_linux_whatever_multiprocessing_has_been_set_to(tmp_path, first):
    finished = run_cell(tmp_path, first)
    assert finished.stdout == "4 True\n", finished.stderr


def test_without_a_fork_it_is_refused_by_name(tmp_path):
    said = run_cell(tmp_path, "", RAILBIRD_START_METHOD="spawn").stderr
    assert "InputError: Mine is not defined at the top of a file" in said
    assert not (tmp_path / "runs").exists()
