"""Zero-sum games in which each player sets a list of chances, solved as linear programs.

A freezeout has thousands of like games, so `climb` is a simplex method that starts from a guess.
It maximises `first @ x + sum(min(0, payoff))` over x in [0, 1], where `payoff = second + x @ both`
is what each of the opponent's choices would pay. The variables are the chances x and then those
payoffs. A payoff may cross zero in mid-step, which only changes the slope of the climb, so a good
guess needs about as many pivots as the equilibrium has mixed hands.

`tableau[column, row]` is how the row's basic variable moves with the column's nonbasic one. Its
last row is how the objective moves, with a nonbasic payoff counted as on its way up.
"""

from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Flags, Floats, Integers
from evaluator.jit.kernels import inline, kernel

# The most that an equilibrium may concede, as a share of the largest payoff to one choice.
_TRUSTED_GAP = 1e-9

# Chances this near to 0 or 1 are rounding.
_DUST = 1e-9

_LEVEL = 1e-13
_SMALLEST_PIVOT = 1e-11
_MOST_STEPS = 20_000

# Payoffs start off by about this much, each differently, so that ties cannot cause a cycle.
_NUDGE = 1e-13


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


def climb(first: Floats, second: Floats, both: Floats, guess: Floats) -> tuple[Floats, Floats]:
    """The best x, and the opponent's chances that hold it there. The caller checks them."""
    chances, payoffs = both.shape
    start = guess.round()
    values = np.concatenate([start, second + start @ both + _NUDGE * np.linspace(1, 2, payoffs)])
    negative = values < 0
    tableau = np.column_stack([both, first + both @ negative[chances:]])
    nonbasic, basic = np.arange(chances), np.arange(chances, chances + payoffs)
    _climb(tableau, values, negative, nonbasic, basic)
    replies = negative.astype(float)
    replies[nonbasic] = -tableau[:, -1]
    return values[:chances], replies[chances:]


@kernel
def _climb(
    tableau: Floats, values: Floats, negative: Flags, nonbasic: Integers, basic: Integers
) -> None:
    chances = len(nonbasic)
    for _ in range(_MOST_STEPS):
        column, direction = _steepest(tableau, values, nonbasic)
        if column < 0:
            return
        entering = nonbasic[column]
        if entering >= chances and direction < 0:
            negative[entering] = True
            tableau[column, -1] += 1
        row = _walk(tableau, values, negative, basic, entering, column, direction)
        if row >= 0:
            _pivot(tableau, column, row)
            leaving = basic[row]
            basic[row], nonbasic[column] = entering, leaving
            if negative[leaving]:
                negative[leaving] = False
                tableau[column, -1] -= 1


@inline
def _steepest(tableau: Floats, values: Floats, nonbasic: Integers) -> tuple[int, float]:
    """The column that climbs fastest, or -1 at the top, and which way to move it."""
    best, direction, most = -1, 0.0, _LEVEL
    for column in range(len(nonbasic)):
        variable, slope = nonbasic[column], tableau[column, -1]
        if variable >= len(nonbasic):
            up, down = slope, -slope - 1
        elif values[variable] > 0.5:
            up, down = 0.0, -slope
        else:
            up, down = slope, 0.0
        if max(up, down) > most:
            best, direction, most = column, 1.0 if up > down else -1.0, max(up, down)
    return best, direction


@inline
def _walk(
    tableau: Floats,
    values: Floats,
    negative: Flags,
    basic: Integers,
    entering: int,
    column: int,
    direction: float,
) -> int:
    """Move one variable for as long as that climbs. Returns the row that stopped it, or -1."""
    chances = len(tableau)
    room = 1.0 if entering < chances else np.inf
    while True:
        stop, step = -1, room
        for row in range(len(basic)):
            variable, rate = basic[row], direction * tableau[column, row]
            if abs(rate) < _SMALLEST_PIVOT:
                continue
            if variable < chances:
                distance = 1 - values[variable] if rate > 0 else values[variable]
            elif negative[variable] == (rate > 0):
                distance = abs(values[variable])
            else:
                continue
            if distance < step * abs(rate):
                stop, step = row, max(distance, 0.0) / abs(rate)
        room -= step
        values[entering] += direction * step
        for row in range(len(basic)):
            values[basic[row]] += direction * step * tableau[column, row]
        if stop < 0 or basic[stop] < chances:
            return stop
        if direction * tableau[column, -1] - abs(tableau[column, stop]) <= _LEVEL:
            return stop
        negative[basic[stop]] = not negative[basic[stop]]
        change = 1.0 if negative[basic[stop]] else -1.0
        for other in range(chances):
            tableau[other, -1] += change * tableau[other, stop]


@inline
def _pivot(tableau: Floats, column: int, row: int) -> None:
    entering = tableau[column]
    inverse = 1 / entering[row]
    entering[row] = 1
    for cell in range(len(entering)):
        entering[cell] *= inverse
    for other in range(len(tableau)):
        cells = tableau[other]
        factor = cells[row]
        if other != column and factor != 0:
            cells[row] = 0
            for cell in range(len(cells)):
                cells[cell] -= factor * entering[cell]
