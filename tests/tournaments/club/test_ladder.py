import contextlib
import itertools
import json
import os
import signal
import sqlite3
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tournaments
from evaluator import InputError
from evaluator.versions import LATEST_VERSION
from harness.processes.sandbox import why_no_sandbox
from tests.tournaments.club.handing_in import (
    figures,
    hand_in,
    ladder,
    runs,
    shover,
    unpack_kept,
    versions,
)
from tournaments.club import planning
from tournaments.running.notes import describe
from tournaments.views.standings.leaderboard import how_far

CASH = {"hands": 200, "game_hands": 20, "stack": 20}

PROGRAM = """#!/usr/bin/env python3
import json, sys
for line in sys.stdin:
    print(json.dumps({"id": json.loads(line)["id"], "protocol": 1, "action": "call"}), flush=True)
"""
PLAYER = """
from pypokerengine.players import BasePokerPlayer

class Fish(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call", valid_actions[1]["amount"]

    def ignore(self, *message):
        pass

    receive_game_start_message = receive_round_start_message = receive_street_start_message = ignore
    receive_game_update_message = receive_round_result_message = ignore
"""
DECIDER = """
import os
assert not os.path.exists({club!r})
ACTION = open(os.path.join(os.environ["BOT_DATA_DIR"], "action.txt")).read()

def decide(state):
    return {{"action": ACTION}}
"""


@pytest.mark.slow
@pytest.mark.skipif(bool(why_no_sandbox()), reason=why_no_sandbox())
def test_programs_and_guests_are_entries_and_play_in_the_sandbox_unasked(tmp_path):
    Path("entries/script").write_text(PROGRAM)
    Path("entries/fish.py").write_text(PLAYER)
    Path("entries/house/data").mkdir(parents=True)
    Path("entries/house/data/action.txt").write_text("call")
    Path("entries/house/bot.py").write_text(DECIDER.format(club=str(tmp_path / "club/club.sqlite")))
    result = tournaments.ladder("entries", "club", hands=4, workers=1)
    assert (result.rejected, result.faults, result.confinement) == ([], [], "sandbox")
    assert (result.new_pairings, result.hands) == (3, 12)


def test_without_a_sandbox_no_entry_is_run_until_they_are_said_to_be_trusted(monkeypatch):
    monkeypatch.setenv("PATH", "")
    for options in {}, {"sandbox": True, "trusted": True}:
        with pytest.raises(InputError, match=r"(?s)not installed.*--trusted"):
            tournaments.ladder("entries", "club", **options)
    with pytest.raises(InputError, match="--trusted"):
        tournaments.ladder("entries", "club", sandbox=False)
    assert not Path("club").exists()
    result = tournaments.ladder("entries", "club", trusted=True)
    assert (result.confinement, result.standings) == ("isolate", [])
    assert "no sandbox" in result.notes[-1]
    assert "not installed" in result.notes[-1]
    hand_in("later.py", top=f"open({str(Path('ran').resolve())!r}, 'w')")
    with pytest.raises(InputError, match="--trusted"):  # which is not remembered
        tournaments.ladder("entries", "club")
    assert not Path("ran").exists()


def test_what_is_no_bot_is_set_aside_with_a_reason_and_no_link_is_followed(tmp_path):
    Path("secret.txt").write_text("the organiser's")
    Path("entries/notes.txt").write_text("hello")
    hand_in("two/a.py"), hand_in("two/b.py"), hand_in("peek/bot.py")
    Path("entries/peek/data").symlink_to(tmp_path / "secret.txt")
    Path("entries/link.py").symlink_to(tmp_path / "entries/two/a.py")
    os.mkfifo("entries/pipe.py")
    reasons = {it.entry: it.reason for it in ladder().rejected}
    expected = {"notes": "is no bot. We looked for", "two": "two has several bot files: a.py, b.py"}
    expected |= {"peek": "data is not a plain file", "link": "is a link", "pipe": "not a plain"}
    assert reasons.keys() == expected.keys()
    assert all(expected[name] in reasons[name] for name in expected)
    assert not list(Path("club").rglob("data"))


