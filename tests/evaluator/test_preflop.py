import re
from fractions import Fraction

import numpy as np
import pytest

from evaluator import CLASS_COMBINATIONS, Range, matchup_equity, parse_cards, parse_class
from evaluator.equities import generate
from evaluator.equities.runouts import count_winners
from evaluator.preflop import (
    BOARDS,
    MATCHUPS,
    PREFLOP_EQUITY,
    TIE_CHANCE,
    TIES,
    WIN_CHANCE,
    WINS,
    boards_won,
)
from evaluator.ranking import NO_CARDS, hand_of


def test_the_data_file_comes_from_the_generator():
    """Four cells in every row and every column. `python -m evaluator.equities.generate` makes them all."""
    with np.load(generate.DATA_FILE) as file:
        shipped = dict(file)
    for row in range(169):
        columns = [row, (row + 1) % 169, (7 * row + 3) % 169, 168 - row]
        counted = generate.count_class(row, columns)
        assert counted.keys() == shipped.keys()
        for name, table in shipped.items():
            assert counted[name].tolist() == table[row, columns].tolist()


def test_every_pair_of_classes_agrees_with_an_outside_table(outside_data):
    text = (outside_data / "equity" / "preflop-exact.txt").read_text()
    pairs = re.findall(r"(\w+) vs\. (\w+):" + r"\s+\w+: +(\d+/\d+) = \S+" * 3, text)
    assert len(pairs) == 14_365
    for first, second, *chances in pairs:
        a, b = parse_class(first), parse_class(second)
        counts = WINS[a, b], WINS[b, a], TIES[a, b]
        ours = [Fraction(int(count), int(MATCHUPS[a, b]) * BOARDS) for count in counts]
        assert ours == [Fraction(chance) for chance in chances]


def test_every_combination_meets_1225_others():
    assert (MATCHUPS.sum(axis=1) == 1225 * CLASS_COMBINATIONS).all()
    assert (MATCHUPS == MATCHUPS.T).all()


def test_against_a_random_hand():
    assert (WIN_CHANCE[0], TIE_CHANCE[0]) == pytest.approx((0.8493191548, 0.0054359563), abs=1e-10)
    known = {
        "AA": 0.8520371330,
        "KK": 0.8239567979,
        "AKs": 0.6704463231,
        "22": 0.5033401908,
        "72o": 0.3458364732,
        "32o": 0.3230322813,
    }
    ours = {name: PREFLOP_EQUITY[parse_class(name)] for name in known}
    assert ours == pytest.approx(known, abs=1e-10)


def test_a_published_count_of_showdowns():
    held = Range("22+,A2s+,K2s+,Q2s+,J3s+,T6s+,97s+,87s,A2o+,K2o+,Q3o+,J7o+,T8o+")
    rows = held.class_weights == 1
    assert held.combinations == 726
    assert WINS[rows].sum() == 847_980_578_496
    assert WINS.T[rows].sum() == 627_684_857_684
    assert TIES[rows].sum() == 47_172_126_220


def test_known_matchups():
    assert matchup_equity(*parse_cards("AhAs KdKc")) == pytest.approx(0.812555, abs=5e-7)
    assert matchup_equity(*parse_cards("AhKh QsQc")) == pytest.approx(0.462145, abs=5e-7)


@pytest.mark.parametrize("deck", [52, 12])
def test_actual_cards_find_their_own_matchup(deck):
    random, tally = np.random.default_rng(deck), np.zeros(4, np.int64)
    for _ in range(600):
        cards = random.choice(deck, 4, replace=False).tolist()
        hands = np.array([hand_of(cards[:2]), hand_of(cards[2:])])
        count_winners(hands, 2, NO_CARDS, NO_CARDS, tally)
        assert boards_won(*cards) == tally[0b01]
        assert matchup_equity(*cards) == pytest.approx((tally[0b01] + tally[0b11] / 2) / BOARDS)
