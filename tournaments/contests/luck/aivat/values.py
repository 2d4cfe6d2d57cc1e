"""The baseline: what each bucket wins from each decision on, when the blueprint plays itself.

Any values would leave the score without bias. The truer they are, the more luck is taken out.
"""

import functools
import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from evaluator.ahead import share_beaten
from evaluator.jit.kernels import inline, tell_of_compiling
from evaluator.jit.records import new_records
from evaluator.ranking import CARDS
from evaluator.solvers.blueprint.deals import Deal
from evaluator.solvers.blueprint.holdem import ROUNDS, fill_deals
from evaluator.solvers.blueprint.training import Solver
from evaluator.solvers.blueprint.tree import DECISION, rows_by_action
from evaluator.solvers.remembering import remembered
from harness.strategy.book import KIND, STAKE, Playbook, tree_of
from harness.strategy.choosing import LOST, board_of, entry_of
from harness.strategy.file import WHOLE

_DEALS, _BATCH, _SEED = 2048, 64, 1


def values_of(book: Playbook) -> Any:
    """For a playbook of one strategy: a table like its weights, as `Solver.values` gives it."""
    digest = hashlib.sha256(b"".join(it.tobytes() for it in book)).hexdigest()
    solve = functools.partial(_solve, book)
    return remembered("values", __name__, digest, solve, compress=False)["values"]


def _solve(book: Playbook) -> dict[str, Any]:
    tell_of_compiling()
    solver, weights = Solver(tree_of(book), ROUNDS), book.weights.astype(np.float32)
    for rows in rows_by_action(solver.nodes, ROUNDS).values():
        weights[rows[:, 0]] = WHOLE - weights[rows[:, 1:]].sum(axis=1)
    return {"values": solver.values(weights, _batches())}


def _batches() -> Iterator[Any]:
    deals = new_records(Deal, _BATCH)
    for first in range(0, _DEALS, _BATCH):
        fill_deals(deals, _SEED, first)
        yield deals


@inline
def value_at(
    book: Playbook, values: Any, node: int, cards: Any, street: int, player: int, hole: Any
) -> float:
    """To this player with this board, as a multiple of what each has at stake.

    Where the table has nothing, the hand is taken to be checked down against any two cards.
    """
    if node != LOST and book.nodes[node, KIND] == DECISION:
        row, place = entry_of(book, node, cards, street, hole[0], hole[1])
        value = values[row + player, place]
        if not np.isnan(value):
            return float(value / book.measures[node, STAKE])
    if not street:
        return 0.0
    return 2 * share_beaten(CARDS[hole[0]] | CARDS[hole[1]], board_of(cards, street)) - 1
