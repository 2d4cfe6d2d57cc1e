"""No entry stops, stalls or disturbs a season, and no failure of ours is held against one."""

import os
import shutil
from pathlib import Path

import pytest

import tournaments
from evaluator import InputError
from harness.processes.sandbox import why_no_sandbox
from harness.processes.supervisor import start_method
from tests.tournaments.club.handing_in import hand_in, ladder, runs, shover, versions
from tournaments import RunError
from tournaments.club import season

FOLDS = "return spot.fold()"
IN_A_FREEZEOUT = "sum(spot.starting_stacks) != 2 * spot.starting_stacks[0]"
SLEEPER = f"""
import asyncio
from harness import Bot

class Sleeper(Bot):
    async def act(self, spot):
        if {IN_A_FREEZEOUT}:
            await asyncio.sleep(3600)
        return spot.fold()
"""
HOARDER = """
from harness import Bot

class Hoarder(Bot):
    def prepare(self):
        self.history = []

    def act(self, spot):
        self.history.append(b"x" * 600_000 * (spot.big_blind > 2))
        return spot.call()
"""
IN_FILES = """
while len(KEPT) < 10:
    KEPT.append(os.memfd_create("x"))
    os.write(KEPT[-1], b"1" * 5 * 10**7)
time.sleep(0.01)
"""
BREAKS_ON_DEMAND = """#!/bin/sh
case "$*" in *hosting*) [ -e {broken} ] && echo "bwrap: no Python" >&2 && exit 1;; esac
exec {bwrap} "$@"
"""
needs_a_sandbox = pytest.mark.skipif(bool(why_no_sandbox()), reason=why_no_sandbox())


def reasons(result):
    return {it.entry: it.reason for it in result.rejected}


@pytest.mark.parametrize(
    ("options", "longest", "draws"), [({}, 500, 0), ({"blinds": "5/10"}, 1000, 4)]
)
def test_a_freezeout_between_two_that_only_fold_soon_ends(options, longest, draws):
    hand_in("ann.py", FOLDS), hand_in("ben.py", FOLDS)
    assert ladder(games=4, **options)["ann"].details["draws"] == draws
    assert runs()[0][1]["hands"].max() <= longest


@pytest.mark.slow
@pytest.mark.parametrize("isolate", [False, True])
def test_an_async_entry_that_hangs_only_after_its_trial_is_set_aside(isolate):
    Path("entries/sleeper.py").write_text(SLEEPER), hand_in("ann.py", shover(8))
    result = ladder(
        games=4, mark="bob", time_limit=0.5, isolate=isolate, trusted=True, sandbox=False
    )
    assert reasons(result).keys() == {"sleeper"}
    assert "took more than 0.5 s" in reasons(result)["sleeper"]
    assert (result.games, result.complete, result.watched) == (4, True, False)


@pytest.mark.slow
@pytest.mark.parametrize("when", ["True", IN_A_FREEZEOUT])
def test_an_entry_that_keeps_just_within_the_time_limit_is_set_aside(when):
    hand_in("dawdler.py", f"time.sleep(0.3 * ({when}))\n{FOLDS}"), hand_in("ann.py", shover(8))
    result = ladder(games=200, mark="bob", time_limit=0.5, allowance=20)
    assert reasons(result).keys() == {"dawdler"}
    assert "allowance of 20 s" in reasons(result)["dawdler"]
    assert (result.games, result.complete, result.watched) == (200, True, False)


@pytest.mark.slow
def test_a_slow_entry_comes_back_when_the_club_allows_more():
    hand_in("ann.py", "time.sleep(0.01)")
    assert "too slow" in reasons(ladder(hands=1000, mark="bob", time_limit=0, allowance=1))["ann"]
    assert (ladder().new_pairings, ladder(hands=20, allowance=600).rejected) == (0, [])


def test_nobody_plays_on_against_an_entry_that_has_sat_out():
    hand_in("tires.py", f"if {IN_A_FREEZEOUT}: os._exit(1)"), hand_in("ann.py", FOLDS)
    result = ladder(games=10**6, strikes=1)
    assert "crash" in reasons(result)["tires"]
    assert len(runs()[0][1]) < 10**6


def test_an_entry_cannot_swamp_a_run_with_kinds_of_fault():
    new_kind = "raise type(f'E{spot.random()}', (Exception,), {})"
    hand_in("ann.py", f"if {IN_A_FREEZEOUT}: {new_kind}")
    assert "kinds of fault" in reasons(ladder(mark="station"))["ann"]


