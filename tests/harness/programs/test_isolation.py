import contextlib
import json
import sys
from pathlib import Path

import psutil
import pytest

import tournaments
from bots import Station
from evaluator.errors import InputError
from harness import Bot
from tests.harness.seating import seat
from tournaments.contests.entrants.entrant import Entrant

HEAD = """
import json, os, random, sys, time
import numpy as np
from harness import *
"""
PLAIN = """
class Plain(Bot):
    lead: int = 0
    nerve: float = 0.0

    def hand_ended(self, result):
        self.lead += result.won

    def act(self, spot):
        luck = spot.random() + random.random() + np.random.random() + self.nerve
        if luck < 0.6:
            return [][spot.street]
        if luck < 0.8:
            return spot.raise_to(1) if self.lead > 0 else "call"
        if luck < 1.6:
            return spot.mix([spot.fold(), spot.raise_pot(0.5)], [0.3, 0.7]).with_note("mixed")
        return spot.call()
"""
COMPILED = """
@compiled
class Fast(Bot):
    def act(self, spot):
        if spot.random() < 0.1:
            raise ValueError("unlucky")
        return spot.mix([spot.call(), spot.all_in()], [0.9, 0.1])
"""
PUSH_FOLD = """
class Pusher(PushFoldBot):
    def shove_chance(self, spot):
        if spot.hand_class == FAULTY:
            raise KeyError("aces")
        short = spot.preflop_equity > 0.5 and spot.effective_stack < 15
        return 1.0 if short else spot.preflop_equity ** (2 + spot.facing_shove)
"""


def write(name, source):
    Path(name).write_text(HEAD + source)
    return name


def both_ways(*bots, format, **options):
    return [
        tournaments.play(format, *bots, isolate=isolate, seed=3, workers=1, **options)
        for isolate in (True, False)
    ]


@pytest.mark.slow
def test_every_kind_of_bot_plays_and_faults_as_it_does_in_process():
    bots = [
        write("plain.py", PLAIN) + "(nerve=0.1)",
        write("fast.py", COMPILED) + "@2",
        write("pusher.py", "FAULTY = 20\n" + PUSH_FOLD),
    ]
    apart, together = both_ways(*bots, format="cash", hands=240, game_hands=30, duplicate=True)
    assert apart.standings == together.standings
    assert apart.faults == together.faults
    kinds = {"IndexError", "no action", "short raise", "ValueError"}
    assert kinds <= {fault.kind for fault in apart.faults}


def test_a_push_fold_bot_keeps_its_prediction():
    bot = write("pusher.py", "FAULTY = None\n" + PUSH_FOLD)
    apart, together = both_ways(bot, "bob", format="match", games=200, stack=10)
    assert apart.standings == together.standings
    assert apart["pusher.py"].predicted is not None


def test_a_bot_s_process_has_no_seed_no_deck_and_no_rival(railbird):
    spy = """
open(f"imported-{os.getpid()}", "w").write(" ".join(sys.orig_argv))

class Spy(Bot):
    def act(self, spot):
        import gc
        from harness.seats.lineup import Lineup
        lineups = [it for it in gc.get_objects() if type(it) is Lineup]
        found = {
            "text": [*sys.orig_argv, *os.environ.values()],
            "bots": [type(bot).__name__ for it in lineups for bot in it.bots],
            "deck": [int(it.table.hand.deck.sum() + it.table.deal_key) for it in lineups],
            "modules": [getattr(it, "__file__", "") for it in sys.modules.values()],
            "open": [it.path for it in __import__("psutil").Process().open_files()],
        }
        json.dump(found, open(f"found-{os.getpid()}", "w"))
        return spot.fold()
"""
    write("rival.py", "class Rival(Bot):\n    def act(self, spot): return spot.fold()")
    options = ["--isolate", "--seed", 918273645, "--hands", 3, "--duplicate", "--raw"]
    done = railbird("cash", write("spy.py", spy), "rival.py", *options, env={"SEED": "918273645"})
    assert done.returncode == 0, done.stderr
    assert all("hosting" in file.read_text() for file in Path().glob("imported-*"))
    findings = [file.read_text() for file in Path().glob("found-*")]
    assert len(findings) == 2  # one process for each rotation
    for text in findings:
        found = json.loads(text)
        assert (found["bots"], found["deck"], found["open"]) == (["Spy"], [0], [])
        assert "918273645" not in text
        assert "rival" not in text


