"""Training a blueprint."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.jit.records import new_records
from evaluator.machine import MAX_WORKERS, all_cores, check_memory, write_whole
from evaluator.solvers.blueprint.deals import Deal
from evaluator.solvers.blueprint.holdem import ROUNDS, fill_deals
from evaluator.solvers.blueprint.training import Solver
from evaluator.solvers.blueprint.tree import DECISION, WIDTH, lay_out
from evaluator.solvers.remembering import Watch
from harness.strategy.file import Recipe, TrainedStrategy, read_strategy
from harness.strategy.menus import betting_tree
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.learning.training.checkpoints import (
    CHECKPOINT_SECONDS,
    check_target,
    checkpoint_of,
    load_checkpoint,
    save_checkpoint,
)
from tournaments.learning.training.recipes import BATCH, read_recipe
from tournaments.learning.training.rounding import rounded

_BYTES_FOR_AN_ENTRY = 48  # at the peak, which is while the strategy is rounded


@dataclass(frozen=True)
class Training:
    """What `train` made. `seconds` is this call's processor time, over all cores."""

    file: Path
    recipe: Recipe
    decisions: int
    resumed_at: int
    seconds: float

    def to_json(self) -> dict[str, Any]:
        recipe, stakes = self.recipe, self.recipe.stakes
        return {
            "file": str(self.file),
            "bytes": self.file.stat().st_size,
            "stack": recipe.stack,
            "blinds": [stakes.small_blind, stakes.big_blind],
            "ante": stakes.ante,
            "big_blind_ante": stakes.big_blind_ante,
            **{it.name: menu for it, menu in zip(declared.MENUS, recipe.menus, strict=True)},
            "seed": recipe.seed,
            "deals": recipe.deals,
            "decisions": self.decisions,
            "resumed_at": self.resumed_at,
            "seconds": self.seconds,
        }


def train_blueprint(file: Path, watch: Watch, given: dict[str, Any]) -> Training:
    started, options = time.process_time(), Options(given)
    recipe, keep = read_recipe(options), options.flag(declared.KEEP)
    workers = options.count(declared.WORKERS.but(default=all_cores()), high=MAX_WORKERS)
    options.refuse_the_rest("train")
    check_target(file, read_strategy)
    nodes, sizes = betting_tree(recipe.stack, recipe.stakes, recipe.menus)
    check_memory(lay_out(nodes, ROUNDS) * WIDTH * _BYTES_FOR_AN_ENTRY, "Give fewer sizes or raises")
    with ThreadPoolExecutor(workers) as pool:
        solver = Solver(nodes, ROUNDS, pool.map)
        if (checkpoint := checkpoint_of(file)).exists():
            load_checkpoint(checkpoint, recipe, solver)
        resumed_at = solver.batches * BATCH
        _learn(solver, recipe, pool, workers, checkpoint, watch)
    if keep:
        save_checkpoint(checkpoint, recipe, solver)
    content = TrainedStrategy(recipe, nodes, sizes, rounded(solver)).to_bytes()
    write_whole(file, lambda stream: stream.write(content))
    if not keep:
        checkpoint.unlink(missing_ok=True)
    decisions = int((nodes["kind"] == DECISION).sum())
    return Training(file, recipe, decisions, resumed_at, time.process_time() - started)


def _learn(
    solver: Solver, recipe: Recipe, pool: Any, workers: int, checkpoint: Path, watch: Watch
) -> None:
    deals, saved = new_records(Deal, BATCH), time.monotonic()
    shares = [it for it in np.array_split(np.arange(BATCH), workers) if len(it)]

    def deal(share: Any) -> None:
        first, last = int(share[0]), int(share[-1])
        fill_deals(deals[first : last + 1], recipe.seed, solver.batches * BATCH + first)

    while solver.batches * BATCH < recipe.deals:
        list(pool.map(deal, shares))
        solver.learn(deals)
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            save_checkpoint(checkpoint, recipe, solver)
            saved = time.monotonic()
        watch(solver.batches * BATCH, recipe.deals)
