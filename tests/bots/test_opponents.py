import numpy as np
import pytest

from bots import _opponents as read


def against_the_best(weights, equities, share):
    parts = np.diff(np.minimum(np.cumsum(weights), share), prepend=0)
    return parts @ equities / share


def test_both_ways_give_the_equity_against_a_share_of_a_range():
    draw, against = np.random.default_rng(1), np.zeros(read.RANGE_SHAPE)
    for _ in range(200):
        against[:2] = weights, equities = draw.dirichlet(np.ones(169)), draw.random(169)
        assert read.add_up(against) == pytest.approx(weights @ equities, abs=1e-13)
        for share in 1e-9, 1.0, weights[0], draw.random():
            right = pytest.approx(against_the_best(weights, equities, share), abs=1e-12)
            assert read.equity_against(against, share, quick=True) == right
            assert read.equity_against(against, share, quick=False) == right


def test_the_table_gives_the_equity_against_a_share_of_all_hands():
    draw, equities = np.random.default_rng(2), np.zeros(169)
    for hand_class in range(169):
        read.slice_equities(equities, hand_class, 0, 0.0, 0)
        for share in 1e-9, 1.0, 6 / 1326, draw.random():
            right = against_the_best(read.ANY_HAND, equities, share)
            assert read.against_any_hand(hand_class, share) == pytest.approx(right, abs=1e-12)
