"""The luck of the hole cards.

What a starting hand is worth depends on how it is played, so that is learned from the game's
earlier hands: how often each seat stays in with each tier of hand, and what a flop costs. Against
each opponent, a hand is then worth that stake times its edge in equity, if both stay.
"""

from typing import Annotated, Any

import numpy as np

from evaluator.cards import CLASS_COMBINATIONS, hand_class
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.linked import linked
from evaluator.jit.masks import each, several
from evaluator.jit.records import Floats
from evaluator.preflop import BOARDS, MATCHUPS, PREFLOP_EQUITY, WINS, prefetch_matchup
from evaluator.rules.hand import MAX_SEATS, Hand, PerSeat
from tournaments.contests.luck.terms import HOLE_CARDS, Luck, open_term

TIERS = 32
_FIRST_FIT = 16
_PRIOR = 0.2  # the weight of the guess that a tier is played like the next one


def _tiers() -> Any:
    """By equity, and narrower towards the top, where most of the money goes in."""
    order = np.argsort(-PREFLOP_EQUITY, kind="stable")
    better = np.cumsum(CLASS_COMBINATIONS[order]) - CLASS_COMBINATIONS[order]
    return (TIERS * (better / 1326) ** 0.65).astype(np.int64)[np.argsort(order)]


_TIER = _tiers()
_EDGE = linked("edges", ((WINS - WINS.T) / (MATCHUPS * BOARDS)).astype(np.float32, order="C"))
_TIER_CHANCE = np.bincount(_TIER, CLASS_COMBINATIONS) / 1326
_TIER_EDGE = np.zeros((TIERS, TIERS))  # the chance of two tiers, times the first's mean edge
np.add.at(_TIER_EDGE, (_TIER[:, None], _TIER), MATCHUPS * _EDGE / MATCHUPS.sum())

# Heads-up, each seat has a row for each place of the button. Otherwise it has one.
ByTier = Annotated[Floats, MAX_SEATS, TIERS]


class PreflopModel:
    seen: ByTier
    stayed: ByTier
    flops: int
    staked: float
    pot_squares: float  # of the hands with betting after the flop
    pot_cubes: float
    next_fit: int

    stays: ByTier
    mean_stays: Annotated[Floats, MAX_SEATS]
    mean_edge: Annotated[Floats, MAX_SEATS, MAX_SEATS]  # of one row over a later one
    edges: Annotated[Floats, TIERS]

    hand_class: PerSeat


@inline
def forget(model: PreflopModel, seats: int) -> None:
    model.next_fit, model.flops, model.staked = _FIRST_FIT, 0, 0.0
    model.pot_squares = model.pot_cubes = 0.0
    for row in range(max(seats, 4)):
        for tier in range(TIERS):
            model.seen[row, tier] = model.stayed[row, tier] = 0.0


@inline
def big_pot(model: PreflopModel) -> float:
    """The size of the pots that make most of the variance, so far."""
    return model.pot_cubes / model.pot_squares if model.pot_squares else 0.0


@inline
def _first_row(hand: Hand) -> int:
    return 2 * hand.button if hand.seats == 2 else 0


@inline
def read_classes(hand: Hand, model: PreflopModel) -> None:
    """Call this first in each hand. It also starts fetching what they will look up."""
    for seat in each(hand.dealt):
        model.hand_class[seat] = hand_class(hand.hole[seat, 0], hand.hole[seat, 1])
    if hand.seats == 2 and hand.board_size:
        prefetch_matchup(model.hand_class[0], model.hand_class[1])


@inline
def add_hole_term(hand: Hand, luck: Luck, model: PreflopModel) -> None:
    if model.next_fit == _FIRST_FIT or not model.flops:
        return
    open_term(hand, luck, HOLE_CARDS)
    players = count_bits(hand.dealt)
    stake, steal = model.staked / model.flops, hand.min_bet / (players - 1)
    for seat in each(hand.dealt):
        row, held = _first_row(hand) + seat, model.hand_class[seat]
        stays = model.stays[row, _TIER[held]]
        for other in each(hand.dealt & -(2 << seat)):  # those after it
            other_row, other_held = row + other - seat, model.hand_class[other]
            other_stays = model.stays[other_row, _TIER[other_held]]
            edge = stays * other_stays * _EDGE[held, other_held] - model.mean_edge[row, other_row]
            keener = stays - model.mean_stays[row] - other_stays + model.mean_stays[other_row]
            value = stake * edge + steal * keener
            luck.terms[HOLE_CARDS, seat] += value
            luck.terms[HOLE_CARDS, other] -= value


@inline
def learn(hand: Hand, model: PreflopModel, flop_live: int, flop_pot: int) -> None:
    """Note the hand just valued, given who was left after the first round, and the pot then."""
    walked = hand.live if hand.action_count < count_bits(hand.dealt) and not hand.board_size else 0
    for seat in each(hand.dealt & ~walked):
        row, tier = _first_row(hand) + seat, _TIER[model.hand_class[seat]]
        model.seen[row, tier] += 1
        model.stayed[row, tier] += flop_live >> seat & 1
    if several(flop_live):
        model.flops += 1
        model.staked += flop_pot / (count_bits(flop_live) * (count_bits(flop_live) - 1))
    if hand.pot > flop_pot:
        pot = float(hand.pot)
        model.pot_squares += pot * pot
        model.pot_cubes += pot * pot * pot
    if hand.hand_number == model.next_fit:
        model.next_fit += model.next_fit // 2
        _fit(model, hand.seats)


@inline
def _fit_row(model: PreflopModel, row: int) -> None:
    """Unseen tiers follow the next weaker one, and the next stronger, in equal parts."""
    stays, seen, stayed = model.stays[row], model.seen[row], model.stayed[row]
    chance, mean = 0.0, 0.0
    for tier in range(TIERS - 1, -1, -1):
        stays[tier] = chance = (stayed[tier] + _PRIOR * chance) / (seen[tier] + _PRIOR)
    chance = 1.0
    for tier in range(TIERS):
        chance = (stayed[tier] + _PRIOR * chance) / (seen[tier] + _PRIOR)
        stays[tier] = (stays[tier] + chance) / 2
        mean += _TIER_CHANCE[tier] * stays[tier]
    model.mean_stays[row] = mean


@kernel
def _fit(model: PreflopModel, seats: int) -> None:
    for row in range(4 if seats == 2 else seats):
        _fit_row(model, row)
        earliest = row & ~1 if seats == 2 else 0
        for tier in range(TIERS):
            model.edges[tier] = 0.0
        for own in range(TIERS * (earliest < row)):
            stays = model.stays[row, own]
            for tier in range(TIERS):
                model.edges[tier] -= stays * _TIER_EDGE[own, tier]
        for other in range(earliest, row):
            mean = 0.0
            for tier in range(TIERS):
                mean += model.stays[other, tier] * model.edges[tier]
            model.mean_edge[other, row] = mean
