"""From `train`'s options to a recipe."""

import functools
import re
from typing import Any

from evaluator.errors import InputError
from evaluator.inputs import parse_number
from evaluator.solvers.blueprint.walk import MAX_ACTIONS
from harness.strategy.file import Recipe
from harness.strategy.menus import Menu
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options

BATCH = 64  # deals
MAX_BIG_BLINDS = 10_000
_MAX_SIZES = MAX_ACTIONS - 3  # beside fold, call and all in


def read_recipe(options: Options) -> Recipe:
    stakes = options.stakes()
    stack = options.stack(stakes.unit, 2, declared.TRAIN_STACK)
    if stack > MAX_BIG_BLINDS * stakes.unit:
        raise InputError(f"stack: train takes up to {MAX_BIG_BLINDS:,} big blinds.")
    menus = tuple(options.read(it, functools.partial(_menu, it.name)) for it in declared.MENUS)
    seed = options.count(declared.TRAIN_SEED, low=0, high=2**63 - 1)
    return Recipe(stack, stakes, menus, seed, -(-options.count(declared.DEALS) // BATCH) * BATCH)


def _menu(name: str, given: Any) -> Menu:
    """From `0.5,1/1`, from `none`, or from lists such as [[0.5, 1], [1]] and [0.5, 1]."""
    if isinstance(given, str):
        text = "" if given.strip().lower() == "none" else given
        given = [re.findall(r"[^\s,;]+", level) for level in text.split("/")]
    elif not isinstance(given, list | tuple):
        given = [[given]]
    elif not all(isinstance(level, list | tuple) for level in given):
        given = [given]
    menu = tuple(tuple(sorted({parse_number(it, name) for it in level})) for level in given)
    if any(len(level) > _MAX_SIZES or (level and level[0] <= 0) for level in menu):
        raise InputError(
            f"{name} takes up to {_MAX_SIZES} shares of the pot above 0 for each bet or raise. "
            "0.5,1/0.75 bets half the pot or the pot, and raises three quarters of it."
        )
    return menu
