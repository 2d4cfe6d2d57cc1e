"""Finding another framework's bot in a module, and importing it afresh for each game."""

import contextlib
import importlib.util
import os
import sys
import weakref
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from evaluator.errors import InputError
from harness.programs.guests import absent_engine
from harness.programs.guests.fullhouse import FullhouseGuest
from harness.programs.guests.guest import Guest
from harness.programs.guests.pypokerengine import PyPokerEngineGuest
from tournaments.contests.entrants.kinds import RAILBIRD, kind_of_source
from tournaments.contests.entrants.scopes import Scope, active

ENGINE = "pypokerengine"


def players_in(module: ModuleType) -> dict[str, type]:
    """PyPokerEngine's, by the names that the module has for them."""
    return {
        name: it
        for name, it in vars(module).items()
        if isinstance(it, type) and hasattr(it, "respond_to_ask") and name != "BasePokerPlayer"
    }


def find_guest(
    module: ModuleType, class_name: str, scope: Scope, terms: dict[str, Any]
) -> type[Guest] | None:
    """`module` has been imported in `scope`, and has no bot of our own kind."""
    file, players = Path(module.__file__ or ""), players_in(module)
    own = [*{it: name for name, it in players.items() if it.__module__ == module.__name__}.values()]
    if class_name:
        own = [class_name] * (class_name in players)
    elif callable(getattr(module, "setup_ai", None)):
        own = ["setup_ai"]
    if len(own) > 1:
        choices = " or ".join(f"{file.name}::{name}" for name in own)
        raise InputError(f"{file.name} has several bots. Name one: {choices}.")
    base: Any
    if own:
        base, variables = PyPokerEngineGuest, {}
        members = {"terms": terms, "maker": staticmethod(lambda fresh: getattr(fresh, own[0]))}
    elif not class_name and callable(getattr(module, "decide", None)):
        base, variables, members = FullhouseGuest, _fullhouse_variables(file), {}
    else:
        return None
    name = module.__name__
    members["new_visit"] = staticmethod(lambda: FreshImport(scope, name, file, variables))
    scope.needs_switching = True
    guest: type[Guest] = type(base)(class_name or file.name, (base,), members)
    return guest


@contextlib.contextmanager
def guest_environment(file: Path | None, scope: Scope) -> Iterator[None]:
    """What a guest's engine would provide, for the first import of a file that may be a guest."""
    if _AbsentEngine not in sys.meta_path:
        sys.meta_path.append(_AbsentEngine)
    variables = {}
    with contextlib.suppress(SyntaxError, OSError):  # which the import reports
        if file and kind_of_source(scope.files.source(file), file.name) != RAILBIRD:
            variables = _fullhouse_variables(file)
    with _environment(variables):
        yield


class FreshImport:
    """A guest's file and its helpers, with new globals. Its engine gives each its own process."""

    def __init__(self, scope: Scope, name: str, file: Path, variables: dict[str, str]) -> None:
        self._scope, self._variables = scope.twin(), variables
        weakref.finalize(self, self._scope.discard).atexit = False
        with contextlib.chdir(Path.cwd()):
            self.module = self.call(self._import, name, file, name in scope.run_names)

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        with _environment(self._variables), active(self._scope):
            return function(*arguments, **keywords)

    def _import(self, name: str, file: Path, by_file: bool) -> ModuleType:
        return self._scope.run(name, file) if by_file else self._scope.module(name)


class _AbsentEngine:
    """The last of the finders, so that it is asked only where the real one is not installed."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        stand_in = absent_engine.__file__
        return importlib.util.spec_from_file_location(name, stand_in) if name == ENGINE else None


def _fullhouse_variables(file: Path) -> dict[str, str]:
    return {"BOT_PATH": str(file), "BOT_DATA_DIR": str(file.parent / "data")}


@contextlib.contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
