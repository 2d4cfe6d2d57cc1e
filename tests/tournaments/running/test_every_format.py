"""Faults, stopping and extending, which the other files try on a match, in every format."""

import shutil

import pytest

import tournaments
from evaluator import InputError
from harness.histories.recorder import read_records
from tournaments.running.errors import FaultError, RunError
from tournaments.running.folder import UNFINISHED
from tournaments.running.progress import Progress
from tournaments.running.store import Store

BAD_BOT = """
import os
from harness import Bot
class Bad(Bot):
    limit: float = 0.5
    def act(self, spot):
        if spot.hand_class % 40 == 0 and spot.street == 0: os._exit(1)
        if spot.hand_class % 10 == 1: 1 / 0
        return spot.all_in() if spot.preflop_equity > self.limit else spot.fold()
"""
CASH = {"game_hands": 10}
# The format, its bots and options, and a short and a long length.
RUNS = {
    "cash": ("cash", ["bad.py", "random"], CASH, "hands", 205, 407),
    "duplicate": ("cash", ["bad.py", "random@2"], CASH | {"duplicate": True}, "hands", 310, 615),
    "league": ("league", ["bad.py", "random", "station"], {"stack": 20}, "games", 7, 15),
    "cash league": ("league", ["bad.py", "random", "tag", "bob"], CASH, "hands", 43, 87),
    "bracket": ("bracket", ["bad.py", "random@3"], {"stack": 20}, "games", 19, 30),
    "mtt": ("mtt", ["bad.py@2", "random@10"], {}, "games", 18, 30),
    "field": ("field", ["bad.py", "random"], {"sizes": [4, 8]}, "games", 25, 50),
    "compare": ("compare", ["bad.py", "random"], CASH | {"against": ["tag"]}, "hands", 210, 410),
    "sweep": ("sweep", ["bad.py(limit=?)"], CASH | {"values": [0.4, 0.6]}, "hands", 150, 250),
    "shortstack": ("shortstack", ["bad.py", "station"], CASH, "hands", 205, 407),
}


def stop_at_the_fifth_batch(progress, played, after=Progress.after):
    if progress.batches == 5:
        raise RunError("Stopped by the test.")
    return after(progress, played)


def all_of(run):
    with Store.open(run) as store:
        result, pages = store.result(), store.recorded(range(store.progress().games))
        hands = list(read_records(b"".join(pages), "?" * 20))
        rows = [
            (it.bot, it.value, it.details["fault_kinds"], it.sat_out) for it in result.standings
        ]
        return rows, result.hands, result.faults, store.outcomes().tobytes(), hands


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_a_stopped_and_extended_run_with_a_bad_bot_is_the_straight_one(name, tmp_path, monkeypatch):
    format, bots, options, length, short, long = RUNS[name]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.py").write_text(BAD_BOT)

    def play(out, size, **more):
        given = options | more | {length: size}
        return tournaments.play(format, *bots, seed=1, record=True, out=out, **given)

    straight = play("straight", long, workers=1)
    assert any(standing.sat_out for standing in straight.standings)
    assert all(tournaments.debug("straight", fault.game) for fault in straight.faults)
    with monkeypatch.context() as patch:
        patch.setattr(Progress, "after", stop_at_the_fifth_batch)
        with pytest.raises(RunError, match="Stopped by the test"):
            play("parts", short, workers=2)
    tournaments.resume("parts", workers=1)
    tournaments.resume("parts", workers=2, **{length: long})
    assert all_of("parts") == all_of("straight")

    with pytest.raises(FaultError, match=f"game {straight.faults[0].game}, hand"):
        play("strict", long, workers=1, strict=True)

    (tmp_path / "bad.py").unlink()
    shutil.move("straight", "moved")
    with Store.open("moved") as store:
        assert store.result().to_json() == straight.to_json() | {"run": "moved"}


def test_games_of_duplicate_cash_are_turned_into_hands(tmp_path):
    options = {"game_hands": 10, "duplicate": True, "workers": 1}
    tournaments.cash("random", "station@2", hands=30, out=tmp_path, **options)
    assert tournaments.resume(tmp_path, games=4).hands == 120
    with pytest.raises(InputError, match="not both"):
        tournaments.resume(tmp_path, games=5, hands=500)


def test_a_run_to_a_precision_is_not_given_a_length_that_it_has_passed(tmp_path):
    played = tournaments.match("random", "station", precision="10%", workers=1, out=tmp_path)
    with pytest.raises(InputError, match="past that already"):
        tournaments.resume(tmp_path, games=5)
    assert tournaments.resume(tmp_path, precision="5%").games > played.games


def test_a_run_that_is_killed_as_it_begins_leaves_its_folder_free(railbird, tmp_path, monkeypatch):
    command = "match", "random", "station", "--games", 5, "--out", "run"
    dying = (
        "import os, tournaments.running.store as s; s.Store._put = lambda *_, **__: os._exit(130)"
    )
    assert railbird(*command, prelude=dying).returncode == 130
    assert [file.name for file in (tmp_path / "run").iterdir()] == [UNFINISHED]
    assert railbird(*command).returncode == 0
    assert not (tmp_path / "run" / UNFINISHED).exists()
