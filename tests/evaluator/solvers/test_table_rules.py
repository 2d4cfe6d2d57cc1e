"""A table's tree and its numbered outcomes, beside hands played with real cards."""

import random

import numpy as np
import pytest

from evaluator.rules.hand import PREFLOP
from evaluator.rules.stakes import Stakes
from evaluator.solvers import solve_icm
from evaluator.solvers.pushfold.table.outcomes import final_stacks, outcome_of, prize_equities
from evaluator.solvers.pushfold.table.tree import hand_tree
from harness.bot.spot import record_of
from tests.harness.tables import from_deck


def awkward_table(chance):
    small, big = chance.choice([(1, 2), (2, 5), (0, 4), (4, 4), (0, 0)])
    ante = chance.choice([0, 1, 5] if big else [1, 5])
    deepest = chance.choice([4, 12, 40])
    stacks = [chance.randint(1, deepest) for _ in range(chance.choice([2, 3, 3, 4, 5, 7]))]
    return stacks, Stakes(small, big, ante, bool(big and ante) and chance.random() < 0.4)


def test_every_turn_and_every_chip_is_as_in_the_engine():
    chance, second_turns, splits = random.Random(1), 0, 0
    for _ in range(250):
        stacks, stakes = awkward_table(chance)
        tree = hand_tree(stacks, stakes)
        after, names = final_stacks(tree), set(zip(tree.seat, tree.against, strict=True))
        assert len(names) == len(tree.seat)
        for _ in range(10):
            # Few ranks make many ties, and so many odd chips.
            deck = chance.sample(range(chance.choice([20, 52])), 19)
            hand, link = from_deck(stacks, stakes, deck, button=tree.button), tree.root
            while not hand.over:
                spot, moves_in = hand.spot, False
                if spot.street == PREFLOP:
                    assert link >= 0
                    assert tree.seat[link] == spot.seat
                    second_turns += tree.checked_at[link] >= 0
                    moves_in = chance.random() < 0.5
                    link = tree.links[link, int(moves_in)]
                if moves_in:
                    hand.apply(spot.all_in() if spot.can_raise else spot.call())
                else:
                    hand.apply(spot.fold() if spot.to_call else spot.call())
            assert link < 0
            assert tree.live[~link] == record_of(hand).live
            strengths = record_of(hand).strength[: len(stacks)]
            splits += np.count_nonzero(strengths == max(strengths.max(), 1)) > 1
            assert after[outcome_of(tree, ~link, strengths)].tolist() == list(hand.stacks)
    assert min(second_turns, splits) > 100


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([10, 8, 30, 20], [0, 0, 68, 0], [15, 5, 50, 30]),
        ([10, 10, 30, 20], [0, 0, 70, 0], [10, 10, 50, 30]),
        ([10, 10, 10, 10], [0, 0, 40, 0], [50 / 3, 50 / 3, 50, 50 / 3]),
        ([10, 9, 5, 6], [0, 15, 9, 6], [5, *solve_icm([15, 9, 6], [50, 30, 15]).equities]),
    ],
)
def test_players_who_bust_together_place_by_starting_stack(before, after, expected):
    worth = prize_equities(np.array(before), np.array([after]), np.array([50.0, 30, 15, 5]))
    assert worth[0] == pytest.approx(expected)
