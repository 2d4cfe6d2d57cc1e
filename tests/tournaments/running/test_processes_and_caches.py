import json
import shutil
import subprocess
import sys

import pytest

from tests.command import ROOT, environment, started
from tests.tournaments.running.processes import answer, row, write_bot

OPTIONS = ("--games", 60, "--seed", 9, "--stack", 20, "--json")


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_every_start_method_gives_the_same_run_and_the_whole_log(
    railbird, tmp_path, monkeypatch, method
):
    path = write_bot(tmp_path, "if spot.hand_class == 14 and spot.street == 3: os._exit(1)")
    path.write_text(path.read_text() + "    def hand_ended(self, result): logging.info('a hand')\n")
    write_bot(tmp_path, "pass", "quiet.py").write_text(
        path.read_text().replace("os._exit(1)", "pass")
    )
    by_default = answer(railbird("match", "mine.py", "random", *OPTIONS, "--workers", 2))
    monkeypatch.setenv("RAILBIRD_START_METHOD", method)
    result = answer(
        railbird("match", "quiet.py", "random", *OPTIONS, "--out", "run", "--workers", 2)
    )
    assert (tmp_path / "run/run.log").read_text().count("a hand") == result["hands"]
    crashing = answer(railbird("match", "mine.py", "random", *OPTIONS, "--workers", 1))
    assert row(crashing, "mine.py")["faults"] > 0
    assert crashing["standings"] == by_default["standings"]


@pytest.mark.slow
def test_two_cold_starts_at_once_from_a_read_only_install(railbird, tmp_path):
    install = tmp_path / "install"
    for package in ("evaluator", "harness", "bots", "tournaments"):
        shutil.copytree(
            ROOT / package, install / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    before = sorted(install.rglob("*"))
    variables = {
        "PYTHONPATH": str(install),
        "PYTHONDONTWRITEBYTECODE": "1",
        "RAILBIRD_CACHE": str(tmp_path / "cache"),
    }
    command = ("match", "station", "bob", *OPTIONS)
    with (
        started(tmp_path, *command, env=variables) as one,
        started(tmp_path, *command, env=variables) as two,
    ):
        outputs = [one.communicate(), two.communicate()]
    expected = answer(railbird(*command))["standings"]
    assert [json.loads(printed)["standings"] for printed, _ in outputs] == [expected] * 2
    assert all("Compiling" in said for _, said in outputs)
    assert sorted(install.rglob("*")) == before

    warm = railbird(*command, env=variables)
    assert (answer(warm)["standings"], "Compiling" in warm.stderr) == (expected, False)
    for entry in (tmp_path / "cache/kernels").glob("act-*"):
        entry.write_bytes(entry.read_bytes()[:-9])
    assert answer(railbird(*command, env=variables))["standings"] == expected


@pytest.mark.slow
@pytest.mark.parametrize("is_package", [False, True])
def test_a_users_own_bots_folder_and_the_roster_live_together(railbird, tmp_path, is_package):
    top = "from bots.limits import MOST\nfrom bots import Station"
    write_bot(tmp_path, "if spot.to_call > MOST: return spot.fold()", "bots/bob.py", top=top)
    (tmp_path / "bots/limits.py").write_text("MOST = 0\n")
    if is_package:
        (tmp_path / "bots/__init__.py").touch()
    expected = row(answer(railbird("match", "folder", "bob", *OPTIONS)), "bob")["wins"]
    for name in ("bots/bob.py", "bots.bob::Mine"):
        variables = {"PYTHONPATH": f"{tmp_path}:{ROOT}"}  # as under `python -m`
        assert (
            row(answer(railbird("match", name, "bob", *OPTIONS, env=variables)), "bob")["wins"]
            == expected
        )


NOTEBOOK = """
import multiprocessing, tournaments
from harness import Bot

class Mine(Bot):
    def act(self, spot):
        return spot.call()

result = tournaments.match(Mine, "bob", games=20, workers=2)
assert result.complete and multiprocessing.get_start_method(allow_none=True) is None
assert "Mine" in tournaments.report(result).to_json()["breakdowns"]
"""


def test_a_bot_with_no_file_plays_and_the_default_start_method_is_left_unset(tmp_path):
    subprocess.run([sys.executable, "-c", NOTEBOOK], cwd=tmp_path, env=environment(), check=True)