def test_a_ladder_with_no_standings_is_an_empty_frame():
    hand_in("ann.py")
    frame = ladder().to_frame()
    assert (len(frame), frame.index.name, "value" in frame) == (0, "bot", True)


def test_progress_in_cash_counts_the_hands_of_every_pairing():
    hand_in("ann.py", shover(10))
    seen = []
    done = ladder(mark="tag,rock", hands=30, watch=lambda it: seen.append(how_far(it)))
    assert {planned for _, planned in seen} == {done.hands} == {90}


def test_an_entry_that_comes_back_or_takes_back_a_broken_version_keeps_its_results():
    hand_in("ann.py", shover(8)), hand_in("ben.py")
    first = ladder(**CASH, mark="bob")
    hand_in("ann.py", top="import nowhere"), Path("entries/ben.py").unlink()
    assert versions(ladder()) == {"ann": 1, "bob": None}
    hand_in("ann.py", shover(8)), hand_in("ben.py")
    back = ladder()
    assert (back.new_pairings, figures(back)) == (0, figures(first))


@pytest.mark.parametrize("by_breaking_the_later_one", [False, True])
def test_going_back_to_a_lucky_version_does_not_bring_its_luck_back(by_breaking_the_later_one):
    fuse = f"assert not os.path.exists({str(Path('fuse').resolve())!r})"
    hand_in("ann.py", shover(8))
    first = ladder(games=40, stack=20, mark="bob", seed=1)
    hand_in("ann.py", shover(8), top=fuse)
    assert versions(ladder(seed=1))["ann"] == 2
    if by_breaking_the_later_one:
        Path("fuse").touch()
    else:
        hand_in("ann.py", shover(8))
    back = ladder(seed=1, mark="bob,alice")
    spec, outcomes = runs()[-1]
    pair = [[it.name for it in spec.entrants].index(name) for name in ("ann", "bob")]
    fresh = outcomes[(outcomes["entries"] == pair).all(axis=1)]
    pairing = back.details["pairings"][0]
    assert (versions(back)["ann"], back.games, back.watched) == (1, 120, False)
    assert (len(fresh), pairing["second"], pairing["value"]) == (40, "bob", fresh["score"].mean())
    assert fresh["hands"].sum() != first.hands


def test_a_version_that_fails_later_is_set_aside_until_it_is_retried(tmp_path):
    (library := tmp_path / "library").touch()
    hand_in("needy.py", top=f"assert os.path.exists({str(library)!r}), 'no library'")
    hand_in("tires.py", "if spot.hand_number == 150: os._exit(1)")
    first = ladder(hands=600, game_hands=200, mark="bob")
    assert [(it.entry, "crash" in it.reason) for it in first.rejected] == [("tires", True)]
    assert (first.bots, first.games) == (["needy", "bob"], 3)
    library.unlink(), hand_in("new.py")
    assert sorted(ladder().bots) == ["bob", "new"]
    library.touch(), Path("entries/tires.py").unlink()
    assert "no library" in ladder().rejected[0].reason
    again = ladder(retry=True)
    assert (again.rejected, again.new_pairings) == ([], 1)


def test_faults_are_counted_and_strict_allows_none():
    hand_in("clumsy.py", "assert spot.hand_number != 3")
    result = ladder(**CASH, mark="station", styles=True)
    assert result["clumsy"].details["fault_kinds"] == {"AssertionError": result["clumsy"].faults}
    assert result["clumsy"].faults >= 10
    assert result["station"].details["pfr"] == 0
    assert tournaments.debug(result.fault_runs[0], result.faults[0].game)
    assert "allows no fault" in ladder("strict", **CASH, strict=True).rejected[0].reason


