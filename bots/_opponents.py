"""Reading opponents: how often each does what, and so which hands it is likely to hold.

A range is 169 weights, best hands first. Before the flop those are the classes. After it they
are slices of all hands, of the same sizes, in the order of their strength on the board.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evaluator import CLASS_EQUITY, TOP_SHARE
from harness import CALL, FLOP, FOLD, PREFLOP, RAISE, HandResult, Spot

Floats: TypeAlias = NDArray[np.float64]

_BEST_FIRST = np.argsort(TOP_SHARE)
ANY_HAND = np.diff(TOP_SHARE[_BEST_FIRST], prepend=0)
_DEPTH = TOP_SHARE[_BEST_FIRST] - ANY_HAND / 2  # the share of hands that are better than each slice
_OUTDRAWN = 0.03 + 0.09 * np.sqrt(_DEPTH)  # how often one card lets a worse hand pass each slice
_CLASS_EQUITY = np.ascontiguousarray(CLASS_EQUITY[:, _BEST_FIRST])

# A hand against a range has four rows: each slice's weight and the hand's equity against it, and
# the running totals over the better slices of their weight, and of weight times equity.
WEIGHT, EQUITY, ABOVE, WON = range(4)
RANGE_SHAPE = (4, 169)
# The same totals for each class against any hand, and the slice of each of the 1,326 combos.
_ABOVE = np.cumsum(ANY_HAND) - ANY_HAND
_WON = np.cumsum(ANY_HAND * _CLASS_EQUITY, axis=1) - ANY_HAND * _CLASS_EQUITY
_SLICE_OF = np.searchsorted(_ABOVE, (np.arange(1327) + 0.5) / 1326) - 1

# Situations. Before the flop: MANY is with over three in the hand, SHORT under 14 big blinds.
OPEN, RAISED, OPEN_MANY, RAISED_MANY, OPEN_SHORT, RAISED_SHORT, OPTION, RERAISED = range(8)
# After it: a BARREL is a bet in a pot that was bet on an earlier street too.
FIRST, CHECKED_TO, IN_THE_LEAD, FLOP_BET, LATER_BET, BARREL, BET_RAISED = range(8, 15)
# A player's counts have a row for each, and three more: all that it did, what a stranger would
# have done, and its bets that were shown (good hands, then bluffs).
OVERALL, EXPECTED, SHOWN = range(15, 18)
COUNTS_SHAPE = (18, 5)

# What a stranger is taken to do in each, and under how much pressure.
SHOVES, RAISES, CALLS, FOLDS, PRESSURE = range(5)
USUAL = np.array(
    [
        (0.03, 0.45, 0.15, 0.37, 1.0),  # OPEN
        (0.03, 0.09, 0.40, 0.48, 0.9),  # RAISED
        (0.02, 0.16, 0.07, 0.75, 1.0),  # OPEN_MANY
        (0.01, 0.04, 0.13, 0.82, 1.1),  # RAISED_MANY
        (0.40, 0.15, 0.10, 0.35, 1.0),  # OPEN_SHORT
        (0.10, 0.10, 0.20, 0.60, 1.6),  # RAISED_SHORT
        (0.04, 0.30, 0.66, 0.00, 1.0),  # OPTION
        (0.05, 0.10, 0.45, 0.40, 0.9),  # RERAISED
        (0.01, 0.25, 0.74, 0.00, 1.0),  # FIRST
        (0.01, 0.35, 0.64, 0.00, 1.0),  # CHECKED_TO
        (0.01, 0.52, 0.47, 0.00, 1.0),  # IN_THE_LEAD
        (0.01, 0.11, 0.46, 0.42, 0.85),  # FLOP_BET
        (0.01, 0.08, 0.43, 0.48, 0.85),  # LATER_BET
        (0.01, 0.12, 0.57, 0.30, 0.85),  # BARREL
        (0.01, 0.18, 0.56, 0.25, 0.85),  # BET_RAISED
    ]
)


class SeenMove(NamedTuple):
    seat: int
    street: int
    situation: int
    choice: int  # SHOVES, RAISES, CALLS or FOLDS; a check is a call
    pressure: float


class Habit(NamedTuple):
    """How often a player has shoved, at least raised and at least called, out of `seen` times."""

    shoves: float
    raises: float
    stays: float
    seen: float
    pressure: float  # the mean


def before_flop(raises: int, owed: int, players: int, short: bool) -> int:
    if raises > 1 or not owed:
        return RERAISED if owed else OPTION
    return raises + (OPEN_MANY if players > 3 else OPEN_SHORT if short else OPEN)


def after_flop(street: int, raises: int, first: bool, leads: bool, barrel: bool) -> int:
    if raises == 0:
        return IN_THE_LEAD if leads else FIRST if first else CHECKED_TO
    if raises > 1:
        return BET_RAISED
    return FLOP_BET if street == FLOP else BARREL if barrel else LATER_BET


def facing(spot: Spot, seat: int, raises: int, owed: int, barrel: bool) -> int:
    """The situation that an opponent will be in once the bot has acted."""
    if spot.street == PREFLOP:
        return before_flop(raises, owed, spot.opponents + 1, is_short(spot, seat))
    return after_flop(spot.street, raises, False, seat == spot.aggressor, barrel)


def pressure(raises: int, owed: int, pot: int) -> float:
    """How hard a bet is to call. Under twice the pressure, a range is cut down twice over."""
    return float((owed / max(pot - owed, 1)) ** 0.4) if raises and owed else 1.0


def is_short(hand: Spot | HandResult, seat: int) -> bool:
    return min(hand.starting_stacks[seat], hand.starting_stack) < 14 * hand.big_blind


def moves(hand: Spot | HandResult, bets: NDArray[np.int64]) -> list[SeenMove]:
    """The hand's actions, each with the situation that it was taken in. It overwrites `bets`."""
    bets[:] = 0
    high = bets[hand.big_blind_seat] = hand.big_blind if hand.has_blinds else 0
    pot = high + hand.ante * (1 if hand.big_blind_ante else hand.players)
    if hand.small_blind_seat >= 0:
        bets[hand.small_blind_seat] = hand.small_blind
        pot += hand.small_blind
    street, raises, players, leader, barrel = PREFLOP, 0, hand.players, -1, False
    turns, price, force = hand.actions, (0, 0, 0), 1.0
    found = [SeenMove(0, 0, 0, 0, 0.0)] * len(turns)  # a list that grows is slow when compiled
    for place, turn in enumerate(turns):
        first = turn.street != street
        if first:
            barrel |= street != PREFLOP and raises > 0
            street, raises, high = turn.street, 0, 0
            bets[:] = 0
        owed = turn.amount if turn.kind == CALL else high - bets[turn.seat]
        if street == PREFLOP:
            where = before_flop(raises, owed, players, is_short(hand, turn.seat))
        else:
            where = after_flop(street, raises, first, turn.seat == leader, barrel)
        choice = FOLDS if turn.kind == FOLD else CALLS
        if turn.kind == RAISE:
            choice = SHOVES if turn.amount - high > 2.5 * (pot + owed) else RAISES
        if price != (raises, owed, pot):  # a fold leaves the next player the same price
            price, force = (raises, owed, pot), pressure(raises, owed, pot)
        found[place] = SeenMove(turn.seat, street, where, choice, force)
        put_in = turn.amount
        if turn.kind == RAISE:
            put_in, raises, high = turn.amount - bets[turn.seat], raises + 1, turn.amount
            leader = turn.seat
        bets[turn.seat] += put_in
        pot += put_in
        players -= turn.kind == FOLD
    return found


