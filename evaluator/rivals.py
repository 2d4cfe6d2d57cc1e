"""One hand's equity against each of the 1,326, in the order of COMBINATIONS."""

from typing import Any

from numpy import int16, uint64

from evaluator.cards import COMBINATIONS, DECK
from evaluator.holdings import HANDS, fill_strengths
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.preflop import matchup_equity
from evaluator.ranking import CARDS, HOLES, NO_CARDS, strength

_RIVERS = 4  # for each turn card, on the flop


@kernel
def fill_equities(first: int, second: int, board: int, stream: Any, equities: Any) -> None:
    """`board` is a set of cards. A hand that cannot be out gets 0.

    It is exact but on the flop. There `stream` picks a sixth of the run-outs, with each card in
    equally many, which is right on average.
    """
    own, cards = CARDS[first] | CARDS[second], count_bits(board)
    if not board:
        for hand in range(HANDS):
            third, fourth = COMBINATIONS[hand, 0], COMBINATIONS[hand, 1]
            equities[hand] = (
                0 if HOLES[hand] & own else matchup_equity(first, second, third, fourth)
            )
        return
    points, boards, deck = scratch().view(int16), scratch().view(int16), scratch()
    points[:HANDS], boards[:HANDS], unseen = 0, 0, 0
    for card in range(DECK):
        if not CARDS[card] & (own | board):
            stream += STEP
            place = scrambled(stream) % uint64(unseen + 1)
            deck[unseen] = deck[place]
            deck[place], unseen = CARDS[card], unseen + 1
    for turn in range(unseen if cards < 5 else 1):
        for step in range(1, 1 + (_RIVERS if cards == 3 else 1)):
            whole = board | (deck[turn] if cards < 5 else NO_CARDS)
            whole |= deck[(turn + step) % unseen] if cards == 3 else NO_CARDS
            _add_showdown(own, whole, points, boards)
    for hand in range(HANDS):
        equities[hand] = 0 if HOLES[hand] & own else points[hand] / max(2 * boards[hand], 1)


@inline
def _add_showdown(own: int, board: int, points: Any, boards: Any) -> None:
    strengths, mine = scratch().view(int16), int16(strength(own | board))
    fill_strengths(board, strengths)
    for hand in range(HANDS):
        theirs = strengths[hand]
        points[hand] += (theirs > 0) * ((mine > theirs) + (mine >= theirs))
        boards[hand] += theirs > 0