@pytest.mark.parametrize("duplicate", [False, True])
def test_a_longer_ladder_plays_only_the_difference_on_new_deals(duplicate):
    ladder(games=30, stack=20, seed=1, mark="bob,alice", duplicate=duplicate)
    longer = ladder(games=50, seed=1)
    (first, some), (second, more) = runs()
    assert (len(some), len(more), longer.games, longer.watched) == (30, 20, 50, True)
    assert first.seed != second.seed
    assert longer["bob"].value == (some["score"].sum() + more["score"].sum()) / 50 / (1 + duplicate)
    joined = ladder(games=10, mark="bob,alice,station")
    assert (joined.games, joined.new_pairings) == (150, 2)
    assert "50 games, as earlier ones did" in joined.notes[0]


def test_a_precision_is_reached_by_every_entry():
    result = ladder(precision="4%", stack=20, seed=1, mark="bob,alice,station")
    assert 0.02 < max(row.high - row.low for row in result) / 2 <= 0.04
    assert result.watched
    assert ladder().new_pairings == 0


def test_a_run_that_cannot_go_on_counts_as_far_as_it_got():
    def interrupt(so_far):
        if so_far.games:
            os.kill(os.getpid(), signal.SIGINT)

    hand_in("slow.py", "time.sleep(0.001)"), hand_in("gone.py")
    with pytest.raises(tournaments.Interrupted) as stop:
        ladder(hands=300, game_hands=10, mark="bob", watch=interrupt)
    assert 0 < stop.value.result.games < stop.value.result.planned_games == 90
    Path("entries/gone.py").unlink()
    result = ladder()
    (_, before), (_, after) = runs()
    kept = (before["entries"] == [1, 2]).all(axis=1).sum()
    assert (result.games, result.hands, len(after)) == (30, 300, 30 - kept)


def test_ratings_are_measured_from_the_marks():
    hand_in("bob.py", shover(0))
    result = ladder(games=400, stack=20, seed=1, mark="bob")
    assert result["bob (built in)"].details["rating"] == 0
    row = result["bob"]
    assert 1 / (1 + 10 ** (-row.details["rating"] / 400)) == pytest.approx(row.value, abs=0.002)
    ends = [1 / (1 + 10 ** (-row.details[it] / 400)) for it in ("rating_low", "rating_high")]
    assert ends == pytest.approx([row.low, row.high], abs=0.005)
    cash = ladder("cash", **CASH, mark="alice,station")
    against = [it["value"] for it in cash.details["pairings"] if it["first"] == "bob"]
    assert cash["bob"].details["rating"] == pytest.approx(sum(against) / 2)
    assert cash["alice"].details["rating"] == pytest.approx(-cash["station"].details["rating"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"stack": 40}, "This club's stack is 20"),
        ({"cash": False}, "This club plays cash, 20 chips"),
        ({"pass_env": "NO_SUCH_KEY"}, "NO_SUCH_KEY is not set"),
        ({"gauntlet": True}, "no option 'gauntlet'"),
        ({"mark": "mine.py"}, "must be one built-in bot"),
        ({"hnds": 5}, "Did you mean 'hands'"),
        ({"out": "entries/a/b"}, "among the entries"),
        ({"out": "."}, "is no club"),
    ],
)
def test_bad_options_are_refused_and_change_nothing(options, said):
    ladder(**CASH)
    before = Path("club/club.sqlite").read_bytes()
    with pytest.raises(InputError, match=said):
        ladder(**options)
    assert Path("club/club.sqlite").read_bytes() == before
    assert ladder(stack="10bb").standings == []


def test_an_option_that_the_club_never_had_cannot_change_its_game():
    ladder()
    with pytest.raises(InputError, match="start_level is not set"):
        ladder(start_level=3)


