import itertools
import random

import numpy as np
import pytest

from evaluator.prizes import showdown_worth, table_prizes
from evaluator.solvers import Stakes
from evaluator.solvers.pushfold.table.outcomes import final_stacks, outcome_of, prize_equities
from evaluator.solvers.pushfold.table.tree import hand_tree


def prizes_of(payouts, players_left, players):
    table_prizes(payouts, players_left, prizes := np.empty(players))
    return prizes.tolist()


def test_a_final_table_plays_for_the_real_prizes():
    assert prizes_of((0.5, 0.3, 0.2), 5, 5) == [0.5, 0.3, 0.2, 0, 0]
    assert prizes_of((0.5, 0.3, 0.2), 2, 2) == [0.5, 0.3]


@pytest.mark.parametrize(("left", "players"), [(10, 5), (28, 9), (27, 9), (180, 6), (12, 2)])
def test_another_table_stands_for_the_field(left, players):
    payouts = 1 / np.arange(1, 28)
    places = np.pad(payouts, (0, 200))[:left]
    runs = np.repeat(places[:-1], players - 1).reshape(players - 1, -1).mean(axis=1)
    assert prizes_of(payouts, left, players) == pytest.approx([*runs, places[-1]])


def test_a_table_cannot_outnumber_the_field():
    with pytest.raises(ValueError, match="players left"):
        prizes_of((1.0,), 3, 4)


@pytest.mark.parametrize("big_blind_ante", [False, True])
@pytest.mark.parametrize("prizes", [(), (50.0, 30.0, 20.0, 0.0)])
def test_every_showdown_is_worth_what_the_table_solver_says(prizes, big_blind_ante):
    """The solver pays whole chips, and twelves leave no odd ones."""
    draw, prizes, worth = random.Random(1), np.array(prizes), np.empty(4)
    for _ in range(12):
        stacks = np.array(draw.choices([12, 24, 60, 120, 120, 240], k=4))
        tree = hand_tree(stacks.tolist(), Stakes(12, 24, 12, big_blind_ante))
        expected = final_stacks(tree)
        if len(prizes):
            expected = prize_equities(tree.stacks, expected, prizes)
        most = stacks - [0.0, 0, 0, tree.dead_money]
        for ending, strengths in itertools.product(range(len(tree.paid)), np.ndindex(2, 3, 2, 3)):
            ranks = (np.array(strengths) + 1.0) * (tree.live[ending] >> np.arange(4) & 1)
            showdown_worth(stacks * 1.0, most, tree.paid[ending] * 1.0, ranks, prizes, worth)
            assert np.allclose(worth, expected[outcome_of(tree, ending, np.array(strengths))])


def test_side_pots_are_split_exactly():
    """Seat 0 has the best hand and 5 chips. Seats 1 and 2 tie, and seat 3 has folded 8."""
    stacks, worth = np.array([5.0, 20, 31, 40]), np.empty(4)
    most, paid, ranks = np.array([[5.0, 20, 31, 38], [5, 20, 31, 8], [2, 1, 1, 0]])
    showdown_worth(stacks, most, paid, ranks, np.empty(0), worth)
    assert worth.tolist() == [4 * 5 + 2, (15 + 15 + 3) / 2, (15 + 15 + 3) / 2 + 11, 30]
