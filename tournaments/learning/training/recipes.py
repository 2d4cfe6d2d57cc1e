"""From `train`'s options to a recipe."""

import functools

from evaluator.errors import InputError
from evaluator.inputs import read_menu
from harness.strategy.file import Recipe
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options

BATCH = 64  # deals
MAX_BIG_BLINDS = 10_000


def read_recipe(options: Options) -> Recipe:
    stakes = options.stakes()
    stack = options.stack(stakes.unit, 2, declared.TRAIN_STACK)
    if stack > MAX_BIG_BLINDS * stakes.unit:
        raise InputError(f"stack: train takes up to {MAX_BIG_BLINDS:,} big blinds.")
    menus = tuple(
        options.read(it, functools.partial(read_menu, name=it.name)) for it in declared.MENUS
    )
    seed = options.count(declared.TRAIN_SEED, low=0, high=2**63 - 1)
    return Recipe(stack, stakes, menus, seed, -(-options.count(declared.DEALS) // BATCH) * BATCH)