def test_a_damaged_or_newer_record_is_refused_and_left_alone():
    hand_in("ann.py"), ladder(**CASH)
    record = Path("club/club.sqlite")
    with contextlib.closing(sqlite3.connect(record)) as database:
        database.execute("PRAGMA user_version=2")
    with pytest.raises(InputError, match="Upgrade Railbird"):
        ladder()
    for content in (record.read_bytes()[:5000], b"not a database" * 100, b""):
        record.write_bytes(content)
        with pytest.raises(InputError, match="is damaged"):
            ladder()
        assert record.read_bytes() == content


def test_the_kept_club_opens_in_another_place_and_plays_on():
    """Never make it again."""
    unpack_kept("format_1")
    expected, result = json.loads(Path("expected.json").read_text()), ladder()
    assert [list(it) for it in figures(result)] == [pytest.approx(it) for it in expected]
    assert (result.new_pairings, [it.plays_on for it in result.rejected]) == (0, [1])
    assert len(list(tournaments.hands("club/runs/0001"))) == 200
    hand_in("new.py")
    assert ladder().new_pairings == 4
    assert Path("club/site/history.html").read_text().count("Joined") == 3


def test_a_kept_club_gets_back_the_entries_that_were_set_aside_through_no_fault_of_theirs():
    """Never make it again. Its release took ann.md for an entry, which cost ann her name, read no
    .zip, and blamed cat when the sandbox could not start Python."""
    unpack_kept("with_set_asides")
    result = ladder()
    assert versions(result) == dict.fromkeys(["ann", "ben", "team", "cat", "zed"], 1) | {
        "bob": None
    }
    assert [(it.entry, it.version, it.plays_on) for it in result.rejected] == [("ann", 2, 1)]
    assert (result.new_pairings, result.games) == (15 - 6, 15 * 30)
    assert result.details["pairings"][0]["value"] == pytest.approx(14 / 30)  # of ann against ben
    (old, _), *_, (new, _) = runs()
    assert (old.play_version, new.play_version) == (2, LATEST_VERSION)
    assert describe(new.format.contest) == "freezeouts, 20 chips each, blinds 1/2"
    assert len(list(tournaments.hands("club/runs/0001"))) == 697


def test_a_moved_club_plays_its_runs_again_from_its_own_copies():
    late = "open(os.path.join(os.path.dirname(__file__), 'rank.txt')).read()"
    hand_in("team/bot.py", shover(f"int({late})")), Path("entries/team/rank.txt").write_text("9")
    Path("entries/script").write_text(PROGRAM)
    result = ladder(hands=400, game_hands=20, mark="bob")
    Path("club").rename("the club's new place")
    assert len(list(tournaments.hands("the club's new place/runs/0001"))) == result.hands
    assert tournaments.debug("the club's new place/trials/team/1", 0)
    Path("the club's new place/versions/team/1/rank.txt").write_text("3")
    with pytest.raises(InputError, match=r"new place/versions/team/1/rank\.txt"):
        list(tournaments.hands("the club's new place/runs/0001"))


@given(st.lists(st.sampled_from([0, 4, 10]), min_size=45, max_size=45), st.integers(2, 12))
def test_plans_fill_every_pairing_exactly_with_no_more_bots_than_fit(start, seats):
    played = Counter(dict(zip(itertools.combinations(range(10), 2), start, strict=True)))
    while plan := planning.next_plan(played, 10, seats):
        assert plan.pairs
        assert len(plan.versions) <= seats
        assert set(plan.versions) == set(itertools.chain(*plan.pairs))
        played.update(dict.fromkeys(plan.pairs, plan.length))
    assert set(played.values()) == {10}


@pytest.mark.parametrize("pairings", [[], [[0, 0]], [[0, 3]], [[0, 1]], "0,1", [[0, 1, 2]], 5])
def test_a_league_refuses_pairings_that_make_no_sense(pairings):
    with pytest.raises(InputError, match="pairings"):
        tournaments.league("bob", "alice", "station", pairings=pairings)
