"""A compiled or push/fold bot is built once for a whole run, so chance must have no part in that.

A plain bot is built for each game, under that game's seed, and may draw what it likes.
"""

import contextlib
import inspect
import numbers
import random
import re
import time
from typing import Any

import numpy as np

from evaluator.errors import InputError
from harness.bot.base import Bot
from harness.bot.pushfold import plays_from_table
from harness.compiler.reach import digest_of
from harness.compiler.state import State
from harness.seats.generators import seeded
from harness.seats.lineup import runs_natively

_QUICK_SECONDS = 0.5
_DEPTH = 4  # of lists and objects within attributes
_DRAWS = re.compile(r"random|rng|secrets|uuid|time\(")


class Unsteady(InputError):
    """Two instances of a bot that is built only once were not alike."""


def build_steady(bot_class: type[Bot], arguments: dict[str, Any]) -> Bot:
    """An instance, or Unsteady. One that is slow to build is built twice only if it has drawn."""
    started = time.thread_time()
    bot, drew = _build(bot_class, arguments, 1)
    sets_up = bot_class.prepare is not Bot.prepare or bot_class.__init__ is not Bot.__init__
    if sets_up and runs_natively(bot) and (drew or time.thread_time() < started + _QUICK_SECONDS):
        other, _ = _build(bot_class, arguments, 2)
        if not _alike(bot, other):
            raise Unsteady(
                f"{bot_class.__name__} is not the same each time that it is built. "
                f"{_line_that_draws(bot_class)}\nA compiled or push/fold bot is built once for a "
                "whole run, so one draw would decide the result. Give the generator a seed, as in "
                "np.random.default_rng(1), or leave the chance to each decision."
            )
    return bot


def _build(bot_class: type[Bot], arguments: dict[str, Any], seed: int) -> tuple[Bot, bool]:
    """(an instance, whether building it touched the global generators)."""
    with seeded(seed):
        untouched = random.random(), np.random.random()
    with seeded(seed):
        return bot_class(**arguments), (random.random(), np.random.random()) != untouched


def _alike(bot: Bot, other: Bot) -> bool:
    """In all that a compiled bot can read, or the data among a push/fold bot's attributes."""
    if not plays_from_table(type(bot)):
        return State.of(bot).same_numbers(State.of(other))
    return digest_of(_data(vars(bot), _DEPTH)) == digest_of(_data(vars(other), _DEPTH))


def _data(value: Any, depth: int) -> Any:
    if isinstance(value, numbers.Number | str | np.ndarray):
        return None if getattr(value, "dtype", None) == np.dtype(object) else value
    if isinstance(value, set | frozenset):
        return sorted(repr(it) for it in value if isinstance(it, numbers.Number | str))
    inner = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    items = value if isinstance(value, list | tuple) else inner.values()
    return [_data(it, depth - 1) for it in items] if depth and not callable(value) else None


def _line_that_draws(bot_class: type[Bot]) -> str:
    """The first that looks like it, in `prepare` or `__init__`; else where those begin."""
    lines: list[tuple[str, int, str]] = []
    for name in ("prepare", "__init__"):
        if (method := getattr(bot_class, name)) is not getattr(Bot, name):
            with contextlib.suppress(OSError, TypeError):
                file, (texts, first) = inspect.getfile(method), inspect.getsourcelines(method)
                lines += [(file, first + at, text.strip()) for at, text in enumerate(texts)]
    likely = [line for line in lines if _DRAWS.search(line[2].partition("#")[0])] or lines
    return "{}, line {}:\n    {}".format(*likely[0]) if likely else "See its prepare."