@pytest.mark.slow
def test_a_crash_is_a_strike_and_slow_work_may_be_off_the_clock():
    source = """
class Fragile(Bot):
    def act(self, spot):
        if (spot.hand_number, spot.street) == (3, 1):
            os._exit(3)
        if os.path.exists("slow"):
            os.remove("slow")
            with off_the_clock():
                time.sleep(1.5)
        print("thinking")
        return spot.call()
"""
    Path("slow").touch()
    options = {"hands": 40, "game_hands": 10, "time_limit": 1, "raw": True}
    apart, together = both_ways(write("fragile.py", source), "station", format="cash", **options)
    assert apart.standings == together.standings
    assert apart.faults == together.faults
    assert apart["fragile.py"].sat_out
    assert "thinking" in (apart.run / "run.log").read_text()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import absent_module", "(?s)does not import.*absent_module"),
        ("os._exit(4)", "while it was loading: its process exited with status 4"),
        (
            "class A(PushFoldBot):\n    def shove_chance(s, _): return random.random()",
            "two answers",
        ),
    ],
)
def test_a_bot_that_cannot_play_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        tournaments.match(write("bad.py", source), "bob", isolate=True, workers=1)
    assert not Path("runs").exists()


def test_a_class_that_is_already_imported_is_refused_but_a_built_in_one_is_not():
    class Mine(Bot):
        def act(self, spot):
            return spot.fold()

    with pytest.raises(InputError, match="in this process already"):
        seat(Mine, "bob", isolate=True)
    assert type(seat(Station, "bob", isolate=True)[1].bots[0]) is Station


def test_nothing_is_imported_here_or_left_running():
    before = set(psutil.Process().children(recursive=True))
    spec, lineup = seat(write("plain.py", PLAIN), "bob", isolate=True, hands=10, raw=True)
    assert set(psutil.Process().children(recursive=True)) <= before
    with contextlib.closing(lineup):
        spec.format.play(lineup, 0, 1)
    assert set(psutil.Process().children(recursive=True)) <= before
    file = Path("plain.py").resolve()
    assert list(spec.entrants[0].files.digests) == [str(file)]
    assert str(file) not in [vars(it).get("__file__") for it in list(sys.modules.values())]


def test_a_bot_s_files_include_the_modules_that_it_imports_only_in_play():
    Path("tools").mkdir()
    Path("tools/__init__.py").touch()
    Path("tools/odds.py").write_text("from . import tables\nimport json")
    for name in ("tools/tables.py", "tools/unused.py", "late.py"):
        Path(name).touch()
    source = "class A(Bot):\n    def act(self, spot):\n        import late\n"
    entrant = Entrant.of(write("MINE.PY", source + "        from tools import odds") + " @ 8")
    assert entrant.bot
    names = {Path(file).relative_to(Path.cwd()).as_posix() for file in entrant.files.digests}
    assert names == {"MINE.PY", "late.py", "tools/__init__.py", "tools/odds.py", "tools/tables.py"}
    assert (entrant.entries, type(Entrant.of("Alice").bot).__name__) == (8, "Alice")


def test_a_push_fold_bot_is_told_the_table_and_the_prizes():
    source = """
class Miser(PushFoldBot):
    def shove_chance(self, spot):
        return spot.top_share < spot.payouts[1] * spot.players_left / (1 + any(spot.table_all_in))
"""
    bots = write("miser.py", source) + "@2", "nash@2"
    apart, together = both_ways(*bots, format="mtt", games=20, stack="5bb", payouts=[7, 2, 1])
    assert not apart.faults
    assert tournaments.outcomes(apart).tobytes() == tournaments.outcomes(together).tobytes()
