"""Each board as it is drawn at 60, 80 and 120 columns, and what must hold of them all.

After a change that is meant, run these with RAILBIRD_SNAPSHOTS=write, and read the difference.
"""

import functools
import io
import itertools
import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

import tournaments
from tests.tournaments.contests.formats.playing import played
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings.leaderboard import Leaderboard

SNAPSHOTS, WIDTHS = Path(__file__).with_name("snapshots"), (60, 80, 120)
EIGHT = "bob", "lag", "maniac", "random", "rock", "shover", "station", "tag"
CALLERS = [f'caller(range="22+,A2+,{it},QT+,JT,T9s,98s,87s,76s")' for it in ("K9+", "K2+")]
SHORT = {"stack": 20, "game_hands": 100}
RUNS = {
    "match": ("match", ["alice", "bob"], {"games": 2000, "stack": 40, "predict": True}),
    "cash": ("cash", ["alice", "bob"], SHORT | {"hands": 5000, "predict": True}),
    "cash-styles": ("cash", ["tag@2", "lag", "rock"], {"hands": 20_000, "game_hands": 1000, "styles": True}),
    "cash-too-little": ("cash", ["tag", "lag"], {"hands": 10}),
    "mtt": ("mtt", EIGHT, {"games": 200}),
    "mtt-one-prize": ("mtt", ["bob", "tag@2"], {"games": 200, "payouts": "winner-takes-all"}),
    "mtt-stacks": ("mtt", ["bob", "tag@3"], {"games": 100, "stacks": "1000,6000,4000,2500"}),
    "mtt-too-little": ("mtt", ["bob", "tag@17"], {"games": 1}),
    "league": ("league", ["folder", "rock", "station", "maniac"], {"games": 100, "max_hands": 50}),
    "league-cash": ("league", ["tag", "lag", "rock", "station"], SHORT | {"hands": 3000}),
    "league-of-17": ("league", [f"s{n}=shover('{5 * n}%')" for n in range(1, 18)], {"games": 20, "stack": 20}),
    "gauntlet": ("league", ["tag", "lag", "station"], SHORT | {"hands": 3000, "gauntlet": True}),
    "bracket": ("bracket", ["bob", "alice@7"], {"games": 300, "stack": 20}),
    "compare": ("compare", CALLERS, SHORT | {"against": "bob", "hands": 8000}),
    "sweep": ("sweep", ["shover(range=?)"], SHORT | {"values": "5% 15% 25% 45% 65%", "against": "bob", "hands": 6000}),
    "field": ("field", ["bob", "station"], {"games": 200, "sizes": [4, 8]}),
    "exploit": ("exploit", ["rock"], {"bets": "many", "from_street": "river", "hands": 2000, "game_hands": 100}),
    "shortstack": ("shortstack", ["reshover", "station"], {"hands": 20_000}),
}  # fmt: skip


@functools.cache
def result_of(name):
    format, bots, options = RUNS[name]
    return played(format, *bots, **options)


def drawn(result, width, height=None):
    console = Console(file=io.StringIO(), width=width)
    console.print(Leaderboard(result, height))
    return [line.rstrip() for line in console.file.getvalue().splitlines()]


def rows(lines):
    """The lines of the standings, without their heading."""
    start = max(at for at, line in enumerate(lines) if re.match(r" *#  bot", line))
    return list(itertools.takewhile(re.compile(r" *\d+  ").match, lines[start + 1 :]))


@pytest.mark.parametrize("name", RUNS)
def test_a_board_is_its_snapshot(name):
    assert_snapshot(name, result_of(name))


def test_a_ladders_board_is_its_snapshot(tmp_path):
    entries = tmp_path / "entries"
    entries.mkdir()
    for name, parent in (("ada", "Tag"), ("ben", "Station")):
        (entries / f"{name}.py").write_text(f"import bots\nclass Mine(bots.{parent}): pass")
    game = SHORT | {"hands": 2000, "seed": 1, "workers": 1, "sandbox": False, "isolate": False}
    assert_snapshot("ladder", tournaments.ladder(entries, tmp_path / "club", mark="rock", **game))


