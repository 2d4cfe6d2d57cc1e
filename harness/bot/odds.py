"""How a hand stands against random ones, quickly enough to ask at every decision.

`hole` and `board` are sets of cards, as in `evaluator.ranking`.
"""

import numpy as np
from numpy import uint64

from evaluator.ranking import NO_CARDS, Category, category_of, hand_of, strength, with_card
from evaluator.support.intrinsics import count_bits
from evaluator.support.jit import inline, kernel
from harness.rules.chance import below

_OF_RANK = np.array([hand_of(range(4 * rank, 4 * rank + 4)) for rank in range(13)])
_OF_SUIT = np.array([hand_of(range(suit, 52, 4)) for suit in range(4)])


@inline
def _unseen_card(stream: uint64, seen: int) -> tuple[uint64, int]:
    while True:
        stream, card = below(stream, 52)
        drawn = with_card(NO_CARDS, card)
        if not drawn & seen:
            return stream, drawn


@kernel
def sampled_equity(hole: int, board: int, to_come: int, opponents: int, trials: int) -> float:
    """The cards seed the sampling, so the answer repeats."""
    stream = uint64(hole) * uint64(0xD1342543DE82EF95) + uint64(board)
    won = 0.0
    for _ in range(trials):
        full_board = board
        for _ in range(to_come):
            stream, card = _unseen_card(stream, hole | full_board)
            full_board |= card
        mine, seen, share = strength(hole | full_board), hole | full_board, 1
        for _ in range(opponents):
            stream, first = _unseen_card(stream, seen)
            stream, second = _unseen_card(stream, seen | first)
            seen |= first | second
            theirs = strength(first | second | full_board)
            if theirs > mine:
                break
            share += theirs == mine
        else:
            won += 1 / share
    return won / trials


@kernel
def share_beaten(hole: int, board: int) -> float:
    """The exact share of other hands that this one beats on the board, with ties as halves.

    Suits matter only where a flush is possible, so one card stands for all the others of its
    kind: a rank in the flush's suit, or that rank outside it.
    """
    flush_suit = NO_CARDS
    for suit in range(4):
        if count_bits(board & _OF_SUIT[suit]) >= 3:
            flush_suit = _OF_SUIT[suit]
    mine, step = strength(hole | board), 1 if flush_suit else 2
    points = hands = 0
    for kind in range(0, 26, step):
        card, ways = _stand_in(hole | board, kind, flush_suit)
        if ways:
            for other_kind in range(kind, 26, step):
                other, other_ways = _stand_in(hole | board | card, other_kind, flush_suit)
                if other_ways:
                    orders = ways * other_ways * (1 if other_kind == kind else 2)
                    theirs = strength(board | card | other)
                    points += orders * (int(mine > theirs) + int(mine >= theirs))
                    hands += orders
    return points / (2 * hands)


@inline
def _stand_in(seen: int, kind: int, flush_suit: int) -> tuple[int, int]:
    """One unseen card of a kind, and how many there are."""
    cards = _OF_RANK[kind >> 1] & ~seen & (flush_suit if kind & 1 else ~flush_suit)
    return cards & -cards, count_bits(cards)


@kernel
def count_outs(hole: int, board: int) -> int:
    """On the flop or turn, the cards that make a straight or flush which is not the board's own."""
    if category_of(strength(hole | board)) >= Category.STRAIGHT:
        return 0
    count, on_flop = 0, count_bits(board) == 3
    for card in range(52):
        made = category_of(strength(with_card(hole | board, card)))
        if Category.STRAIGHT <= made <= Category.FLUSH or made == Category.STRAIGHT_FLUSH:
            count += on_flop or made > category_of(strength(with_card(board, card)))
    return count