def test_when_a_run_fails_with_nobody_to_blame_the_clubs_own_game_finds_out(monkeypatch):
    def fail_with_it(spec, *rest, start=season.start):
        if "tires" in [it.name for it in spec.entrants]:
            raise RunError("Workers keep dying.")
        return start(spec, *rest)

    monkeypatch.setattr(season, "start", fail_with_it)
    hand_in("ann.py"), hand_in("tires.py", "if spot.hand_number == 150: os._exit(1)")
    result = ladder(hands=400, game_hands=200, mark="bob")
    assert (list(reasons(result)), result.complete) == (["tires"], True)


def test_limits_that_no_bot_could_keep_are_not_held_against_an_entry():
    hand_in("ann.py")
    with pytest.raises((InputError, RunError), match="memory_limit"):
        ladder(hands=20, mark="bob", memory_limit=0.001, isolate=True, trusted=True, sandbox=False)
    assert versions(ladder(memory_limit=2)) == {"ann": 1, "bob": None}


@pytest.mark.skipif(start_method() != "fork", reason="only a fork inherits the broken code")
def test_a_fault_in_our_own_code_is_not_held_against_an_entry(monkeypatch):
    hand_in("ann.py")
    with monkeypatch.context() as broken:
        broken.setattr("tournaments.contests.entrants.building.import_file", None)
        with pytest.raises(RunError, match="Nothing is held against any entry"):
            ladder(hands=20, mark="bob")
    assert versions(ladder()) == {"ann": 1, "bob": None}


@pytest.mark.slow
@needs_a_sandbox
@pytest.mark.parametrize("after_the_trial", [False, True])
def test_a_sandbox_that_breaks_is_held_against_nobody(after_the_trial, tmp_path, monkeypatch):
    (bwrap := tmp_path / "bin/bwrap").parent.mkdir()
    bwrap.write_text(
        BREAKS_ON_DEMAND.format(broken=tmp_path / "broken", bwrap=shutil.which("bwrap"))
    )
    bwrap.chmod(0o755)
    monkeypatch.setenv("PATH", f"{bwrap.parent}{os.pathsep}{os.environ['PATH']}")
    hand_in("ann.py")
    if after_the_trial:
        tournaments.ladder("entries", "club", hands=20)
    Path("broken").touch()
    with pytest.raises((InputError, RunError), match="no Python"):
        tournaments.ladder("entries", "club", hands=20, mark="bob")
    Path("broken").unlink()
    result = tournaments.ladder("entries", "club")
    assert (result.rejected, result.hands) == ([], 20)


@pytest.mark.slow
@needs_a_sandbox
def test_a_ladder_of_twelve_ends_by_itself_with_the_right_entries_set_aside():
    for rank in range(7, 12):
        hand_in(f"rank{rank}.py", shover(rank))
    hand_in("ann.py", shover(5)), hand_in("ben.py")
    limits = {"games": 2, "memory_limit": 0.2, "time_limit": 2, "workers": 1}
    tournaments.ladder("entries", "club", **limits, isolate=False)
    hand_in("ann.py", top="import nowhere"), Path("entries/ann.md").write_text("# Ann")
    shutil.copy("entries/ben.py", "entries/ben.py~")
    hand_in("folds.py", FOLDS), hand_in("folds_too.py", FOLDS)
    hand_in("in_files.py", IN_FILES, top="KEPT = []")
    Path("entries/hoarder.py").write_text(HOARDER), Path("entries/sleeper.py").write_text(SLEEPER)
    result = tournaments.ladder("entries", "club", **limits)
    expected = {"ann": "nowhere", "in_files": "memory", "hoarder": "memory", "sleeper": "It hung"}
    assert reasons(result).keys() == expected.keys()
    assert all(expected[name] in why for name, why in reasons(result).items())
    assert (set(versions(result).values()), result.games, result.complete) == ({1}, 36 * 2, True)
    assert len(list(result.site.glob("entries/*.html"))) == 12


@pytest.mark.slow
def test_an_entry_that_is_slow_to_start_for_every_game_is_set_aside():
    guest = "import time; time.sleep(2)\ndef decide(state): return {'action': 'fold'}"
    Path("entries").mkdir(exist_ok=True)
    Path("entries/ann.py").write_text(guest)  # which is imported afresh for each
    limits = {"time_limit": 0.2, "allowance": 2, "duplicate": True}
    result = ladder(mark="bob", **limits, isolate=True, trusted=True, sandbox=False)
    assert "too slow" in reasons(result)["ann"]
    assert len(runs()) == 1  # so it had passed its trial


@pytest.mark.slow
@pytest.mark.parametrize("isolate", [False, True])
def test_an_entry_cannot_stop_its_clock_in_play_even_without_a_sandbox(isolate):
    hand_in(
        "ann.py", "with off_the_clock(): time.sleep(3)", top="from harness import off_the_clock"
    )
    result = ladder(time_limit=0.5, isolate=isolate, trusted=True, sandbox=False)
    assert "took more than 0.5 s" in reasons(result)["ann"]
