"""Tables in the cache folder: built once, shared, and never trusted unchecked."""

import subprocess
import sys

import numpy as np
import psutil
import pytest

from evaluator.jit import stored
from tests.command import environment

LAYOUT = np.dtype([("squares", np.int64, 1000)])
SQUARES = np.arange(1000) ** 2


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads the table, and says whether it had to be built."""
    monkeypatch.setattr(stored, "cache_folder", lambda: tmp_path)

    def load():
        built = []

        def fill(tables):
            tables["squares"] = SQUARES
            built.append(True)

        squares = stored.stored_tables("test", LAYOUT, fill)["squares"]
        assert np.array_equal(squares, SQUARES)
        assert not squares.flags.writeable
        return bool(built)

    return load


def test_a_damaged_table_is_built_again(load, tmp_path):
    assert [load(), load()] == [True, False]
    (path,) = (tmp_path / "tables").iterdir()
    sound = path.read_bytes()
    for damaged in (b"", sound[:1000], sound[:-4], sound + b"?", sound[:100] + b"?" + sound[101:]):
        path.unlink()
        path.write_bytes(damaged)
        assert load()
        assert path.read_bytes() == sound


def test_a_table_that_cannot_be_saved_is_still_given(load, tmp_path):
    (tmp_path / "tables").write_text("not a folder")
    assert [load(), load()] == [True, True]


def test_what_a_killed_builder_left_is_not_read(load, tmp_path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(type(tmp_path), "replace", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            load()
    assert [it.suffix for it in (tmp_path / "tables").iterdir()] == [".partial"]
    assert [load(), load()] == [True, False]


WORKER = """
from evaluator.ahead import share_beaten
from evaluator.ranking import hand_of
print(share_beaten(hand_of([51, 50]), hand_of([49, 48, 0])), flush=True)
input()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the processes' memory maps")
def test_processes_that_start_cold_together_all_map_the_tables(tmp_path):
    variables = environment(RAILBIRD_CACHE=str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", WORKER]
    with (
        subprocess.Popen(command, env=variables, **pipes) as one,
        subprocess.Popen(command, env=variables, **pipes) as two,
    ):
        for worker in (one, two):
            assert worker.stdout.readline() == "1.0\n"
            maps = psutil.Process(worker.pid).memory_maps()
            tables = [it for it in maps if it.path.startswith(str(tmp_path / "tables"))]
            assert len(tables) == 2
            assert not any(it.anonymous for it in tables)
        for worker in (one, two):
            worker.communicate("\n")
    assert len(list((tmp_path / "tables").iterdir())) == 2