def count(counts: Floats, move: SeenMove) -> None:
    """Add a move to a player's counts."""
    counts[move.situation, move.choice] += 1
    counts[move.situation, PRESSURE] += move.pressure
    usual = USUAL[move.situation]
    stays = 1 - usual[FOLDS]
    if move.pressure != usual[PRESSURE]:  # it often is the same, and a power is slow
        stays **= move.pressure / usual[PRESSURE]
    counts[OVERALL, move.choice] += 1
    counts[EXPECTED, FOLDS] += 1 - stays
    for choice in range(FOLDS):
        counts[EXPECTED, choice] += usual[choice] * stays / (1 - usual[FOLDS])


def habit(counts: Floats, where: int, doubt: float) -> Habit:
    """What was counted in a situation, blended with `doubt` decisions of a guess.

    The guess is a stranger's habits, bent the way that this player's are overall.
    """
    usual, did, expected = USUAL[where], counts[OVERALL], counts[EXPECTED]
    shoves = usual[SHOVES] * (did[SHOVES] + 1) / (expected[SHOVES] + 1)
    raises = usual[RAISES] * (did[RAISES] + 1) / (expected[RAISES] + 1)
    calls = usual[CALLS] * (did[CALLS] + 1) / (expected[CALLS] + 1)
    folds = usual[FOLDS] * (did[FOLDS] + 1) / (expected[FOLDS] + 1)
    scale = doubt / (shoves + raises + calls + folds)
    shoves = counts[where, SHOVES] + scale * shoves
    raises = counts[where, RAISES] + scale * raises + shoves
    stays = counts[where, CALLS] + scale * calls + raises
    seen = counts[where, FOLDS] + scale * folds + stays
    usual_force = (counts[where, PRESSURE] + doubt * USUAL[where, PRESSURE]) / seen
    return Habit(shoves, raises, stays, seen, usual_force)


