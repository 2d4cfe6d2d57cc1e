"""`share_beaten` against a count over every other hand."""

from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

from evaluator.ahead import share_beaten
from evaluator.jit.kernels import kernel
from evaluator.ranking import HOLES, hand_of, strength


@kernel
def first_mismatch(boards, holes, strengths):
    """A board on which some hand has another share than the count gives, or 0."""
    for board in boards:
        for place, other in enumerate(HOLES):
            strengths[place] = 0 if other & board else strength(other | board)
        for own in holes:
            if not strengths[own]:
                continue
            hole, mine, points, hands = HOLES[own], strengths[own], 0, 0
            for place in range(len(HOLES)):
                possible = (strengths[place] > 0) & (HOLES[place] & hole == 0)
                points += possible * ((mine > strengths[place]) + (mine >= strengths[place]))
                hands += possible
            if share_beaten(hole, board) != points / (2 * hands):
                return board
    return 0


def mismatch(boards, holes):
    return first_mismatch(np.array(boards), holes, np.zeros(len(HOLES), np.int64))


@pytest.mark.parametrize("size", [3, 4, 5])
def test_every_choice_of_ranks_on_a_board_with_no_flush(size):
    choices = [
        it for it in combinations_with_replacement(range(13), size) if it[0] != it[-1] or size < 5
    ]
    boards = [hand_of(4 * rank + place % 4 for place, rank in enumerate(it)) for it in choices]
    assert not mismatch(boards, np.arange(1326))


@pytest.mark.parametrize(("size", "suited"), [(3, 3), (4, 3), (4, 4), (5, 3), (5, 4), (5, 5)])
def test_every_choice_of_ranks_on_a_board_with_a_flush(size, suited):
    """The other cards' suits do not matter, so a hand has each card in the suit or in one other."""
    for suit in range(4) if size == 3 else [(size + suited) % 4]:
        boards = [
            hand_of(
                [*flush, *(4 * rank + (suit + 1 + place) % 4 for place, rank in enumerate(rest))]
            )
            for flush in combinations(range(suit, 52, 4), suited)
            for rest in combinations_with_replacement(range(13), size - suited)
        ]
        kinds = hand_of(card for card in range(52) if card % 4 in (suit, (suit + 3) % 4))
        pairs = [
            hand_of([4 * rank + (suit + 2) % 4, 4 * rank + (suit + 3) % 4]) for rank in range(13)
        ]
        assert not mismatch(boards, np.flatnonzero((HOLES & ~kinds == 0) | np.isin(HOLES, pairs)))
