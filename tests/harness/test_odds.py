import itertools
import random

import numpy as np
import pytest

from evaluator import CLASS_COMBINATIONS, CLASS_NAMES, TOP_SHARE, cards_text, evaluate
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
        assert make_spot(cards_text([first, second]), cards_text(board)).ahead == pytest.approx(
            expected
        )


@pytest.mark.parametrize(
    ("hole", "board", "count"),
    [
        ("AhKh", "7h2h9c", 9),
        ("9s8d", "7h6c2c", 8),
        ("9s8d", "Jh7c2c", 4),
        ("9h8h", "7h6h2c", 15),
        ("AsAd", "9h8c7s6d", 0),  # a ten or a five is the board's straight
        ("AhKh", "7h2h9h", 0),
        ("AhKh", "", 0),
        ("AhKh", "7h2h9c3d4s", 0),
    ],
)
def test_outs(hole, board, count):
    assert make_spot(hole, board).outs == count


def test_top_counts_the_hands_that_are_at_least_as_good():
    assert [CLASS_NAMES[it] for it in np.argsort(TOP_SHARE)[:4]] == ["AA", "KK", "QQ", "JJ"]
    for top in TOP_SHARE:
        assert CLASS_COMBINATIONS[top >= TOP_SHARE].sum() / 1326 == pytest.approx(top)


def test_before_the_flop_a_spot_ranks_its_starting_hand():
    aces = make_spot("AsAd")
    assert (aces.top_share, aces.ahead) == pytest.approx((6 / 1326, 1320 / 1326))
