"""Programs in real runs: strikes, the log, resuming, and what is left afterwards."""

from pathlib import Path

import pytest

import tournaments
from evaluator.errors import InputError
from tests.command import started
from tests.harness.programs.scripts import PYTHON, eventually, is_gone, program, seen
from tournaments.contests.entrants.entrant import Entrant

SMALL = {"hands": 60, "game_hands": 10, "seed": 1, "raw": True}
# Maps one file many times over, which passes the limit without using that much.
SWELL = (
    'import mmap; f = open("ballast", "w+b", 0); f.write(bytes(2**24)); '
    "held = [mmap.mmap(f.fileno(), 0, prot=mmap.PROT_READ) for _ in range(130)]; "
    "[pages[::4096] for pages in held]; time.sleep(600)"
)
TWIN = """
import os
from harness import Bot

class Twin(Bot):
    def act(self, spot):
        if (spot.hand_number, spot.street) == (3, 1):
            os._exit(3)
        return spot.call()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("misdeed", "kind", "limits", "workers"),
    [
        ("os._exit(3)", "crash", {}, 1),
        ("os.abort()", "crash", {}, 2),
        ("time.sleep(600)", "time limit", {"time_limit": 1}, 2),
        (SWELL, "memory", {"time_limit": 120}, 1),
    ],
    ids=["exit", "abort", "hang", "swell"],
)
def test_a_lost_process_is_a_strike_as_it_is_for_a_python_bot(misdeed, kind, limits, workers):
    Path("twin.py").write_text(TWIN)
    bot = program(f'if acting and (m["hand_number"], m["street"]) == (3, 1): {misdeed}')
    result = tournaments.cash(bot, "station", workers=workers, **SMALL, **limits)
    assert (result["program"].faults, result["program"].sat_out) == (3, True)
    assert [(fault.kind, fault.game, fault.hand) for fault in result.faults] == [(kind, 0, 3)]
    twin = tournaments.cash("program=twin.py", "station", workers=1, **SMALL)
    assert [row.value for row in result.standings] == [row.value for row in twin.standings]
    assert eventually(lambda: all(map(is_gone, seen())))


def test_standard_error_goes_to_the_log_and_a_game_can_be_played_again():
    bot = program('if m["type"] == "new_game": print("hello, log", file=sys.stderr)')
    result = tournaments.cash(bot, "random", workers=1, **SMALL)
    assert (result.run / "run.log").read_text().count("hello, log") == 6
    assert len(seen()) == 1
    assert tournaments.debug(result.run, 4)
    assert all(map(is_gone, seen()))


@pytest.mark.parametrize("command", ["cash", "debug"])
def test_not_even_a_grandchild_outlives_a_killed_run(command):
    bot = program("""
    if acting and os.path.exists("hang"):
        os.fork()
        open(f"hung-{os.getpid()}", "w").close()
        time.sleep(600)
    """)
    arguments = ["cash", bot, "station", "--raw", "--workers", "1", "--time-limit", "0"]
    if command == "debug":
        arguments = ["debug", tournaments.cash(bot, "station", workers=1, **SMALL).run]
    Path("hang").touch()
    with started(".", *arguments):
        assert eventually(lambda: len(list(Path().glob("hung-*"))) == 2, 300)
    assert eventually(lambda: all(is_gone(int(it.name[5:])) for it in Path().glob("hung-*")), 10)


def test_resume_finds_a_program_from_elsewhere_and_refuses_a_changed_one(tmp_path, monkeypatch):
    run = tournaments.cash(program(), "random", workers=1, **SMALL).run.absolute()
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert tournaments.resume(run, hands=80, workers=1).games == 8
    with (tmp_path / "bot.py").open("a") as file:
        file.write("# edited\n")
    with pytest.raises(InputError, match=r"has changed.*bot\.py"):
        tournaments.resume(run, hands=100, workers=1)


def test_a_moved_program_runs_from_its_copies(tmp_path):
    program()
    entrant = Entrant.of(f'exec("{PYTHON} {tmp_path}/bot.py")')
    assert entrant.bot.sources == [tmp_path / "bot.py"]

    def here(path):
        return tmp_path / "copies" / path.relative_to("/")

    here(tmp_path).mkdir(parents=True)
    Path("bot.py").rename(here(tmp_path / "bot.py"))
    moved = entrant.moved(here)
    assert moved.bot.sources == [here(tmp_path / "bot.py")]
    assert list(here(tmp_path).glob("seen-*"))
