"""A ladder at tables that are drawn for each game."""

import itertools
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import tournaments
from evaluator import InputError
from tests.command import started
from tests.tournaments.club.handing_in import (
    figures,
    hand_in,
    ladder,
    runs,
    shover,
    unpack_kept,
    versions,
)
from tests.tournaments.running.processes import answer, stored_games, wait_until
from tournaments.club import planning

GAME = {"cash": True, "seats": 6, "stack": 20, "game_hands": 12, "seed": 1}
FOLDS, SHOVES = "return spot.fold()", "return spot.all_in()"


def tables_of(run):
    spec, outcomes = run
    return [{spec.entrants[it].name for it in table} for table in outcomes["entries"].tolist()]


def agrees_with_a_fresh_league(result, **game):
    """Each figure within the two intervals, and each pair in the same order where it is sure."""
    bots = [f"{name}=entries/{name}.py" for name in result.bots]
    fresh = tournaments.league(*bots, **game, workers=1)
    for row in result:
        assert row.low < fresh[row.bot].high
        assert fresh[row.bot].low < row.high
    sure = [(a, b) for a, b in itertools.permutations(fresh, 2) if a.low > b.high]
    assert len(sure) > len(bots)
    assert all(result[a.bot].value > result[b.bot].value for a, b in sure)


@pytest.mark.slow
@pytest.mark.parametrize("carry", [False, True])
def test_a_season_at_six_seats(carry, railbird):
    game = GAME | {"games": 300, "game_hands": 48, "carry": carry}
    for rank in 0, 4, 6, 8, 9, 10, 11, 12, 13:
        hand_in(f"rank{rank}.py", shover(rank))
    first = ladder(**game)
    assert first.new_pairings == first.games == 9 * 300 // 6
    assert set(Counter(itertools.chain(*tables_of(runs()[0]))).values()) == {300}
    assert (ladder().new_pairings, figures(ladder())) == (0, figures(first))

    hand_in("rank4.py", shover(12))
    second = ladder(seed=1)
    assert (second.new_pairings, versions(second)["rank4"]) == (300, 2)
    assert [len(runs()), all("rank4" in it for it in tables_of(runs()[1]))] == [2, True]
    assert second.games == first.games

    Path("entries/rank0.py").unlink()
    third = ladder(seed=1)
    assert "rank0" not in third
    assert third.games == pytest.approx(8 * 300 / 6, rel=0.1)

    # The ladder is killed in a slow newcomer's run.
    (slow := Path("slow").absolute()).touch()
    hand_in("late.py", f"if os.path.exists({str(slow)!r}): time.sleep(0.004)\n{shover(7)}")
    next_run = Path("club/runs", f"{len(runs()) + 1:04}")
    command = "ladder", "entries", "--out", "club", "--no-isolate", "--seed", "1", "--workers", "1"
    with started(Path.cwd(), *command) as process:
        wait_until(lambda: stored_games(next_run))
        process.kill()
    assert 0 < stored_games(next_run) < 300
    slow.unlink()
    last = answer(railbird(*command, "--json"))
    assert (last["new_pairings"], last["complete"], stored_games(next_run)) == (300, True, 300)
    assert last["games"] == third.games + 300
    assert ("bust_rate" in last["standings"][0]) == carry
    agrees_with_a_fresh_league(ladder(), **game)


def test_nobody_keeps_what_it_won_from_an_entry_that_has_left():
    for name in "abcd":
        hand_in(f"{name}.py", FOLDS)
    hand_in("wild.py", SHOVES)
    game = GAME | {"seats": 3, "games": 30, "raw": True}
    assert all(row.value < -10 for row in ladder(**game) if row.bot != "wild")
    Path("entries/wild.py").unlink()
    after = ladder()
    assert [row.value for row in after] == [0] * 4
    assert after.games >= 4 * 30 / 3 - 2


def test_tables_weigh_as_in_a_fresh_draw_however_the_entries_joined():
    """Among folders, one that shoves takes every blind. So a folder's rate follows from its
    chance of sitting with that one, which the games that it has played would get wrong."""
    hand_in("a.py", FOLDS), hand_in("b.py", FOLDS), hand_in("wild.py", SHOVES)
    ladder(**GAME | {"seats": 3, "games": 400, "raw": True})
    for name in "cde":
        hand_in(f"{name}.py", FOLDS)
        result = ladder(seed=1)
        assert result.new_pairings == 400
    beside = tournaments.cash("folder@2", "bob", stack=20, raw=True, hands=600, workers=1)
    truth = beside["folder"].value * 4 / 10
    folders = [row for row in result if row.bot != "wild"]
    assert all(abs(row.value - truth) < row.high - row.low < 8 for row in folders)
    tables = [it for run in runs() for it in tables_of(run) if "a" in it]
    assert np.mean(["wild" in it for it in tables]) > 0.6


