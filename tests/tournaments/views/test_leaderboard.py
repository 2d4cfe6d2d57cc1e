import dataclasses
import io
import re
from pathlib import Path

import pytest
from rich.console import Console

from evaluator.jit import kernels as jit
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.results.parts import HandsSoFar, WinLoss
from tournaments.contests.results.standings import WIN_RATE, Result, Standing
from tournaments.stats import Sample
from tournaments.views.standings.leaderboard import Leaderboard, LiveBoard, pace, summary


def result_of(games):
    rows = [Standing("bob", 1, WIN_RATE, 0.0, 0.0, 1.0)]
    return Result(
        "match", "Title", Path(), 1, games == 1, games, 1, games, 0.0, rows, False, [], ["bob"]
    )


def drawn(result):
    screen = Console(width=80, color_system=None)
    with screen.capture() as captured:
        screen.print(Leaderboard(result))
    return captured.get()


def test_no_estimate_is_marked_before_the_first_game():
    assert "●" not in drawn(result_of(0))
    assert "●" in drawn(result_of(1))


def test_one_is_singular():
    assert summary(result_of(1)).startswith("1 game, 1 hand in")


def measured(name, wins, games, predicted=0.8):
    entrant, record = Entrant.of("bob").renamed(name), WinLoss(wins, games - wins, 0)
    sample = Sample.of_record(wins, games - wins)
    row = Standing.measured(entrant, WIN_RATE, sample, (0, 1), predicted, True, record)
    return dataclasses.replace(
        result_of(games), standings=[row], planned_games=2 * games, play_seconds=2.0
    )


@pytest.mark.parametrize("name", ["bob", "a/long/path/" * 9 + "mine.py(t=0.75)"])
@pytest.mark.parametrize("games", [10, 10**11])
def test_every_figure_fits_80_columns(name, games):
    lines = drawn(measured(name, games * 8 // 10, games)).splitlines()
    assert max(map(len, lines)) <= 80
    assert all(text in lines[2] for text in ("80.00%", "80.000%", name[-3:]))
    assert ("●" in lines[2]) == (name in lines[2])  # the bar goes before a name is cut


def test_a_name_is_never_read_as_markup():
    assert "[red]x[/]" in drawn(measured("[red]x[/]", 8, 10))


def test_it_says_disagrees_only_beyond_chance():
    # The standard error is 40 wins. Three of them would fail one look, but not a watched run.
    assert "+3.0" in drawn(measured("bob", 8120, 10_000))
    assert "disagrees" not in drawn(measured("bob", 8120, 10_000))
    assert "bob disagrees" in drawn(measured("bob", 8240, 10_000))


def live(monkeypatch, terminal, **variables):
    monkeypatch.setattr("tournaments.views.standings.leaderboard._LINE_SECONDS", 0)
    screen = Console(
        file=io.StringIO(),
        force_terminal=terminal,
        width=80,
        _environ={"TERM": "xterm", **variables},
    )
    with LiveBoard(screen) as board:
        board(measured("bob", 8000, 10_000))
    return screen.file.getvalue()


def test_compiling_is_said_on_the_live_board_and_not_across_it():
    screen = Console(file=io.StringIO(), force_terminal=True, _environ={"TERM": "xterm"})
    jit.on_compile[:] = [lambda: pytest.fail("announced apart from the board")]
    with LiveBoard(screen) as board:
        board(result_of(0))
        jit.tell_of_compiling()
        board(result_of(0))
        board(measured("bob", 8, 10))
    assert screen.file.getvalue().count("compiling") == 1


def test_progress_is_in_the_hands_that_were_asked_for():
    result = measured("bob", 8, 10)
    result.add(HandsSoFar(played=1, planned=500))
    assert pace(result) == "1/500 hands, 0.5 hands/s, 17 min left"


def test_the_live_board_honours_no_color_and_gives_a_pipe_plain_lines(monkeypatch):
    colour = re.compile(r"\x1b\[(\d;)?[39]\dm")
    assert colour.search(live(monkeypatch, True))
    plain = live(monkeypatch, True, NO_COLOR="1")
    assert not colour.search(plain)
    assert all(text in plain for text in ("●", "10.0k/20.0k games", "5,000 hands/s", "2.0 s left"))
    piped = live(monkeypatch, False)
    assert piped.isascii()
    assert "\x1b" not in piped
    assert "bob 80.00%" in piped.splitlines()[1]
