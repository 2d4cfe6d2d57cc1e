"""The working record of the adjustment, and the kinds of term."""

from typing import Annotated, Any

import numpy as np
from numpy import uint64

from evaluator.jit.kernels import inline
from evaluator.jit.masks import each, only
from evaluator.jit.records import Bits64, Floats
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import NO_CARDS, with_card
from evaluator.rules.hand import MAX_SEATS, Hand, PerSeat
from evaluator.showdowns import LANES

TERMS = 7
HOLE_CARDS, EQUITY, COOLERS, LEADS, STAYING, CALLED, UNCALLED = range(TERMS)
CHIPS = TERMS  # one more row: the result, with any all-in paid by equity
MIXES = only(STAYING) | only(CALLED) | only(UNCALLED)

Shares = Annotated[Floats, MAX_SEATS]
Lanes = Annotated[Any, np.uint32]


class Luck:
    counts_cards: int
    counts_mixes: int
    runouts: int  # boards to sample for an all-in that is slow to count

    key: Bits64  # this game's seed for sampling, which has nothing to do with the deal's
    stream: Bits64

    holes: PerSeat  # sets of cards, as in `evaluator.ranking`
    dealt_cards: int  # all of them, since a folded card cannot come

    terms: Annotated[Floats, CHIPS + 1, MAX_SEATS]  # this hand's, by seat
    kinds: int  # the mask of the terms that are set

    shares: Shares  # scratch
    equity: Shares
    orders: Annotated[Lanes, MAX_SEATS, LANES]  # scratch too, with a lane for each board
    grades: Annotated[Lanes, MAX_SEATS, LANES]
    best: Annotated[Lanes, LANES]
    winners: Annotated[Lanes, LANES]


@inline
def open_term(hand: Hand, luck: Luck, kind: int) -> None:
    """Call this before adding to a term."""
    if not luck.kinds & only(kind):
        luck.kinds |= only(kind)
        for seat in range(hand.seats):
            luck.terms[kind, seat] = 0.0


@inline
def read_hole_cards(hand: Hand, luck: Luck) -> None:
    luck.dealt_cards = NO_CARDS
    for seat in each(hand.dealt):
        luck.holes[seat] = with_card(with_card(NO_CARDS, hand.hole[seat, 0]), hand.hole[seat, 1])
        luck.dealt_cards |= luck.holes[seat]


@inline
def start_sampling(hand: Hand, luck: Luck, purpose: int) -> None:
    """Each rotation and group draws alike for a purpose under 16, so their noise cancels too."""
    luck.stream = scrambled(luck.key + uint64(16 * hand.hand_number + purpose) * STEP)
