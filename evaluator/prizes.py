"""What a hand's ending is worth in prizes, by the independent chip model (ICM).

Bots' decisions rest on these figures, so the arithmetic is plain and its order is fixed.
"""

from collections.abc import Sequence

from numpy import float64

from evaluator.arrays import Floats, Integers
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.rules.pots import Pots, pay_pots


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
    Equal hands split a pot exactly, with no odd chips.
    """
    chips = scratch().view(float64)[: len(stacks)] if len(prizes) else worth
    live, pot, dead_money = 0, 0.0, 0.0
    for seat in range(len(stacks)):
        chips[seat] = most[seat] - paid[seat]
        live |= (ranks[seat] > 0) << seat
        pot += paid[seat]
        dead_money += stacks[seat] - most[seat]
    dealt = (1 << len(stacks)) - 1
    pay_pots(Pots(0, dealt, live, pot + dead_money, dead_money, paid, ranks, chips), False)
    if len(prizes):
        place_players(stacks, chips, prizes, worth)


@inline
def place_players(
    before: Floats | Integers, after: Floats | Integers, prizes: Floats, worth: Floats
) -> None:
    """Fill `worth` with the ICM of the stacks `after` a hand, given a prize or 0 for every seat.

    Players who bust place by their stacks `before` it, and share prizes if those are equal.
    """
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
    placed, everyone = 0, (1 << len(stacks)) - 1
    while placed < everyone and len(prizes):
        place, chips = count_bits(placed), 0.0
        if place >= len(prizes):
            placed += placed & -placed  # the sets between are larger still
            continue
        for player in each(everyone & ~placed):
            chips += stacks[player]
        for player in each(everyone & ~placed):
            chance = reached[placed] * (stacks[player] / chips)
            equities[player] += chance * prizes[place]
            reached[placed | 1 << player] += chance
        placed += 1
