import itertools
import random

import numpy as np
import pytest

from bots._reading import TOP, ahead, outs
from evaluator import CLASS_COMBINATIONS, CLASS_NAMES, evaluate
from harness.testing import make_spot


def test_ahead_is_the_count_over_every_other_hand():
    draw = random.Random(3)
    for deal in range(90):
        deck = range(52) if deal % 2 else [card for card in range(52) if card % 4 < 2]  # flushes
        first, second, *board = draw.sample(deck, 5 + deal % 3)
        unseen = set(range(52)) - {first, second, *board}
        theirs = evaluate(np.array([[*it, *board] for it in itertools.combinations(unseen, 2)]))
        mine = evaluate([first, second, *board])
        expected = np.mean(theirs < mine) + np.mean(theirs == mine) / 2
        assert ahead((first, second), board) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("hole", "board", "count"),
    [
        ("AhKh", "7h2h9c", 9),
        ("9s8d", "7h6c2c", 8),
        ("9s8d", "Jh7c2c", 4),
        ("9h8h", "7h6h2c", 15),
        ("AsAd", "9h8c7s6d", 0),  # a ten or a five is the board's straight
        ("AhKh", "7h2h9h", 0),
        ("AhKh", "7h2h9c3d4s", 0),
    ],
)
def test_outs(hole, board, count):
    assert outs(make_spot(hole, board)) == count


def test_top_counts_the_hands_that_are_at_least_as_good():
    assert [CLASS_NAMES[it] for it in np.argsort(TOP)[:4]] == ["AA", "KK", "QQ", "JJ"]
    for top in TOP:
        assert CLASS_COMBINATIONS[top >= TOP].sum() / 1326 == pytest.approx(top)
