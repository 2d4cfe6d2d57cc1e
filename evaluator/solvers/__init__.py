"""Exact answers to small poker problems. See docs/solvers.md."""

from evaluator.solvers.hands import Hands, holdem_hands, read_hands
from evaluator.solvers.shover import ShoverSolution, solve_shover
from evaluator.solvers.stakes import Stakes

__all__ = ["Hands", "ShoverSolution", "Stakes", "holdem_hands", "read_hands", "solve_shover"]
