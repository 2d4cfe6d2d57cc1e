"""`pro`'s solving, and where it plays as another bot."""

import numpy as np
import pytest

import tournaments
from bots import Pro, Regular
from evaluator import InputError
from harness import FOLD, HandState
from harness.policies.resolving import solved_nodes
from harness.testing import make_spot
from tests.harness.river_twin import MEET, after, best_worths
from tests.harness.seating import play

BOARD, TO_THE_RIVER = "Ks7d2c9h4s", "raise 6, call / check, bet 6, call / check, check"


def answer(hole, line, board=BOARD, **parameters):
    return Pro(**parameters).act(make_spot(hole, board, line)).choices


def folds(hole, line):
    return sum(chance for it, chance in answer(hole, f"{TO_THE_RIVER} / {line}") if it.kind == FOLD)


def test_it_meets_the_real_size_of_a_bet():
    """A small pair is good enough for a twelfth of the pot, and not for six times it."""
    assert folds("3c3d", "bet 2") < 0.1
    assert folds("3c3d", "bet 144") > 0.9
    assert folds("KhKd", "bet 144") == 0


def test_an_answer_does_not_depend_on_what_was_solved_before():
    lines = [f"{TO_THE_RIVER} / bet {chips}" for chips in range(2, 180)]
    lines += [f"{TO_THE_RIVER} / check, bet 10, raise {chips}" for chips in range(20, 60)]
    forwards = [answer("Kh9d", line, iterations=5) for line in lines]
    assert solved_nodes()[0] < 2 * len(lines)  # so its memory has filled, and been cleared
    assert forwards == [answer("Kh9d", line, iterations=5) for line in lines[::-1]][::-1]
    assert len(set(forwards)) > 100


def test_after_a_bet_that_it_never_makes_it_is_regular():
    spot = make_spot("Kh9d", BOARD, f"{TO_THE_RIVER} / bet 3, raise 20")
    assert Pro().act(spot) == Regular().act(spot)


def test_it_can_start_on_the_turn():
    turn = "raise 6, call / check, bet 6, call / bet 7"
    assert (
        answer("Kh9d", turn, BOARD[:8]) == Regular().act(make_spot("Kh9d", BOARD[:8], turn)).choices
    )
    for hole, kept in (("Kh9d", True), ("5h3d", False)):
        for board, line in ((BOARD[:8], turn[:-1] + "30"), (BOARD, f"{turn}, call / bet 60")):
            choices = answer(hole, line, board, turn=True, iterations=20)
            assert (sum(chance for it, chance in choices if it.kind == FOLD) < 0.5) == kept


def test_at_a_fuller_table_it_is_regular_and_the_result_says_so(tmp_path):
    assert play("pro", "station@2")[0] == play("regular", "station@2")[0]
    result = tournaments.cash("pro", "tag@2", hands=10, out=tmp_path / "run")
    assert "pro plays as regular whenever three or more are dealt in" in " ".join(result.notes)


def test_its_iterations_are_checked():
    with pytest.raises(InputError, match="from 1 to 10,000"):
        Pro(iterations=0)


@pytest.mark.slow
def test_a_rival_with_any_hand_wins_less_on_its_river_than_on_regulars():
    """The rival has bet twice, so the range that pro expects is far from any hand."""
    state = HandState([200, 200], board=BOARD, seed=1)
    for chips in (6, 0, 0, 8, 0, 0, 20, 0):
        state = after(state, state.spot.raise_to(chips) if chips else state.spot.call())
    own = state.spot.ranges(Regular())[state.seat]
    possible = state.spot.strengths > 0
    won = [
        best_worths(state, 1 - state.seat, bot, own, (0.1, 0.6, 1.5)) / (MEET @ own)
        for bot in (Pro(), Regular())
    ]
    assert np.mean(won[0][possible]) < np.mean(won[1][possible])
    assert np.quantile((won[0] - won[1])[possible], 0.9) < 0.05 * state.pot
