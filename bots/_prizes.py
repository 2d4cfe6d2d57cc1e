"""What chips are worth when they are not money."""

import math

import numpy as np

from evaluator.solvers import icm_equity
from harness import ALL_IN, EMPTY, Spot


def utility(chips: float, caution: float) -> float:
    """The worth of a gain or a loss. Losing x weighs exp(caution * x) times winning x."""
    return -math.expm1(-caution * chips) / caution if caution else chips


def bubble_factor(spot: Spot) -> float:
    """By ICM, what losing an all-in costs over what winning it gains.

    The rival is the raiser, or else the largest stack. Until the final table, this table stands
    for the field, and plays for an even sample of its prizes.
    """
    stacks, prizes = np.zeros(spot.players), np.zeros(spot.players)
    player = own = rival = threat = 0
    for seat in range(spot.seats):
        status, chips = spot.status(seat), spot.starting_stacks[seat]
        if status == EMPTY:
            continue
        place = (2 * player + 1) * spot.players_left // (2 * spot.players)
        prizes[player] = spot.payouts[place] if place < len(spot.payouts) else 0.0
        stacks[player] = chips
        chips += spot.total_chips * (seat == spot.aggressor)
        if seat == spot.seat:
            own = player
        elif status >= ALL_IN and chips > threat:
            rival, threat = player, chips
        player += 1
    stake, now = min(stacks[own], stacks[rival]), icm_equity(stacks, prizes, own)
    stacks[own], stacks[rival] = stacks[own] + stake, stacks[rival] - stake
    gain = icm_equity(stacks, prizes, own) - now
    stacks[own], stacks[rival] = stacks[own] - 2 * stake, stacks[rival] + 2 * stake
    loss = now - icm_equity(stacks, prizes, own)
    return min(max(loss / gain, 1.0), 10.0) if gain > 1e-9 else 1.0
