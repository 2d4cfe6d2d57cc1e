"""The built-in bots, found by path so that a user's own `bots` package cannot hide them."""

import functools
import importlib.util
import sys
from types import ModuleType

from evaluator.jit.cache import ROOT
from harness import Bot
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
