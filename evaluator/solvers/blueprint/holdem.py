"""Hold'em's deals for CFR: a board, and the other cards split between the players.

Each gets 23 of them, and so 253 hands. Any two hands are as likely to meet as at a table.
"""

from typing import Any

from numpy import uint64

from evaluator.buckets import BUCKETS, TEXTURES, bucket_of, texture_of
from evaluator.cards import DECK, hand_class
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, threaded_kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import CARDS
from evaluator.solvers.blueprint.deals import group_hands
from evaluator.solvers.blueprint.tree import Bucketing

ROUNDS = tuple(map(Bucketing, TEXTURES, BUCKETS))
_BOARD = 5
_EACH = (DECK - _BOARD) // 2
HANDS_EACH = _EACH * (_EACH - 1) // 2


@threaded_kernel
def fill_deals(deals: Any, seed: int, first: int) -> None:
    """Make these the deals numbered from `first`."""
    deck = scratch()
    for number in range(len(deals)):
        deal = deals[number]
        _shuffle(deck, scrambled(scrambled(uint64(seed)) + uint64(first + number) * STEP))
        deal.rounds, deal.hands = 4, HANDS_EACH
        board = CARDS[deck[0]] | CARDS[deck[1]]
        for street in range(4):
            if street:
                board |= CARDS[deck[street + 1]]
                deal.texture[street] = texture_of(board, CARDS[deck[street + 1]])
            for player in range(2):
                cards = deck[_BOARD + player * _EACH :]
                _set_buckets(deal.held[street, player], cards, board if street else 0)
        group_hands(deal, scratch(), scratch(), scratch())


@inline
def _shuffle(deck: Any, stream: Any) -> None:
    for card in range(DECK):
        stream += STEP
        place = scrambled(stream) % uint64(card + 1)
        deck[card] = deck[place]
        deck[place] = card


@inline
def _set_buckets(buckets: Any, cards: Any, board: int) -> None:
    hand = 0
    for high in range(_EACH):
        for low in range(high):
            first, second = cards[high], cards[low]
            hole = CARDS[first] | CARDS[second]
            buckets[hand] = bucket_of(hole, board) if board else hand_class(first, second)
            hand += 1