def test_a_version_that_comes_back_starts_afresh():
    for name in "abcd":
        hand_in(f"{name}.py", shover(9))
    ladder(**GAME | {"seats": 3, "games": 6})
    Path("entries/d.py").rename("d.py")
    ladder()
    Path("d.py").rename("entries/d.py")
    assert ladder().new_pairings == 6
    assert all("d" in it for it in tables_of(runs()[-1]))


def test_too_many_entries_for_one_run_still_play_alike_often(monkeypatch):
    monkeypatch.setattr(planning, "seats_for", lambda workers: 5)
    for name in "abcdefg":
        hand_in(f"{name}.py", shover(9))
    assert ladder(**GAME | {"seats": 3, "games": 3}).complete
    assert max(len(spec.entrants) for spec, _ in runs()) <= 5
    seated = Counter(bot for run in runs() for table in tables_of(run) for bot in table)
    assert seated == dict.fromkeys("abcdefg", 3)


def test_it_waits_for_a_full_table_and_marks_help_to_fill_it():
    for name in "abcd":
        hand_in(f"{name}.py", shover(9))
    assert not ladder(**GAME, games=12).standings
    assert "until 6 bots can play" in Path("club/site/index.html").read_text()
    result = ladder(mark="tag,bob")
    level = (result["tag"].value + result["bob"].value) / 2
    assert [row.details["rating"] for row in result] == [
        pytest.approx(row.value - level) for row in result
    ]
    with pytest.raises(InputError, match="seats is 6"):
        ladder(seats=5)


def test_an_entry_that_crashes_in_play_is_set_aside_with_its_tables():
    for name in "abc":
        hand_in(f"{name}.py", FOLDS)
    hand_in("bad.py", f"if spot.players > 2: os._exit(1)\n{SHOVES}")
    result = ladder(**GAME | {"seats": 3, "games": 9, "raw": True})
    assert [it.entry for it in result.rejected] == ["bad"]
    assert (result.complete, [row.value for row in result]) == (True, [0] * 3)


def test_a_precision_is_reached_by_playing_more():
    for rank in 2, 6, 9, 12:
        hand_in(f"rank{rank}.py", shover(rank))
    result = ladder(**GAME | {"seats": 3, "precision": 25})
    assert result.watched
    assert len(runs()) > 1
    assert all(row.high - row.low <= 50 for row in result)


@pytest.mark.parametrize("seats", [None, 3])
def test_the_site_shows_carried_stacks_and_no_folded_cards(seats):
    hand_in("folds.py", FOLDS), hand_in("calls.py"), hand_in("wild.py", SHOVES)
    result = ladder(**GAME | {"seats": seats, "games": 20, "carry": True, "stack": 40})
    assert result["folds"].details["bust_rate"] == 0 < result["wild"].details["bust_rate"]
    index, page = (Path("club/site", it).read_text() for it in ("index.html", "entries/wild.html"))
    assert f"bust in {result['wild'].details['bust_rate']:.0%}" in index
    assert ("Each game draws a table of 3" in index) == bool(seats)
    seated = re.findall(r"<p>(.*) <bdi>folds</bdi>", page)
    assert seated or not seats
    assert all("??" in it for it in seated)


def test_a_kept_club_opens_and_goes_on():
    unpack_kept("drawn")
    kept = ladder()
    assert (kept.new_pairings, kept.bots[-1]) == (0, "late")
    assert figures(kept)[0][:2] == ("late", pytest.approx(26.6927, abs=1e-4))
    assert kept["rank3"].high == pytest.approx(51.2383, abs=1e-4)
    hand_in("rank6.py", shover(7))
    assert ladder().new_pairings == 12


def test_a_preset_gives_the_game():
    Path("entries/house.py").write_text("def decide(state):\n    return {'action': 'call'}\n")
    result = ladder(preset="fullhouse", games=1, mark="tag,lag,rock,chen,bob")
    assert "tables of 6, 10,000 chips carried for 400 hands" in result.title
    assert (result.games, result["house"].faults) == (1, 0)
    with pytest.raises(InputError, match="not a league"):
        ladder("other", preset="icm-test")
