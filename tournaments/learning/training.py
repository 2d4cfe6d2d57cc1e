"""`train`: a strategy for `blueprint`, by CFR."""

import dataclasses
import functools
import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import read_menu
from evaluator.jit.records import new_records
from evaluator.machine import MAX_WORKERS, all_cores, check_memory, write_whole
from evaluator.solvers.blueprint.deals import Deal
from evaluator.solvers.blueprint.holdem import HANDS_EACH, ROUNDS, fill_deals
from evaluator.solvers.blueprint.training import Solver
from evaluator.solvers.blueprint.tree import DECISION, WIDTH, lay_out, rows_by_action
from evaluator.solvers.remembering import Watch
from harness.strategy.file import WHOLE, Recipe, TrainedStrategy, read_strategy
from harness.strategy.menus import betting_tree
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.learning import checkpoints

BATCH = 64  # deals
MAX_BIG_BLINDS = 10_000

_BYTES_FOR_AN_ENTRY = 48  # at the peak, which is while the strategy is rounded
_RARE = 0.01  # a chance below this is what is left of the first guesses
# The more often that a player's own cards and actions lead to a bucket, the finer its steps.
_FROM_SHARE, _STEPS = np.array([1e-6, 1e-5, 1e-4]), np.array([2, 4, 12, 24])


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
    recipe, keep = _read_recipe(options), options.flag(declared.KEEP)
    workers = options.count(declared.WORKERS.but(default=all_cores()), high=MAX_WORKERS)
    options.refuse_the_rest("train")
    checkpoints.check_target(file, read_strategy)
    nodes, sizes = betting_tree(recipe.stack, recipe.stakes, recipe.menus)
    check_memory(lay_out(nodes, ROUNDS) * WIDTH * _BYTES_FOR_AN_ENTRY, "Give fewer sizes or raises")
    with ThreadPoolExecutor(workers) as pool:
        solver = Solver(nodes, ROUNDS, pool.map)
        resumed_at = _load_checkpoint(checkpoint := checkpoints.checkpoint_of(file), recipe, solver)
        _learn(solver, recipe, pool, workers, checkpoint, watch)
    if keep:
        _save_checkpoint(checkpoint, recipe, solver)
    content = TrainedStrategy(recipe, nodes, sizes, _rounded(solver)).to_bytes()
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
        if time.monotonic() - saved >= checkpoints.CHECKPOINT_SECONDS:
            _save_checkpoint(checkpoint, recipe, solver)
            saved = time.monotonic()
        watch(solver.batches * BATCH, recipe.deals)


def _save_checkpoint(path: Path, recipe: Recipe, solver: Solver) -> None:
    done = dataclasses.replace(recipe, deals=solver.batches * BATCH)
    about = np.frombuffer(json.dumps(dataclasses.asdict(done)).encode(), np.uint8)
    checkpoints.save_arrays(path, about=about, **solver.tables._asdict())


def _load_checkpoint(path: Path, recipe: Recipe, solver: Solver) -> int:
    """Returns the deals that it has learned from."""

    def deals_in(saved: Any) -> int | None:
        done = Recipe.from_json(json.loads(saved["about"].tobytes()))
        return done.deals if dataclasses.replace(done, deals=recipe.deals) == recipe else None

    if (deals := checkpoints.read_arrays(path, deals_in, **solver.tables._asdict())) > recipe.deals:
        raise checkpoints.OtherCheckpoint(path, f"is at {deals:,} deals already")
    solver.batches = deals // BATCH
    return deals


def _read_recipe(options: Options) -> Recipe:
    stakes = options.stakes()
    stack = options.stack(stakes.unit, 2, declared.TRAIN_STACK)
    if stack > MAX_BIG_BLINDS * stakes.unit:
        raise InputError(f"stack: train takes up to {MAX_BIG_BLINDS:,} big blinds.")
    menus = tuple(
        options.read(it, functools.partial(read_menu, name=it.name)) for it in declared.MENUS
    )
    seed = options.count(declared.TRAIN_SEED, low=0, high=2**63 - 1)
    return Recipe(stack, stakes, menus, seed, -(-options.count(declared.DEALS) // BATCH) * BATCH)


def _rounded(solver: Solver) -> Any:
    """The `weights` of a TrainedStrategy: small whole numbers, which keep its file small."""
    chances, played = solver.average(), solver.tables.played
    all_play = solver.batches * (solver.batches + 1) // 2 * BATCH * HANDS_EACH
    after_preflop = solver.nodes["stride"][0]
    weights = np.zeros(chances.shape, np.uint8)
    for rows in rows_by_action(solver.nodes, solver.rounds).values():
        mixes = chances[rows]
        mixes *= mixes >= _RARE
        mixes /= mixes.sum(axis=1, keepdims=True)
        shares = played[rows].sum(axis=1, keepdims=True) / all_play
        shares[rows[:, 0] < after_preflop] = 1
        weights[rows[:, 1:]] = _in_steps(mixes, shares)[:, 1:]
    return weights


def _in_steps(mixes: Any, shares: Any) -> Any:
    """What one bucket loses by rounding is made up in the next ones. Otherwise the rarer action,
    such as a bluff or a thin call, would be rounded away in them all."""
    weights, owed = np.zeros(mixes.shape, np.uint8), np.zeros(mixes.shape[:2])
    for bucket in reversed(range(WIDTH)):
        mix, share = mixes[:, :, bucket], shares[:, :, bucket].astype(np.float64)
        steps = _STEPS[np.searchsorted(_FROM_SHARE, share)]
        extra = np.clip(owed * steps / np.maximum(share, 1e-30), -0.5, 0.5)
        taken = _apportioned(mix * steps, np.where(mix > 0, extra, -1), steps)
        owed += share * (mix - taken / steps)
        weights[:, :, bucket] = taken * (WHOLE // steps)
    return weights


def _apportioned(wanted: Any, extra: Any, steps: Any) -> Any:
    """Share out the steps among the actions, the odd ones by the largest remainders."""
    whole = np.floor(wanted)
    order = np.argsort(whole - wanted - extra, axis=1, kind="stable")
    rank = np.argsort(order, axis=1, kind="stable")
    return whole + (rank < steps - whole.sum(axis=1, keepdims=True))
