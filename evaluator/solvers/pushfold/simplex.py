"""A simplex method that starts from a guess, for the thousands of like games in a freezeout.

It maximises `first @ x + sum(min(0, payoff))` over x in [0, 1], where `payoff = second + x @ both`
is what each of the opponent's choices would pay. The variables are the chances x and then those
payoffs. A payoff may cross zero in mid-step, which only changes the slope of the climb, so a good
guess needs about as many pivots as the equilibrium has mixed hands.

`tableau[column, row]` is how the row's basic variable moves with the column's nonbasic one. Its
last row is how the objective moves, with a nonbasic payoff counted as on its way up.
"""

import numpy as np

from evaluator.arrays import Flags, Floats, Integers
from evaluator.jit.kernels import inline, kernel

_LEVEL = 1e-13
_SMALLEST_PIVOT = 1e-11
_MOST_STEPS = 20_000

# Payoffs start off by about this much, each differently, so that ties cannot cause a cycle.
_NUDGE = 1e-13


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