def responses(habit: Habit, force: float) -> tuple[float, float, float]:
    """The chances that a player shoves, at least raises, and at least calls, under `force`."""
    shoves, raises, stays, seen, usual_force = habit
    now = (stays / seen) ** (force / usual_force)
    return now * shoves / stays, now * raises / stays, now


def noise(counts: Floats, street: int, usual: float) -> float:
    """How often a player's action has nothing to do with its cards.

    Half of all hands are below average, so the bluffs shown are half of the bets made at random.
    """
    good, bluffs = counts[SHOWN, 0], counts[SHOWN, 1]
    share = min((2 * bluffs + 4 * usual) / (good + bluffs + 4), 1.0)
    return float(share * (0.4 if street == PREFLOP else 1.0))


def narrow(hands: Floats, start: float, end: float, noise: float) -> None:
    """Keep the part of a range between two shares of it, counted from its best hands.

    With chance `noise` the action had nothing to do with the cards.
    """
    above, scale, place = 0.0, (1 - noise) / max(end - start, 1e-9), 0
    while place < 169 and above < end:
        weight = hands[place]
        inside = max(min(above + weight, end) - max(above, start), 0.0)
        hands[place] = noise * weight + scale * inside
        above, place = above + weight, place + 1
    worse = hands[place:]
    for place in range(len(worse)):
        worse[place] *= noise


def blur(hands: Floats, street: int, later: int) -> None:
    """New cards on the board reorder the hands, and so undo part of what was known."""
    if street == later:
        return
    kept = 1.0
    for each in range(street, later):
        kept *= 0.35 if each == PREFLOP else 0.75
    for place in range(169):
        hands[place] = kept * hands[place] + (1 - kept) * ANY_HAND[place]


def add_up(against: Floats) -> float:
    """Fill in the running totals. Returns the equity against the whole range."""
    above = won = 0.0
    for place in range(169):
        against[ABOVE, place], against[WON, place] = above, won
        weight = against[WEIGHT, place]
        above, won = above + weight, won + weight * against[EQUITY, place]
    return won


def equity_against(against: Floats, share: float, quick: bool) -> float:
    """Against the best `share` of a range that is added up. `quick` changes only the rounding."""
    left = share = max(share, 1e-9)
    place = 0
    if quick:
        for worse in range(1, 169):
            place += against[ABOVE, worse] < share
        left -= against[ABOVE, place]
    else:
        while place < 168 and against[WEIGHT, place] < left:
            left, place = left - against[WEIGHT, place], place + 1
    part = min(left, against[WEIGHT, place])
    return float((against[WON, place] + part * against[EQUITY, place]) / share)


def against_any_hand(hand_class: int, share: float) -> float:
    """The quick `equity_against` a player who has not acted before the flop."""
    share = max(share, 1e-9)
    place = _SLICE_OF[int(share * 1326)]
    part = (share - _ABOVE[place]) * _CLASS_EQUITY[hand_class, place]
    return float((_WON[hand_class, place] + part) / share)


def slice_equities(
    equities: Floats, hand_class: int, street: int, beaten: float, outs: int
) -> None:
    """Set a hand's equity against each slice: exact before the flop, and a rule of thumb after."""
    to_come = 3 - street
    if street == PREFLOP:
        for place in range(169):
            equities[place] = _CLASS_EQUITY[hand_class, place]
        return
    in_front = 1 - to_come * (0.05 + 0.16 * beaten)
    for place in range(169):
        behind = to_come * (_OUTDRAWN[place] + 0.017 * outs)
        leading = min(max((_DEPTH[place] - beaten) / ANY_HAND[place] + 0.5, 0.0), 1.0)
        equities[place] = behind + leading * max(in_front - behind, 0.0)
