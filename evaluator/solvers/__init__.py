"""Answers to small poker problems. See docs/solvers.md."""

from evaluator.prizes import table_prizes
from evaluator.rules.stakes import Stakes
from evaluator.solvers.icm import icm_equity, solve_icm
from evaluator.solvers.postflop.solution import open_spot
from evaluator.solvers.postflop.solving import solve_spot
from evaluator.solvers.pushfold.deals import class_chances, share
from evaluator.solvers.pushfold.freezeout import solve_freezeout
from evaluator.solvers.pushfold.hands import Hands, read_hands
from evaluator.solvers.pushfold.one_hand import (
    hand_equilibrium,
    pushfold_exploitability,
    solve_pushfold,
)
from evaluator.solvers.pushfold.responses import Opponent, Strategy
from evaluator.solvers.pushfold.shortstack import (
    Raiser,
    Shortstack,
    equities_against,
    solve_shortstack,
)
from evaluator.solvers.pushfold.shover import solve_shover
from evaluator.solvers.pushfold.table.estimate import move_in_gain
from evaluator.solvers.pushfold.table.solution import solve_table
from evaluator.solvers.pushfold.three_handed.solution import solve_three_handed

__all__ = [
    "Hands",
    "Opponent",
    "Raiser",
    "Shortstack",
    "Stakes",
    "Strategy",
    "class_chances",
    "equities_against",
    "hand_equilibrium",
    "icm_equity",
    "move_in_gain",
    "open_spot",
    "pushfold_exploitability",
    "read_hands",
    "share",
    "solve_freezeout",
    "solve_icm",
    "solve_pushfold",
    "solve_shortstack",
    "solve_shover",
    "solve_spot",
    "solve_table",
    "solve_three_handed",
    "table_prizes",
]
