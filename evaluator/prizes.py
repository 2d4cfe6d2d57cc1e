"""What a hand's ending is worth in prizes, by the independent chip model (ICM).

Bots' decisions rest on these figures, so the arithmetic is plain and its order is fixed.
"""

from collections.abc import Sequence

import numpy as np
from numpy import float64
from numpy.typing import NDArray

from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel

Floats = NDArray[np.float64]


@inline
def table_prizes(payouts: Sequence[float], players_left: int, prizes: Floats) -> None:
    """Fill `prizes`, which has a place for each player at a table, from a tournament's `payouts`.

    At a final table they are its own. Before that the table stands for the field: its last place
    gets what the next player out gets, and the others the means of equal runs of the places above.
    """
    runs, above = len(prizes) - 1, players_left - 1
    if not 0 < runs <= above:
        raise ValueError("table_prizes needs 2 or more places, and at least as many players left")
    prizes[runs] = payouts[above] if above < len(payouts) else 0.0
    for run in range(runs):
        # In steps of 1 / runs of a place, so that a place may be split between two runs.
        start, end, total = run * above, (run + 1) * above, 0.0
        for place in range(start // runs, min((end - 1) // runs + 1, len(payouts))):
            steps = min(end, (place + 1) * runs) - max(start, place * runs)
            total += payouts[place] * (steps / above)
        prizes[run] = total


@kernel
def showdown_worth(
    stacks: Floats, most: Floats, paid: Floats, ranks: Floats, prizes: Floats, worth: Floats
) -> None:
    """Fill `worth` for up to 10 seats, in `prizes` if there are any, and otherwise in chips.

    `stacks` are before posting, `most` is that less any big-blind ante, and `paid` is the part of
    `most` in the pot. A seat's rank is 0 if it has folded, and higher for a better hand.
    """
    chips = scratch().view(float64)[: len(stacks)]
    _pay_pots(stacks, most, paid, ranks, chips)
    if len(prizes):
        _place_players(stacks, chips, prizes, worth)
    else:
        for seat in range(len(stacks)):
            worth[seat] = chips[seat]


@inline
def _pay_pots(stacks: Floats, most: Floats, paid: Floats, ranks: Floats, chips: Floats) -> None:
    """From the main pot up. Equal hands split a pot exactly, with no odd chips."""
    seats, pot, floor = range(len(stacks)), 0.0, -1.0
    for seat in seats:
        chips[seat] = most[seat] - paid[seat]
        pot += stacks[seat] - most[seat]
    while True:
        cap, deepest, best = np.inf, 0.0, 0.0
        for seat in seats:
            if ranks[seat] and paid[seat] > floor:
                cap, deepest = min(cap, paid[seat]), max(deepest, paid[seat])
                best = max(best, ranks[seat])
        last, winners = cap >= deepest, 0
        for seat in seats:
            pot += max((paid[seat] if last else min(paid[seat], cap)) - max(floor, 0.0), 0.0)
            winners += ranks[seat] == best and paid[seat] > floor
        for seat in seats:
            if ranks[seat] == best and paid[seat] > floor:
                chips[seat] += pot / winners
        if last:
            return
        pot, floor = 0.0, cap


@inline
def _place_players(before: Floats, after: Floats, prizes: Floats, worth: Floats) -> None:
    """Players who bust place by their stacks `before`, and share prizes if those are equal."""
    survivors, equities = scratch().view(float64), scratch().view(float64)
    reached = scratch().view(float64)
    left = paid_places = 0
    for seat in range(len(after)):
        survivors[left], equities[left] = after[seat], 0.0
        left += after[seat] > 0
        paid_places = seat + 1 if prizes[seat] else paid_places
    share_out(survivors[:left], prizes[:paid_places], reached[: 1 << left], equities)
    survivor = 0
    for seat in range(len(after)):
        if after[seat]:
            worth[seat] = equities[survivor]
            survivor += 1
            continue
        place, tied, shared = left, 0, 0.0
        for other in range(len(after)):
            if not after[other]:
                place += before[other] > before[seat]
                tied += before[other] == before[seat]
        for step in range(tied):
            shared += prizes[place + step]
        worth[seat] = shared / tied


@kernel
def share_out(stacks: Floats, prizes: Floats, reached: Floats, equities: Floats) -> None:
    """Add each stack's ICM to `equities`. All must be above 0.

    `reached` is room for the chance that just some set of players takes the top places.
    """
    for placed in range(len(reached)):
        reached[placed] = placed == 0
    for placed in range(len(reached)):
        place = count_bits(placed)
        if place >= len(prizes):
            continue
        chips = 0.0
        for player in range(len(stacks)):
            if not placed >> player & 1:
                chips += stacks[player]
        for player in range(len(stacks)):
            if not placed >> player & 1:
                chance = reached[placed] * (stacks[player] / chips)
                equities[player] += chance * prizes[place]
                reached[placed | 1 << player] += chance
