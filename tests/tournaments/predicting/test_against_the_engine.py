import itertools

import numpy as np
import pytest

from evaluator.rules.stakes import Stakes
from evaluator.solvers import solve_shover
from tests.tournaments.predicting.pairings import (
    PUSH_FOLD,
    STRUCTURES,
    Waverer,
    bot,
    errors_off,
    level_freezeout,
    played,
)
from tournaments.predicting.predictions import cash_prediction
from tournaments.predicting.refusals import NoPrediction

PAIRINGS = list(itertools.combinations_with_replacement(PUSH_FOLD, 2))
GAMES = 20_000


def win_errors(outcomes, chance):
    gap = abs(np.mean(outcomes["winner"] == 0) - chance)
    return gap / np.sqrt(max(chance * (1 - chance), 1e-12) / len(outcomes))


def check_freezeout(first, second, stack, stakes):
    predicted = level_freezeout(first, second, stack, stakes)
    outcomes = played("match", [first, second], stack, stakes, games=GAMES)
    assert win_errors(outcomes, predicted.first_wins) < 4
    assert errors_off(outcomes["hands"], predicted.hands) < 4


@pytest.mark.parametrize(("stack", "stakes"), STRUCTURES, ids=str)
@pytest.mark.parametrize("names", PAIRINGS, ids="-".join)
def test_every_pairing_wins_and_lasts_as_predicted(names, stack, stakes):
    first, second = map(bot, names)
    if {*names} <= {"caller", "folder"} and stakes.big_blind:  # they only pass the blinds around
        with pytest.raises(NoPrediction, match="never end"):
            level_freezeout(first, second, stack, stakes)
        assert (played("match", names, stack, stakes, games=2)["hands"] == 100_000).all()
    else:
        check_freezeout(first, second, stack, stakes)


@pytest.mark.parametrize(("stack", "stakes"), STRUCTURES, ids=str)
@pytest.mark.parametrize("names", PAIRINGS, ids="-".join)
def test_every_pairing_wins_the_predicted_chips_in_cash(names, stack, stakes):
    outcomes = played("cash", names, stack, stakes, hands=100_000, game_hands=100, raw=True)
    rates = outcomes["won"][:, 0] / stakes.unit
    assert errors_off(rates, cash_prediction(*map(bot, names), stack, stakes)) < 4


@pytest.mark.parametrize(
    ("stack", "stakes"),
    [
        *STRUCTURES,
        (19, Stakes(2, 2)),
        (9, Stakes(0, 3)),
        (40, Stakes(4, 4, 4, True)),  # a split ante breaks the unit of 4
        (3, Stakes(2, 5, 1)),  # all in from the first posting
    ],
    ids=str,
)
def test_a_bot_that_mixes_with_one_draw_is_predicted(stack, stakes):
    check_freezeout(Waverer(), bot("shover"), stack, stakes)


@pytest.mark.parametrize(
    ("stack", "stakes"),
    [(100, Stakes(ante=1)), (200, Stakes(1, 2)), (61, Stakes(2, 5, 1)), (31, Stakes(2, 2))],
    ids=str,
)
def test_alice_beats_bob_as_often_as_her_solver_says(stack, stakes):
    solved = solve_shover(stack, stakes.small_blind, stakes.big_blind, stakes.ante).caller_wins
    outcomes = played("match", ["alice", "bob"], stack, stakes, games=50_000)
    assert win_errors(outcomes, solved) < 4
    chain = level_freezeout(bot("alice"), bot("bob"), stack, stakes)
    assert chain.first_wins == pytest.approx(solved, abs=1e-10)
