"""The luck of the hole cards.

What a starting hand is worth depends on how it is played, so that is learned from the game's
earlier hands: how often each seat stays in with each tier of hand, and what a flop costs. Against
each opponent, a hand is then worth that stake times its edge in equity, if both stay.
"""

from typing import Annotated, Any

import numpy as np

from evaluator.cards import CLASS_COMBINATIONS, hand_class
from evaluator.intrinsics import count_bits
from evaluator.jit import inline, kernel
from evaluator.preflop import BOARDS, MATCHUPS, PREFLOP_EQUITY, WINS
from harness.masks import each, several
from harness.native.records import Floats
from harness.table import MAX_SEATS, PerSeat, Table
from tournaments.luck.terms import HOLE_CARDS, Luck, open_term

TIERS = 32
_FIRST_FIT = 16
_DOUBT = 0.2  # a tier starts as though it had been seen this often, playing like its neighbours


def _tiers() -> Any:
    """By equity, and narrower towards the top, where most of the money goes in."""
    order = np.argsort(-PREFLOP_EQUITY, kind="stable")
    better = np.cumsum(CLASS_COMBINATIONS[order]) - CLASS_COMBINATIONS[order]
    return (TIERS * (better / 1326) ** 0.65).astype(np.int64)[np.argsort(order)]


_TIER = _tiers()
_EDGE = ((WINS - WINS.T) / (MATCHUPS * BOARDS)).astype(np.float32)
_TIER_CHANCE = np.bincount(_TIER, CLASS_COMBINATIONS) / 1326
_TIER_EDGE = np.zeros((TIERS, TIERS))  # the chance of two tiers, times the first's mean edge
np.add.at(_TIER_EDGE, (_TIER[:, None], _TIER), MATCHUPS * _EDGE / MATCHUPS.sum())

# Heads-up, each seat has a row for each place of the button. Otherwise it has one.
ByTier = Annotated[Floats, MAX_SEATS, TIERS]


class Habits:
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
def forget(habits: Habits, seats: int) -> None:
    habits.next_fit, habits.flops, habits.staked = _FIRST_FIT, 0, 0.0
    habits.pot_squares = habits.pot_cubes = 0.0
    for row in range(max(seats, 4)):
        for tier in range(TIERS):
            habits.seen[row, tier] = habits.stayed[row, tier] = 0.0


@inline
def big_pot(habits: Habits) -> float:
    """The size of the pots that make most of the variance, so far."""
    return habits.pot_cubes / habits.pot_squares if habits.pot_squares else 0.0


@inline
def _first_row(table: Table) -> int:
    return 2 * table.button if table.seats == 2 else 0


@inline
def add_hole_term(table: Table, luck: Luck, habits: Habits) -> None:
    for seat in range(table.seats):
        habits.hand_class[seat] = hand_class(table.hole[seat, 0], table.hole[seat, 1])
    if habits.next_fit == _FIRST_FIT or not habits.flops:
        return
    open_term(table, luck, HOLE_CARDS)
    stake, steal = habits.staked / habits.flops, table.min_bet / (table.seats - 1)
    for seat in range(table.seats):
        row, held = _first_row(table) + seat, habits.hand_class[seat]
        stays = habits.stays[row, _TIER[held]]
        for other in range(seat + 1, table.seats):
            other_row, other_held = row + other - seat, habits.hand_class[other]
            other_stays = habits.stays[other_row, _TIER[other_held]]
            edge = stays * other_stays * _EDGE[held, other_held] - habits.mean_edge[row, other_row]
            keener = stays - habits.mean_stays[row] - other_stays + habits.mean_stays[other_row]
            value = stake * edge + steal * keener
            luck.terms[HOLE_CARDS, seat] += value
            luck.terms[HOLE_CARDS, other] -= value


@inline
def learn(table: Table, habits: Habits, flop_live: int, flop_pot: int) -> None:
    """Note the hand just valued, given who was left after the first round, and the pot then."""
    walked = table.live if table.action_count < table.seats and not table.board_size else 0
    for seat in each(table.dealt & ~walked):
        row, tier = _first_row(table) + seat, _TIER[habits.hand_class[seat]]
        habits.seen[row, tier] += 1
        habits.stayed[row, tier] += flop_live >> seat & 1
    if several(flop_live):
        habits.flops += 1
        habits.staked += flop_pot / (count_bits(flop_live) * (count_bits(flop_live) - 1))
    if table.pot > flop_pot:
        habits.pot_squares += float(table.pot) ** 2
        habits.pot_cubes += float(table.pot) ** 3
    if table.hand_number == habits.next_fit:
        habits.next_fit += habits.next_fit // 2
        _fit(habits, table.seats)


@inline
def _fit_row(habits: Habits, row: int) -> None:
    """Unseen tiers follow the next weaker one, and the next stronger, in equal parts."""
    stays, seen, stayed = habits.stays[row], habits.seen[row], habits.stayed[row]
    chance, mean = 0.0, 0.0
    for tier in range(TIERS - 1, -1, -1):
        stays[tier] = chance = (stayed[tier] + _DOUBT * chance) / (seen[tier] + _DOUBT)
    chance = 1.0
    for tier in range(TIERS):
        chance = (stayed[tier] + _DOUBT * chance) / (seen[tier] + _DOUBT)
        stays[tier] = (stays[tier] + chance) / 2
        mean += _TIER_CHANCE[tier] * stays[tier]
    habits.mean_stays[row] = mean


@kernel
def _fit(habits: Habits, seats: int) -> None:
    for row in range(4 if seats == 2 else seats):
        _fit_row(habits, row)
        earliest = row & ~1 if seats == 2 else 0
        for tier in range(TIERS):
            habits.edges[tier] = 0.0
        for own in range(TIERS * (earliest < row)):
            stays = habits.stays[row, own]
            for tier in range(TIERS):
                habits.edges[tier] -= stays * _TIER_EDGE[own, tier]
        for other in range(earliest, row):
            mean = 0.0
            for tier in range(TIERS):
                mean += habits.stays[other, tier] * habits.edges[tier]
            habits.mean_edge[other, row] = mean
