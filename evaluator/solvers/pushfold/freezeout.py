"""The equilibrium of a whole heads-up freezeout in which both players shove or fold.

It is solved at *rungs*, which are stacks from 0 to all the chips. The game is symmetric, so one
list of values serves both players: the win chance of whoever acts first, by their stack. Next hand
they act second, which is worth 1 less the other's value.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASSES
from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes, live_stack, starting_chips
from evaluator.solvers.pushfold.one_hand import CALLS, SECOND, SHOVES, OneHand
from evaluator.solvers.pushfold.responses import Opponent, Strategy
from evaluator.solvers.remembering import Arrays, remembered

_SETTLED = 1e-11
_MOST_ROUNDS = 60

# Millions of blinds deep, rounding keeps the steps from shrinking all the way to _SETTLED.
_ROUNDING = 1e-7

# How many stacks are solved together by default. A hand with a free check is a far larger game.
MOST_STACKS = 1_000
MOST_STACKS_WITH_CHECKS = 400

# In big blinds, for both stacks together. Any deeper, a blind is lost in rounding.
DEEPEST = 20_000_000

MOST_MEASURED = 4_000


class FreezeoutSolution:
    """Both players' strategy. Look-ups take the player's own stack before posting, in chips.

    They answer for any stack from 1 to `total_chips - 1`. `solved_stacks` were solved together.
    Any other is solved as one hand when first asked for, with the win chances that follow it
    interpolated. `exact` says that play from `stack` never leaves the solved stacks.
    """

    def __init__(self, stack: int, total: int, stakes: Stakes, most_stacks: int) -> None:
        self.stack, self.total_chips, self.stakes = stack, total, stakes
        # Every stack that play can reach is a multiple of this.
        self.unit = math.gcd(stack, total, stakes.posted(True), stakes.posted(False))
        self._rungs = rungs = _choose_stacks(total, self.unit, stakes, most_stacks)
        self.solved_stacks, self.exact = rungs[1:-1], len(rungs) == total // self.unit + 1
        solved = remembered("freezeouts", __name__, (stakes, rungs.tolist()), self._solve)
        self._values, self._solved_plays = solved["values"], solved["plays"]
        self._plays: Callable[[int], Floats] = functools.lru_cache(8192)(self._plays_at)

    def shoves(self, stack: int, on_button: bool) -> Floats:
        """The 169 chances of going all in when nobody has shoved.

        A big blind, who is only ever asked to call, gets the same answer as from `calls`.
        """
        return self._look_up(stack, on_button, SHOVES)

    def calls(self, stack: int, on_button: bool) -> Floats:
        """The 169 chances of calling all in.

        They suit a `PushFoldBot`, which compares one draw with both chances: for a player who has
        checked they include the hands that would have shoved. A small blind who faces a short
        all-in big blind gets the same answer as from `shoves`. With no decision, all are 1.
        """
        return self._look_up(stack, on_button, CALLS)

    def value(self, stack: int, on_button: bool) -> float:
        """The player's chance of winning the freezeout, as a hand begins."""
        stack = live_stack(stack, self.total_chips)
        if not self.stakes.acts_first(on_button):
            return 1 - self.value(self.total_chips - stack, not on_button)
        return float(np.interp(stack, self._rungs, self._values))

    def strategy(self) -> Strategy:
        """The look-ups as tables, at every multiple of `unit`."""
        shape = (self.total_chips // self.unit + 1, 2, CLASSES)
        tables = Strategy(np.ones(shape), np.ones(shape))
        for step in range(1, shape[0] - 1):
            for button in (False, True):
                tables.shoves[step, int(button)] = self.shoves(step * self.unit, button)
                tables.calls[step, int(button)] = self.calls(step * self.unit, button)
        return tables

    @functools.cached_property
    def exploitability(self) -> float | None:
        """In win chance, from the true game's worst state. None past `MOST_MEASURED` stacks."""
        if self.total_chips // self.unit > MOST_MEASURED:
            return None
        _, wins = Opponent(self.strategy(), self.stakes, self.unit).best_response()
        return max(0.0, float((wins + wins[::-1, ::-1]).max()) - 1)

    def _look_up(self, stack: int, on_button: bool, row: int) -> Floats:
        stack = live_stack(stack, self.total_chips)
        first = self.stakes.acts_first(on_button)
        plays = self._plays(stack if first else self.total_chips - stack)
        chances: Floats = plays[row if first else SECOND + row]
        chances.flags.writeable = False
        return chances

    def _plays_at(self, stack: int) -> Floats:
        index = int(abs(self.solved_stacks - stack).argmin())
        nearest: Floats = self._solved_plays[index]
        if self.solved_stacks[index] == stack:
            return nearest
        return self._solve_hand(stack, self._values, nearest)

    def _solve(self) -> Arrays:
        """The `values` of every rung, and the `plays` at all but the two ends.

        This is Newton's method (Pollatschek and Avi-Itzhak's): solve each hand at the present
        values, then value those plays exactly. It can cycle, so a step that fails is halved.
        """
        values = self._rungs / self.total_chips
        plays = np.zeros((len(self.solved_stacks), 4, CLASSES))
        step, last_error = 1.0, np.inf
        for attempt in range(_MOST_ROUNDS):
            for rung, stack in enumerate(self.solved_stacks):
                guess = plays[rung if attempt else max(rung - 1, 0)]
                plays[rung] = self._solve_hand(stack, values, guess)
            change = self._values_of(plays) - values
            error = abs(change).max()
            if error < _SETTLED or last_error / 2 <= error < _ROUNDING:
                return {"values": values, "plays": plays}
            step = min(1.0, 2 * step) if error < last_error else step / 2
            values, last_error = values + step * change, error
        raise InputError("The freezeout did not settle at this depth. Try fewer chips.")

    def _hand(self, stack: int) -> tuple[OneHand, Floats]:
        """(the hand in which the first to act has `stack`, the other's chips at each ending)."""
        other = self.total_chips - stack
        hand = OneHand(min(stack, other), self.stakes.posted(True), self.stakes.posted(False))
        return hand, other - hand.endings

    def _solve_hand(self, stack: int, values: Floats, guess: Floats) -> Floats:
        hand, others = self._hand(stack)
        return hand.equilibrium(1 - np.interp(others, self._rungs, values), guess)

    def _values_of(self, plays: Floats) -> Floats:
        """Solves value + mean of the other's next value = 1 at every rung."""
        rungs = np.arange(len(self._rungs))
        equations = np.eye(len(rungs))
        for rung, stack in enumerate(self.solved_stacks, start=1):
            hand, others = self._hand(stack)
            chances, places = hand.chances(plays[rung - 1]), np.interp(others, self._rungs, rungs)
            below = np.minimum(places.astype(np.int64), len(rungs) - 2)
            np.add.at(equations[rung], below, chances * (below + 1 - places))
            np.add.at(equations[rung], below + 1, chances * (places - below))
        return np.asarray(np.linalg.solve(equations, np.minimum(rungs, 1.0)), dtype=np.float64)


def solve_freezeout(
    stack: int | None = None,
    small_blind: int = 0,
    big_blind: int = 0,
    ante: int = 0,
    *,
    total_chips: int | None = None,
    most_stacks: int | None = None,
) -> FreezeoutSolution:
    """The equilibrium over (stack, button), remembered in memory and on disk.

    Stacks are as for `solve_shover`. At most `most_stacks` of them are solved together.
    """
    stack, total = starting_chips(stack, total_chips)
    stakes = Stakes(small_blind, big_blind, ante)
    if total > DEEPEST * stakes.posted(False):
        raise InputError(f"The solver takes up to {DEEPEST:,} big blinds or antes in all.")
    if most_stacks is None:
        most_stacks = MOST_STACKS_WITH_CHECKS if stakes.check_is_free else MOST_STACKS
    if not 10 <= most_stacks <= MOST_MEASURED:
        raise InputError(f"From 10 to {MOST_MEASURED:,} stacks can be solved, not {most_stacks:,}.")
    return _solution(stack, total, stakes, most_stacks)


_solution = functools.lru_cache(maxsize=16)(FreezeoutSolution)


def _choose_stacks(total: int, unit: int, stakes: Stakes, most: int) -> Integers:
    """From 0 to `total`, and the same seen from either player.

    Win chances bend most where a stack is short, and near level stacks, where an all-in leaves one
    short. So the spacing grows with the distance from the nearer of those.
    """
    if total // unit - 1 <= most:
        return np.arange(0, total + 1, unit)
    half, offset = total // unit // 2, 2 * stakes.posted(False) / unit
    distances = np.geomspace(offset, offset + half / 2, most // 4 + 1)[:-1] - offset
    steps = np.rint(distances).astype(np.int64)
    shorter = np.concatenate([steps, half - steps]) * unit
    return np.union1d(shorter, total - shorter)
