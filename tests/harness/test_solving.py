"""`spot.ranges` and `spot.solve`, in plain and compiled bots."""

import numpy as np
import pytest

from bots import Tag
from evaluator import COMBO_CLASSES, COMBOS, Range, parse_cards
from evaluator.solvers import solve_spot
from harness import CALL, RAISE, Bot, compiled
from harness.testing import make_spot
from tests.harness.seating import play

RIVER = "call, check / check, check / check, check"
POLAR = [Range("AA,43s,53s").weights, Range("QQ").weights]


@compiled
class Telling(Bot):
    """Raises pairs by the pot, and suited hands by half of it a quarter of the time."""

    def act(self, spot):
        first, second = spot.hole
        if spot.street or spot.raises:
            return spot.call() if spot.ahead > 0.5 or spot.random() < 0.5 else spot.fold()
        if first // 4 == second // 4:
            return spot.raise_pot(1.0)
        chance = 0.25 * (first % 4 == second % 4)
        return spot.mix([spot.raise_pot(0.5), spot.call()], [chance, 1 - chance])


def without(cards):
    return ~np.isin(COMBOS, parse_cards(cards)).any(axis=1)


PAIRS, SUITED = Range("22+").weights, COMBO_CLASSES // 13 < COMBO_CLASSES % 13


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("raise 6", PAIRS),
        ("raise 4", SUITED * 1.0),
        ("call", 1 - PAIRS - SUITED / 4),
        ("raise 12", PAIRS + SUITED / 4 * 4 / 6),  # each size by its ratio to this one
    ],
)
def test_a_range_is_the_hands_that_the_model_plays_so(action, expected):
    spot = make_spot("AhKd", "", action)
    ranges = spot.ranges(Telling())
    assert ranges[1 - spot.seat] == pytest.approx(expected)
    assert ranges[spot.seat].all()


def test_doubt_keeps_every_hand_and_an_action_that_is_never_taken_says_nothing():
    spot = make_spot("AhKd", "2c7d9h", "raise 6, call / bet 4")
    sure, doubted = (spot.ranges(Telling(), it)[spot.seat] for it in (0, 0.1))
    assert sure == pytest.approx(PAIRS * without("2c7d9h"))
    assert np.array_equal(doubted > 0, without("2c7d9h"))
    other = spot.ranges(Telling())[1 - spot.seat]
    assert np.array_equal(other, make_spot("AhKd", "2c7d9h", "raise 6, call").ranges(Telling())[1 - spot.seat])  # fmt: skip


def test_a_seat_that_has_folded_has_no_range_and_the_rest_can_be_dealt():
    spot = make_spot("AhKd", "", "raise 7, fold", players=3)
    ranges = spot.ranges(Telling())
    raiser, folder = (it.seat for it in spot.actions)
    assert not ranges[folder].any()
    first, second = spot.imagine(ranges).hole(raiser)
    assert first // 4 == second // 4


def chances_of(action):
    return {(it.kind, it.amount): chance for it, chance in action.choices}


def test_it_calls_a_bet_that_is_on_no_menu_as_often_as_the_odds_say():
    """Two of its six bluffs against six of the nuts make a call of half the pot break even."""
    spot = make_spot("QhQd", "2c2d7h9sKd", f"{RIVER} / bet 2")
    for bluffs, calls in ((0.2, 0), (0.3, 1)):
        ranges = {spot.seat: "QQ", 1 - spot.seat: f"AA,43s:{bluffs},53s:{bluffs}"}
        assert chances_of(spot.solve(ranges, 300))[CALL, 2] == pytest.approx(calls, abs=0.02)


@pytest.mark.parametrize("board", ["2c2d7h9sKd", "2c2d7h9s"])
def test_it_is_the_solution_of_the_same_spot(board):
    line = " / ".join(["raise 50, call", *["check, check"] * (len(board) // 2 - 3)])
    spot = make_spot("4h3h", board, line)
    mine = spot.solve(POLAR[:: 1 - 2 * spot.seat], 40, bets=(0.5,), raises=(1,))
    theirs = solve_spot(board, *POLAR, 100, 150, "0.5/1", iterations=40, accuracy=1e-5)
    expected = [it["chance"] for it in theirs.at().hand("4h3h").values()]
    assert [chance for _, chance in mine.choices] == pytest.approx(expected)
    assert [*chances_of(mine)][1:] == [(RAISE, 50), (RAISE, 150)]


def test_a_hand_outside_its_own_range_still_gets_an_answer():
    spot = make_spot("KhKs", "2c2d7h9sKd", f"{RIVER} / all in")
    assert chances_of(spot.solve("QQ,AA"))[CALL, 198] > 0.99


@pytest.mark.parametrize(
    ("spot", "how", "why"),
    [
        (make_spot("AhKd"), {}, "two players after the flop"),
        (make_spot("AhKd", "2c7d9h", players=3), {}, "two players after the flop"),
        (make_spot("AhKd", "2c7d9h"), {"iterations": 0}, "at least one iteration"),
        (make_spot("AhKd", "2c7d9h"), {"bets": (1, 0.5)}, "rising shares"),
        (make_spot("AhKd", "2c7d9h"), {"ranges": "AhAs"}, "no hand left"),
        (make_spot("AhKd", "2c7d9h"), {}, "over 2 GB"),
    ],
)
def test_what_cannot_be_solved_is_refused(spot, how, why):
    with pytest.raises(ValueError, match=why):
        spot.solve(**{"ranges": None} | how)


@compiled
class Solver(Bot):
    model, tag = Telling(), Tag()

    def act(self, spot):
        if spot.street < 3 or spot.opponents > 1:
            return spot.call()
        ranges = spot.ranges(self.model, 0.05) * (spot.ranges(self.tag) + 0.1)
        return spot.solve(ranges, 10, (0.5, 1.0))


@pytest.mark.slow
def test_a_compiled_bot_decides_as_its_plain_class():
    compiled_play, plain_play = (play(Solver(), "lag", hands=16, plain=it) for it in (False, True))
    assert compiled_play == plain_play
    assert not compiled_play[1]
    assert compiled_play[0] != play("station", "lag", hands=16)[0]
