import numpy as np
import pytest

from evaluator.errors import InputError
from evaluator.solvers import pushfold_exploitability, share, solve_pushfold
from evaluator.solvers.pushfold.games import Game, climb
from tests.evaluator.solvers import naive


@pytest.mark.parametrize(
    ("stack", "value", "shoves", "calls"),
    [
        (5, 0.056201, 0.715, 0.621),
        (10, -0.045371, 0.583, 0.374),
        (15, -0.127227, 0.457, 0.285),
        (20, -0.183190, 0.402, 0.217),
    ],
)
def test_known_equilibria(stack, value, shoves, calls):
    solution = solve_pushfold(stack)
    assert solution.value == pytest.approx(value, abs=5e-7)
    assert share(solution.shoves) == pytest.approx(shoves, abs=0.01)
    assert share(solution.calls) == pytest.approx(calls, abs=0.01)
    assert solution.exploitability < 1e-6


@pytest.mark.parametrize("ante", [0, 1, 3])
@pytest.mark.parametrize("stack", [1, 4, 7, 8, 9, 11, 20, 100, 8_000])
def test_any_depth_and_ante_agrees_with_betting_chip_by_chip(stack, ante):
    solution = solve_pushfold(stack / 8, ante / 8)
    plays = solution.shoves, solution.calls
    results = naive.hand_results((stack, stack), 0, (4, 8, ante), plays, plays)
    assert solution.value == pytest.approx(sum(g * c for g, c in results.items()) / 8, abs=1e-9)
    assert solution.exploitability < 1e-6


def test_the_yardstick_sees_a_bad_strategy():
    # Against two folders, the small blind steals 1 and the big blind is handed 0.5.
    assert pushfold_exploitability(10, 0, "none", "none") == pytest.approx(1.5)
    solution = solve_pushfold(10)
    assert pushfold_exploitability(10, 0, solution.shoves, solution.calls * 0.99) > 1e-4


@pytest.mark.parametrize("seed", range(20))
def test_our_simplex_agrees_with_highs_from_any_guess(seed):
    generator = np.random.default_rng(seed)
    rows, columns = generator.integers(1, 40, size=2)
    # Small whole numbers make for many ties.
    first, second, both = (
        generator.integers(-2, 3, size) / 10 for size in (rows, columns, (rows, columns))
    )
    best, _ = Game(first, second, both).equilibrium()
    value = first @ best + np.minimum(second + best @ both, 0).sum()
    x, y = climb(first, second, both, generator.random(rows))
    assert first @ x + np.minimum(second + x @ both, 0).sum() == pytest.approx(value, abs=1e-8)
    assert second @ y + np.maximum(first + both @ y, 0).sum() == pytest.approx(value, abs=1e-8)
    assert (abs(np.concatenate([x, y]) - 0.5) < 0.5 + 1e-9).all()


@pytest.mark.parametrize("game", [(0, 0), (float("nan"), 0), (10, -1)])
def test_bad_sums_are_refused(game):
    with pytest.raises(InputError, match="must be"):
        solve_pushfold(*game)
