"""The equity that a call needs when chips are worth what ICM says."""

from typing import Any

from numpy import float64

from evaluator.arrays import Floats
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, next_seat, only
from evaluator.prizes import showdown_worth, table_prizes

# A share of the prize pool so small that it is only rounding.
_NOTHING = 1e-12


@inline
def last_to_act(spot: Any) -> int:
    """The seat that closes the order of action before the flop."""
    return int(spot.big_blind_seat if spot.has_blinds else spot.button)


@inline
def needed_under_icm(spot: Any) -> float:
    """`Spot.icm_odds` where prizes matter. It goes by order of action, and not by seat."""
    players, seat = spot.players, last_to_act(spot)
    stacks, most, paid, prizes = scratch().view(float64)[: 4 * players].reshape(4, players)
    starting, behind, put_in, bets = spot.starting_stacks, spot.stacks, spot.paid, spot.bets
    own = rivals = 0
    for place in range(players):
        seat = next_seat(spot._dealt, seat)
        stacks[place], paid[place] = starting[seat], put_in[seat]
        most[place] = behind[seat] + put_in[seat]
        if seat == spot.seat:
            own = place
        elif holds(spot._live, seat) and (bets[seat] == spot.high_bet or not behind[seat]):
            rivals |= only(place)
    table_prizes(spot.payouts, max(spot.players_left, players), prizes)
    needed = _break_even(stacks, most, paid, prizes, own, rivals, spot.to_call)
    return float(spot.pot_odds if needed < 0 else needed)


@kernel
def _break_even(
    stacks: Floats, most: Floats, paid: Floats, prizes: Floats, own: int, rivals: int, to_call: int
) -> float:
    """Or -1 if winning is worth no more than losing. Each rival in turn has the best of theirs."""
    ranks, worth = scratch().view(float64), scratch().view(float64)
    before, folding, losing, winning = paid[own], 0.0, 0.0, 0.0
    for best in each(rivals):
        for place in range(len(stacks)):
            ranks[place] = 3.0 if place == best else 2.0 * holds(rivals, place)
        paid[own] = before
        showdown_worth(stacks, most, paid, ranks, prizes, worth)
        folding += worth[own]
        paid[own], ranks[own] = before + to_call, 1.0
        showdown_worth(stacks, most, paid, ranks, prizes, worth)
        losing += worth[own]
        ranks[own] = 4.0
        showdown_worth(stacks, most, paid, ranks, prizes, worth)
        winning += worth[own]
    if winning - losing < _NOTHING:
        return -1.0
    return min(max((folding - losing) / (winning - losing), 0.0), 1.0)
