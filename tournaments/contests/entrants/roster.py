"""The built-in bots, found by path so that a user's own `bots` package cannot hide them."""

import functools
import importlib.util
import inspect
import sys
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from evaluator.jit.cache import ROOT
from harness import Bot
from harness.bot.base import is_compiled, parameters
from harness.bot.pushfold import plays_from_table
from harness.programs import Program
from harness.programs.person import Person

FOLDER = ROOT / "bots"
PACKAGE = "_railbird_roster"
PERSON = "person"


@functools.cache
def package() -> ModuleType:
    spec = importlib.util.spec_from_file_location(PACKAGE, FOLDER / "__init__.py")
    assert spec is not None and spec.loader is not None  # noqa: PT018
    module = sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def names() -> list[str]:
    """With the seat that `play` gives a person, which no list of bots shows."""
    return [*package().NAMES, PERSON]


def built_in(name: str) -> type[Bot]:
    if name == PERSON:
        return Person
    bot_class: type[Bot] = package().built_in(name)
    return bot_class


def playbook_of(bot: Any) -> Any:
    """Of the built-in blueprint, or None. A subclass may play otherwise, and so has none."""
    ours = type(bot).__module__ in (f"{PACKAGE}.blueprint", "bots.blueprint")
    return bot.book() if ours and hasattr(bot, "book") else None


@dataclass(frozen=True)
class Listing:
    name: str
    kind: str  # push/fold, compiled, Python or program
    summary: str
    parameters: dict[str, Any]


def built_in_bots() -> list[Listing]:
    listings = []
    for name in package().NAMES:
        bot_class = built_in(name)
        kind = "compiled" if is_compiled(bot_class) else "Python"
        kind = "program" if issubclass(bot_class, Program) else kind
        summary = " ".join((inspect.getdoc(bot_class) or "").split("\n\n")[0].split())
        defaults = {
            key: None if default is inspect.Parameter.empty else default
            for key, default in parameters(bot_class).items()
            if key[0] != "_"
            and (default is inspect.Parameter.empty or isinstance(default, str | int | float))
        }
        listings.append(
            Listing(name, "push/fold" if plays_from_table(bot_class) else kind, summary, defaults)
        )
    return listings
