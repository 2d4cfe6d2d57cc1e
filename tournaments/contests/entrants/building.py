"""From a bot's name to its class, imported in a scope of its own, and to a first instance."""

import contextlib
import dataclasses
import hashlib
import importlib
import inspect
import linecache
import numbers
import os
import random
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from evaluator.errors import InputError, suggestion
from evaluator.jit.cache import imports_in
from harness import Bot, PushFoldBot
from harness.bot.base import parameters
from harness.bot.pushfold import plays_from_table
from harness.compiler.reach import digest_of
from harness.compiler.state import State
from harness.engine.faults import own_traceback
from harness.processes.process import supervision
from harness.seats.generators import seeded
from harness.seats.lineup import runs_natively
from tournaments.contests.entrants import roster
from tournaments.contests.entrants.files import BotFiles, is_library
from tournaments.contests.entrants.guests import ENGINE, find_guest, guest_environment, players_in
from tournaments.contests.entrants.kinds import LOOKED_FOR
from tournaments.contests.entrants.naming import BotName
from tournaments.contests.entrants.scopes import Scope

_TERMS = "_terms"

_importing: list[str] = []

_QUICK_SECONDS = 0.5
_DEPTH = 4  # of lists and objects within attributes
_DRAWS = re.compile(r"random|rng|secrets|uuid|time\(")


def with_terms(name: BotName, terms: dict[str, Any]) -> BotName:
    """A name to load by, in any process. Only a guest is given the terms."""
    return dataclasses.replace(name, keywords=name.keywords | {_TERMS: terms}) if terms else name


def find_class(name: BotName, scope: Scope) -> type[Bot]:
    """The scope must be active."""
    source = name.source
    if name.is_file:
        if not (path := Path(source)).is_file() and str(path.resolve()) not in scope.files.sources:
            others = [other.name for other in path.parent.glob("*.py")]
            raise InputError(f"There is no bot file {path}.{suggestion(path.name, others)}")
        module = import_file(path.resolve(), scope)
    elif name.class_name:
        module = import_module(source, scope)
    elif name.built_in in roster.names():
        return roster.built_in(name.built_in)
    else:
        nearby = [*roster.names(), *(file.name for file in Path.cwd().glob("*.py"))]
        raise InputError(
            f"There is no bot '{source}'.{suggestion(source, nearby)} `railbird bots` lists the "
            "built-in ones; your own is FILE.py, FILE.py::Class or package.module::Class."
        )
    return _pick_class(module, name, scope)


def _pick_class(module: ModuleType, name: BotName, scope: Scope) -> type[Bot]:
    where = Path(name.source).name
    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value not in (Bot, PushFoldBot)
    }
    if name.class_name in classes:
        return classes[name.class_name]
    own = list(dict.fromkeys(it for it in classes.values() if it.__module__ == module.__name__))
    own = [bot_class for bot_class in own if not inspect.isabstract(bot_class)] or own
    if name.class_name or not own:
        if guest := find_guest(module, name.class_name, scope, name.keywords.get(_TERMS, {})):
            return guest
        if name.class_name:
            known = [*classes, *players_in(module)]
            hint = suggestion(name.class_name, known) or f" It has: {', '.join(known) or 'none'}."
            raise InputError(f"{where} has no Bot class '{name.class_name}'.{hint}")
        raise InputError(
            f"{where} has no bot. We looked for {LOOKED_FOR}. `railbird new` writes one."
        )
    if len(own) > 1:
        choices = " or ".join(f"{where}::{bot_class.__name__}" for bot_class in own)
        raise InputError(f"{where} has several bots. Name one: {choices}.")
    return own[0]


def build(bot_class: type[Bot], name: BotName) -> Bot:
    title = bot_class.__name__
    if inspect.isabstract(bot_class):
        missing = " and ".join(sorted(bot_class.__abstractmethods__))
        raise InputError(f"{title} needs a method {missing}(self, spot).")
    arguments = name.arguments(parameters(bot_class), title)
    arguments.pop(_TERMS, None)
    try:
        with contextlib.chdir(Path.cwd()):
            return build_steady(bot_class, arguments)
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise InputError(f"{title} cannot be set up:\n{own_traceback(error)}") from None


def refuse_while_importing(what: str) -> None:
    if _importing:
        raise InputError(
            f"{_importing[-1]} starts {what} when it is imported as a bot. Put that call under "
            "`if __name__ == '__main__':`."
        )


def import_file(path: Path, scope: Scope) -> ModuleType:
    with _guarded(path.name, scope), guest_environment(path, scope):
        digest = hashlib.sha256(bytes(path) + scope.files.source(path)).hexdigest()
        return scope.run(f"_bot_{digest[:16]}", path)


def import_module(name: str, scope: Scope) -> ModuleType:
    with _guarded(name, scope), guest_environment(None, scope):
        module = scope.module(name)
        if file := getattr(module, "__file__", None):
            scope.files.source(Path(file).resolve())
        return module


def add_later_imports(files: BotFiles, folders: list[Path]) -> None:
    """Add the modules in `folders` that an import statement names, though it has not yet run."""
    found = [Path(file) for file in files.digests if file in files.sources]
    for file in found:
        for dots, name in imports_in(files.source(file)):
            parts = name.split(".") if name else []
            for folder in file.parents[dots - 1 : dots] if dots else folders:
                places = [folder.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
                modules = [it for at in places for it in (at / "__init__.py", Path(f"{at}.py"))]
                modules = [it for it in modules if os.access(it, os.R_OK) and not is_library(it)]
                found += [module for module in modules if module not in found]
                if modules:
                    break


@contextlib.contextmanager
def _guarded(what: str, scope: Scope) -> Iterator[None]:
    """What a module draws as it is imported is the same in every process."""
    importlib.invalidate_caches()
    linecache.checkcache()
    before = set(sys.modules)
    _importing.append(what)
    try:
        with contextlib.chdir(Path.cwd()), seeded(0):  # the user's paths must still mean the same
            yield
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) and not supervision.supervised:
            raise
        missing = isinstance(error, ModuleNotFoundError) and str(error.name).startswith(ENGINE)
        hint = "\nIt needs the real engine: pip install PyPokerEngine" * missing
        raise InputError(f"{what} does not import:\n{own_traceback(error)}{hint}") from None
    finally:
        _importing.pop()
        scope.claim(sys.modules.keys() - before)


class Unsteady(InputError):
    """Two instances of a bot that is built only once were not alike."""


def build_steady(bot_class: type[Bot], arguments: dict[str, Any]) -> Bot:
    """An instance, or Unsteady. One that is slow to build is built twice only if it has drawn.

    A plain bot is built for each game, under that game's seed, and may draw what it likes.
    """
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
