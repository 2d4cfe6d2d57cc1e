"""Answers to small poker problems. See docs/solvers.md."""

from evaluator.prizes import table_prizes
from evaluator.rules.stakes import Stakes
from evaluator.solvers.icm import IcmSolution, icm_equity, solve_icm
from evaluator.solvers.pushfold.chains import Chain
from evaluator.solvers.pushfold.deals import class_chances, combinations, share
from evaluator.solvers.pushfold.equilibrium import (
    PushFoldSolution,
    hand_equilibrium,
    pushfold_exploitability,
    solve_pushfold,
)
from evaluator.solvers.pushfold.freezeout import FreezeoutSolution, solve_freezeout
from evaluator.solvers.pushfold.hands import Hands, holdem_hands, read_hands
from evaluator.solvers.pushfold.responses import Opponent, Strategy
from evaluator.solvers.pushfold.shortstack import (
    ButtonResponse,
    CutoffResponse,
    Raiser,
    Shortstack,
    ShortstackSolution,
    equities_against,
    solve_shortstack,
)
from evaluator.solvers.pushfold.shover import ShoverSolution, solve_shover
from evaluator.solvers.pushfold.table.estimate import move_in_gain
from evaluator.solvers.pushfold.table.ranges import TableRanges
from evaluator.solvers.pushfold.table.solution import RangePrice, TableSolution, solve_table
from evaluator.solvers.pushfold.three_handed.solution import ThreeHandedSolution, solve_three_handed

__all__ = [
    "ButtonResponse",
    "Chain",
    "CutoffResponse",
    "FreezeoutSolution",
    "Hands",
    "IcmSolution",
    "Opponent",
    "PushFoldSolution",
    "Raiser",
    "RangePrice",
    "Shortstack",
    "ShortstackSolution",
    "ShoverSolution",
    "Stakes",
    "Strategy",
    "TableRanges",
    "TableSolution",
    "ThreeHandedSolution",
    "class_chances",
    "combinations",
    "equities_against",
    "hand_equilibrium",
    "holdem_hands",
    "icm_equity",
    "move_in_gain",
    "pushfold_exploitability",
    "read_hands",
    "share",
    "solve_freezeout",
    "solve_icm",
    "solve_pushfold",
    "solve_shortstack",
    "solve_shover",
    "solve_table",
    "solve_three_handed",
    "table_prizes",
]
