"""The kinds of term, the working record that holds a hand's, and the weight that each gets."""

from typing import Annotated, Any

import numpy as np
from numpy import uint64

from evaluator.jit.kernels import inline, kernel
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

# The weights at the start of a game, and how far from those the best ones are expected to lie.
_GUESS = np.array([1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0])
_SPREAD = np.array([0.7, 0.3, 0.5, 0.6, 0.5, 0.5, 0.7])
_FIRST_FIT, _SWEEPS = 8, 4

ByTerm = Annotated[Floats, TERMS]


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


class Weights:
    """How much of each term to take off a result: least squares over the game's earlier deals.

    In duplicate, a deal is its rotations together, so that a term is not used to remove luck which
    has already cancelled. All places share the weights, and so results still add up to 0.
    """

    weight: ByTerm
    deals: int
    next_fit: int
    kinds: int  # the mask of the terms met in this game

    # Sums of a term times another, times the chips, and times what was left of them, squared.
    products: Annotated[Floats, TERMS, TERMS]
    with_chips: ByTerm
    noise: ByTerm


@inline
def reset(weights: Weights) -> None:
    weights.deals, weights.next_fit, weights.kinds = 0, _FIRST_FIT, 0
    for kind in range(TERMS):
        weights.weight[kind] = _GUESS[kind]
        weights.with_chips[kind] = weights.noise[kind] = 0.0
        for other in range(TERMS):
            weights.products[kind, other] = 0.0


@inline
def without(weights: Weights, deal: Any, kinds: int, place: int) -> float:
    """A place's chips in a deal, [rows, places], less these terms."""
    left: float = deal[CHIPS, place]
    for kind in each(kinds):
        left -= weights.weight[kind] * deal[kind, place]
    return left


@inline
def learn_from(weights: Weights, deal: Any, kinds: int, places: int) -> None:
    """Only a deal that has been scored may be learned from."""
    for place in range(places if places > 2 else 1):  # heads-up, one place tells all
        left = without(weights, deal, kinds, place)
        for kind in each(kinds):
            term = deal[kind, place]
            weights.with_chips[kind] += term * deal[CHIPS, place]
            weights.noise[kind] += (term * left) * (term * left)
            for other in each(kinds):
                weights.products[kind, other] += term * deal[other, place]
    weights.kinds |= kinds
    weights.deals += 1
    if weights.deals == weights.next_fit:
        weights.next_fit += weights.next_fit // 4
        _fit(weights)


@kernel
def _fit(weights: Weights) -> None:
    """Ridge regression by Gauss-Seidel sweeps. The noisier a term, the more its guess counts."""
    for _ in range(_SWEEPS):
        for kind in each(weights.kinds):
            squares = weights.products[kind, kind]
            if squares > 0:
                doubt = weights.noise[kind] / squares / (_SPREAD[kind] * _SPREAD[kind])
                unexplained = weights.with_chips[kind] + doubt * _GUESS[kind]
                for other in each(weights.kinds & ~(1 << kind)):
                    unexplained -= weights.products[kind, other] * weights.weight[other]
                weights.weight[kind] = unexplained / (squares + doubt)
