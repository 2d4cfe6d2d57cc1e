"""The boards of leagues, brackets, comparisons and sweeps."""

import io
import json
from pathlib import Path

import pytest
from rich.console import Console

from tests.tournaments.contests.formats.playing import played, spec_of
from tournaments.running.notes import title_of
from tournaments.running.progress import Progress, result_of
from tournaments.views.standings.boards.league import cross_table
from tournaments.views.standings.boards.sweep import HEIGHT, curve
from tournaments.views.standings.leaderboard import Leaderboard


def shown(result):
    screen = Console(file=io.StringIO(), width=80)
    screen.print(Leaderboard(result))
    return screen.file.getvalue()


def shovers(count):
    return [f'a-bot-with-a-long-name-{it}=shover("{it + 1}%")' for it in range(count)]


def test_the_cross_table_has_each_pairing_from_both_sides_over_its_prediction():
    result = played("league", "bob", 'shover("5%")', stack=20, games=400, predict=True)
    leader = result.standings[0]
    _, _, first, exact, second, _, _ = (line.plain for line in cross_table(result, 80))
    assert first.split()[-1] == f"{100 * leader.value:.1f}"
    assert exact.split() == [f"({100 * leader.predicted:.1f})"]
    assert second.split()[-1] == f"{100 - 100 * leader.value:.1f}"


@pytest.mark.parametrize("bots", [2, 9, 14, 20, 50, 70])
@pytest.mark.parametrize("game", [{"games": 1}, {"hands": 1, "raw": True}], ids=str)
def test_the_cross_table_fits(bots, game):
    names = [f"a-bot-with-a-long-name-{it}=station" for it in range(bots)]
    lines = cross_table(played("league", *names, stack=4, **game), 80)
    assert max(line.cell_len for line in lines) <= 80
    assert ("--json has all" in lines[-1].plain) == (bots == 70)


def test_the_curve_peaks_at_the_winner():
    values = ["2%", "50%", "100%"]
    result = played("sweep", "shover(range=?)", values=values, against="bob", stack=20, raw=True)
    points = [(value, result[f"range={value!r}"]) for value in values]
    lines = [line.plain for line in curve(points, "range='50%'", 80)]
    marks = sorted(
        (column, line, mark)
        for line, text in enumerate(lines[:HEIGHT])
        for column, mark in enumerate(text)
        if mark in "●◆"
    )
    assert [mark for *_, mark in marks] == ["●", "◆", "●"]
    assert marks[1][1] < marks[2][1] < marks[0][1]
    assert lines[-1].split() == values


RUNS = [
    ("league", shovers(3), {"games": 30}, "Each row's win rate"),
    ("league", shovers(3), {"games": 3, "cash": True, "gauntlet": True}, " against"),
    ("bracket", shovers(3), {"games": 30}, "1 bye"),
    ("compare", shovers(2), {"games": 3}, "Verdict: undecided"),
    ("compare", ["bob", "folder"], {"cash": False}, "Verdict: bob is better than folder."),
    ("sweep", ["shover(range=?)"], {"values": "5% 9%", "games": 6}, "On fresh deals"),
]


@pytest.mark.parametrize(("format", "bots", "options", "text"), RUNS)
def test_a_board_shows_from_before_the_first_game(format, bots, options, text):
    spec = spec_of(format, *bots, stack=10, **options)
    empty = result_of(spec, Path(), Progress((0,) * len(spec.entrants)), {}, 0, False)
    result = played(format, *bots, stack=10, predict=True, **options)
    assert title_of(spec.format) in shown(empty)
    assert text in shown(result)
    json.dumps([empty.to_json(), result.to_json()], allow_nan=False)