def assert_snapshot(name, result):
    boards = (["=" * width, *drawn(result, width)] for width in WIDTHS)
    text, file = "\n".join(itertools.chain(*boards)) + "\n", SNAPSHOTS / f"{name}.txt"
    if os.environ.get("RAILBIRD_SNAPSHOTS") == "write":
        file.write_text(text, encoding="utf-8")
    assert text == file.read_text(encoding="utf-8")


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("name", RUNS)
def test_rows_differ_marks_are_explained_and_the_standings_stay_on_the_screen(name, width):
    result = result_of(name)
    lines = drawn(result, width)
    names = [line.split()[1] for line in rows(lines)]
    assert len(set(names)) == len(result.details.get("candidates", result.standings))
    assert rows(lines[-21:]) == rows(lines)
    table, key = "".join(rows(lines)), "".join(lines[lines.index(rows(lines)[-1]) + 1 :])
    assert all(mark in key for mark in "●━╋│◇?" if mark in table)
    if any("…" in it for it in names):
        assert "●" not in table
        assert not re.search("faults|SE off", "".join(lines))
    for height in (10, 21):
        assert len(drawn(result, width, height)) <= height


def test_bars_lie_on_their_axis_where_there_are_predictions():
    result, lines = result_of("cash"), drawn(result_of("cash"), 120)
    axis = next(filter(None, (re.search(r"(\S+) ─+ (\S+)", line) for line in lines)))
    low, high = map(float, axis.groups())
    for row, line in zip(result.standings, rows(lines), strict=True):
        along = (line.index("●") - axis.start()) / (len(axis[0]) - 1)
        assert low + along * (high - low) == pytest.approx(row.value, abs=(high - low) / 70)


def test_several_prizes_are_shown_by_return_live_too_and_the_json_keeps_its_order():
    result = result_of("mtt")
    by_return = [it.bot for it in sorted(result, key=lambda it: -it.details["roi"]["value"])]
    for height in (None, 21):
        assert [line.split()[1] for line in rows(drawn(result, 80, height))] == by_return
    wins = [row["wins"] for row in result.to_json()["standings"]]
    assert wins == sorted(wins, reverse=True) != [result[bot].details["wins"] for bot in by_return]
    assert "too_little" not in result.to_json()["standings"][0]


@pytest.mark.parametrize(
    ("format", "short", "enough", "advice"),
    [
        ("cash", {"hands": 10}, {"hands": 200}, "200 hands would"),
        ("league", {"hands": 50, "game_hands": 50}, {"hands": 1000, "game_hands": 50}, "Twenty games"),
        ("match", {"games": 1}, {"games": 10}, "Ten games"),
        ("mtt", {"games": 1}, {"games": 10}, "Ten games"),
    ],
)  # fmt: skip
def test_what_is_said_to_give_an_interval_gives_one(format, short, enough, advice):
    before, after = (drawn(played(format, "tag", "lag", **it), 200) for it in (short, enough))
    assert advice in before[-1]
    assert all(" ? " in line for line in rows(before))
    assert all("●" in line and " ? " not in line for line in rows(after))


def test_a_figure_that_counts_draws_is_not_called_a_win_rate():
    match = played("match", "folder", "rock", games=20, max_hands=5)
    assert match["rock"].details["draws"]
    assert "win rate" in "".join(drawn(match, 80))
    assert "win rate" not in "".join(drawn(result_of("league"), 80))


def test_a_result_is_never_more_than_the_stacks_allow():
    stakes = {"stack": 1, "blinds": "1e12/1e12", "ante": "1e12", "adjust": "full"}
    for row in played("cash", "maniac", "bob", hands=20_000, **stakes):
        assert -1e-10 <= row.low <= row.value <= row.high <= 1e-10


@pytest.mark.parametrize(
    ("names", "width", "cut"),
    [
        (["subs/jon.py", "subs/ben.py"], 9, ["su…jon.py", "su…ben.py"]),
        (["subs/jon.py", "subs/ben.py"], 5, ["…jon…", "…ben…"]),
        (["threshold=0.55", "threshold=0.65"], 8, ["thr…0.55", "thr…0.65"]),
        (["alice", "bob"], 5, ["alice", "bob"]),
    ],
)
def test_only_what_names_share_is_cut(names, width, cut):
    assert cut_names(names, width) == cut


@given(st.lists(st.text("ab/.1=鳥… ", min_size=1, max_size=30), max_size=8), st.integers(1, 20))
def test_names_that_differ_stay_different_and_those_that_fit_stay_whole(names, width):
    cut = cut_names(names, width)
    assert len(set(cut)) == len(set(names)) == len(set(zip(names, cut, strict=True)))
    assert all(it == name for name, it in zip(names, cut, strict=True) if cell_len(name) <= width)
