"""From a bot's name to its class, and to a first instance."""

import contextlib
import dataclasses
import inspect
from pathlib import Path
from types import ModuleType
from typing import Any

from evaluator.errors import InputError, suggestion
from harness import Bot, PushFoldBot
from harness.bot.base import parameters
from harness.engine.faults import own_traceback
from harness.seats.steadiness import build_steady
from tournaments.contests.entrants import roster
from tournaments.contests.entrants.guests import find_guest, players_in
from tournaments.contests.entrants.importing import import_file, import_module
from tournaments.contests.entrants.kinds import LOOKED_FOR
from tournaments.contests.entrants.naming import BotName
from tournaments.contests.entrants.scopes import Scope

_TERMS = "_terms"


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
    elif source.lower() in roster.names():
        return roster.built_in(source.lower())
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
