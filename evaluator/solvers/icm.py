"""The independent chip model: each place goes to a remaining player in proportion to chips."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Floats, Integers
from evaluator.errors import InputError
from evaluator.inputs import listed_stacks, parse_number, read_prizes
from evaluator.jit.intrinsics import lowest_bit
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from evaluator.prizes import share_out
from evaluator.rules.stakes import whole_number

MOST_EXACT = 20
TRIALS = 200_000

Amounts = Sequence[float] | Floats | Integers

_DRAWS_AT_ONCE = 1_000_000
_Z_95 = 1.959964


@dataclass(frozen=True, eq=False)
class IcmSolution:
    """Each player's mean prize, and its 95% interval, which has no width if `exact`."""

    stacks: Floats
    prizes: Floats
    equities: Floats
    low: Floats
    high: Floats
    trials: int = 0
    seed: int | None = None

    @property
    def exact(self) -> bool:
        return self.trials == 0


def solve_icm(
    stacks: ArrayLike, prizes: ArrayLike, *, trials: int | None = None, seed: int = 0
) -> IcmSolution:
    """Exact for up to `MOST_EXACT` players, unless `trials` is given. Prizes run from first."""
    chips = _amounts([parse_number(it, "A stack") for it in listed_stacks(stacks)], "stack")
    paid = _amounts(read_prizes(prizes), "prize")
    if not chips.all():
        raise InputError("Every stack must be above 0: leave out players who have bust.")
    if len(paid) > len(chips):
        raise InputError(
            f"There are {len(paid)} prizes for {len(chips)} players: "
            "leave out those that are already paid."
        )
    if trials is None and len(chips) <= MOST_EXACT:
        equities = np.zeros(len(chips))
        share_out(chips, paid, np.zeros(1 << len(chips)), equities)
        return IcmSolution(chips, paid, equities, equities, equities)
    trials = whole_number(TRIALS if trials is None else trials, "number of trials", low=100)
    equities, margin = _sample(chips, paid, trials, whole_number(seed, "seed", low=0))
    low, high = np.maximum(equities - margin, 0), np.minimum(equities + margin, paid.max())
    return IcmSolution(chips, paid, equities, low, high, trials, seed)


@inline
def icm_equity(stacks: Amounts, prizes: Amounts, player: int) -> float:
    """One player's exact mean prize, for compiled code and up to 10 stacks. Checks nothing.

    A stack of 0 has just bust. Nothing is allocated: a player outlasts all of a set of rivals with
    chance stack / (stack + their chips), and inclusion and exclusion turn that into places.
    """
    rivals = len(stacks) - 1
    equity = 0.0
    for size in range(rivals + 1):
        weight, ways = 0.0, 1.0
        for beaten in range(size, -1, -1):
            if rivals - beaten < len(prizes):
                weight += ways * prizes[rivals - beaten]
            ways *= -beaten / (size - beaten + 1)
        if weight != 0:
            equity += weight * _outlasts(stacks, player, size)
    return equity


@inline
def _outlasts(stacks: Amounts, player: int, size: int) -> float:
    """The chance of outlasting a whole set of `size` rivals, added up over all such sets."""
    total = 0.0
    rivals = (1 << size) - 1
    while rivals < 1 << (len(stacks) - 1):
        chips = float(stacks[player])
        for rival in each(rivals):
            chips += stacks[rival + (rival >= player)]
        total += stacks[player] / chips if chips else 1 / (size + 1)
        if rivals == 0:
            break
        # The next larger mask with as many bits.
        carried = rivals + (rivals & -rivals)
        rivals = carried | ((rivals ^ carried) >> (lowest_bit(rivals) + 2))
    return total


def _sample(stacks: Floats, prizes: Floats, trials: int, seed: int) -> tuple[Floats, Floats]:
    """Means and margins. Exponential clocks that run at the stacks' rates ring in ICM order."""
    generator = np.random.default_rng(seed)
    players = len(stacks)
    sums, squares = np.zeros(players), np.zeros(players)
    batch = max(1, _DRAWS_AT_ONCE // players)
    for done in range(0, trials, batch):
        rounds = min(batch, trials - done)
        clocks = generator.standard_exponential((rounds, players)) / stacks
        winners = clocks.argsort(axis=1)[:, : len(prizes)].ravel()
        won = np.tile(prizes, rounds)
        sums += np.bincount(winners, won, players)
        squares += np.bincount(winners, won**2, players)
    means = sums / trials
    variances = np.maximum(squares / trials - means**2, 0)
    # A stack too small to have been paid in any sample still gets an interval.
    unseen = (prizes.max() / trials) ** 2 * _Z_95**2
    return means, _Z_95 * np.sqrt(variances / (trials - 1) + unseen)


def _amounts(values: list[float], name: str) -> Floats:
    if not values:
        raise InputError(f"Give a list of at least one {name}.")
    for amount in values:
        if not 0 <= amount <= 1e100:
            raise InputError(f"A {name} cannot be {amount:g}.")
    return np.array(values)
