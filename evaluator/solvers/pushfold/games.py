"""Zero-sum games in which each player sets a list of chances, solved as linear programs."""

from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Floats
from evaluator.solvers.pushfold.simplex import climb

# The most that an equilibrium may concede, as a share of the largest payoff to one choice.
_TRUSTED_GAP = 1e-9

# Chances this near to 0 or 1 are rounding.
_DUST = 1e-9


@dataclass(frozen=True)
class Game:
    """With chances x and y, the first player wins `first @ x + second @ y + x @ both @ y`."""

    first: Floats
    second: Floats
    both: Floats

    def with_halves_ordered(self) -> "Game":
        """The same game, but no chance in the first half of x may exceed its twin in the second.

        The second player gains a choice for each pair: to collect a fine for breaking the order
        that is more than the breach could earn. These choices come last in y.
        """
        pairs = len(self.first) // 2
        fine = np.diag(np.full(pairs, 2 * self._largest_payoff()))
        both = np.hstack([self.both, np.vstack([-fine, fine])])
        return Game(self.first, np.concatenate([self.second, np.zeros(pairs)]), both)

    def equilibrium(self) -> tuple[Floats, Floats]:
        """Both players' chances, from HiGHS."""
        from scipy.optimize import linprog

        first, second, both = self._scaled()
        # Maximise first @ x plus, for each choice of the second player, min(0, its payoff).
        result = linprog(
            -np.concatenate([first, np.ones(len(second))]),
            A_ub=np.hstack([-both.T, np.eye(len(second))]),
            b_ub=second,
            bounds=[(0, 1)] * len(first) + [(None, 0)] * len(second),
            method="highs-ds",
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        )
        if not result.success:
            raise ArithmeticError(f"HiGHS could not solve the game: {result.message}")
        return _tidy(result.x[: len(first)]), _tidy(-result.ineqlin.marginals)

    def equilibrium_near(self, guess: Floats) -> tuple[Floats, Floats]:
        """An equilibrium found from a guess at x, far sooner than HiGHS finds one from nothing."""
        first, second, both = self._scaled()
        x, y = map(_tidy, climb(first, second, both, guess))
        most = second @ y + np.maximum(first + both @ y, 0).sum()
        least = first @ x + np.minimum(second + x @ both, 0).sum()
        return (x, y) if most - least <= _TRUSTED_GAP else self.equilibrium()

    def _largest_payoff(self) -> float:
        return float((abs(self.first) + abs(self.both).sum(axis=1)).max()) or 1.0

    def _scaled(self) -> tuple[Floats, Floats, Floats]:
        scale = 1 / self._largest_payoff()
        return self.first * scale, self.second * scale, self.both * scale


def _tidy(chances: Floats) -> Floats:
    return np.where(chances < _DUST, 0.0, np.where(chances > 1 - _DUST, 1.0, chances))
