"""Scoring a cash game with the luck taken out.

The cash loop calls `start_rotation`, and then `score_hand` after every hand. A *deal* is
one hand's cards, played once or in duplicate once in each rotation. It is scored when its
last rotation has been played, so that luck which has cancelled is not taken out again.
Carried stacks soon make the rotations differ, so there each is scored alone.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, only, several
from evaluator.jit.records import new_records
from evaluator.rules.chance import derive_key
from evaluator.rules.hand import Hand
from harness.engine.games import Rotation
from harness.engine.table import Table
from tournaments.contests.luck import all_ins, holes
from tournaments.contests.luck.boards import add_later_terms
from tournaments.contests.luck.terms import (
    CHIPS,
    MIXES,
    Luck,
    Weights,
    learn_from,
    read_hole_cards,
    reset,
    without,
)

AIVAT = "aivat"  # for hands against blueprint; any others are scored as by "full"
METHODS = ("all-ins", "cards", "full", AIVAT)  # each takes out more than the one before it

_SAMPLING = -1  # a purpose that no other key of a game has
_PRECISION_BITS = 28
_COARSEST_STEP = 2.0**-10  # of a chip: deep stacks may play small pots


class Workspace:
    luck: Luck
    model: holes.PreflopModel
    weights: Weights
    mix_weights: Weights  # in duplicate, for the mixes of the current rotation alone
    past: Hand


class Scorer(NamedTuple):
    work: Any  # an array of one Workspace
    deals: Any  # [deal, term, place]: the sums over the rotations so far
    kinds: Any  # [deal]: the mask of the terms that are set there


def new_scorer(method: str, runouts: int | None, rotation: Rotation, deals: int) -> Scorer:
    """With no `runouts`, every board counts."""
    work = new_records(Workspace, 1)
    luck, kept = work[0].luck, deals if rotation.count > 1 else 1
    luck.counts_cards, luck.counts_mixes = method != "all-ins", method in ("full", AIVAT)
    luck.runouts = runouts or 0
    return Scorer(work, np.empty((kept, CHIPS + 1, rotation.seats)), np.zeros(kept, np.int64))


@functools.cache
def share_cache() -> Any:
    """For exact shares before the flop, at three seats or more."""
    return new_records(all_ins.CachedShares, all_ins.CACHE_SLOTS)


def rounded(adjusted: NDArray[np.float64], stack: int) -> NDArray[np.float64]:
    """To a few billionths of a stack, so that rotations which cancel come to exactly 0."""
    step = min(math.ldexp(1.0, stack.bit_length() - _PRECISION_BITS), _COARSEST_STEP)
    return np.rint(adjusted / step) * step + 0.0


@inline
def start_rotation(scorer: Scorer, table: Table, rotation: Rotation) -> None:
    work = scorer.work[0]
    if rotation.carries or not rotation.number:
        work.luck.key = derive_key(table.seed[0], table.seed[1], table.game, _SAMPLING)
        reset(work.weights)
    holes.forget(work.model, rotation.seats)
    reset(work.mix_weights)


@inline
def score_hand(scorer: Scorer, cache: Any, table: Table, rotation: Rotation, scores: Any) -> None:
    """Add the hand that has just ended to its deal, and a finished deal to each place's score."""
    work, duplicate = scorer.work[0], rotation.count > 1 and not rotation.carries
    _find_terms(table, work, cache)
    if duplicate and work.luck.kinds & MIXES:
        _take_off_mixes(work.luck, work.mix_weights, rotation.seats)
    number = table.hand.hand_number - 1 if duplicate else 0
    deal = scorer.deals[number]
    earlier = scorer.kinds[number] if duplicate and rotation.number else 0
    scorer.kinds[number] = _add_to_deal(work.luck, rotation, deal, earlier)
    if not duplicate or rotation.number == rotation.count - 1:
        terms = scorer.kinds[number] & ~only(CHIPS)
        for place in range(rotation.seats):
            scores[place] += without(work.weights, deal, terms, place)
        learn_from(work.weights, deal, terms, rotation.seats)


@inline
def _find_terms(table: Table, work: Workspace, cache: Any) -> None:
    hand, luck, model = table.hand, work.luck, work.model
    holes.read_classes(hand, model)
    luck.kinds = 0
    for seat in range(hand.seats):
        luck.terms[CHIPS, seat] = hand.stack[seat] - hand.starting_stack[seat]
    street = all_ins.last_street_played(hand)
    has_later_terms = luck.counts_cards and (street or (luck.counts_mixes and table.declared_count))
    if has_later_terms or several(hand.live):
        read_hole_cards(hand, luck)
        all_ins.pay_by_equity(hand, luck, street, cache)
    if luck.counts_cards:
        flop_live, flop_pot = hand.live, hand.pot
        if has_later_terms:
            flop_live, flop_pot = add_later_terms(table, work.past, luck, holes.big_pot(model))
        holes.add_hole_term(hand, luck, model)
        holes.learn(hand, model, flop_live, flop_pot)


@kernel
def _take_off_mixes(luck: Luck, weights: Weights, seats: int) -> None:
    """Mixes are weighted within one rotation. Rotations share their seeds, so weights from another
    could depend on this hand's draws, which would bias the score."""
    for seat in range(seats):
        luck.shares[seat] = without(weights, luck.terms, MIXES, seat)
    learn_from(weights, luck.terms, luck.kinds, seats)
    for seat in range(seats):
        luck.terms[CHIPS, seat] = luck.shares[seat]
    luck.kinds &= ~MIXES


@inline
def _add_to_deal(luck: Luck, rotation: Rotation, deal: Any, kinds: int) -> int:
    """`kinds` is the mask of the deal's terms that are set. Returns that mask as it now is."""
    for kind in each(luck.kinds | only(CHIPS)):
        for seat in range(rotation.seats):
            value, place = luck.terms[kind, seat], rotation.place[seat]
            deal[kind, place] = value + deal[kind, place] if kinds & only(kind) else value
    return kinds | luck.kinds | only(CHIPS)
