"""Finding another framework's bot in a module, and importing it afresh for each game."""

import contextlib
import importlib.util
import operator
import os
import sys
import weakref
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from evaluator.errors import InputError
from evaluator.versions import version_in_force
from harness.bot.base import Bot
from harness.programs.guests import absent_engine
from harness.programs.guests.fullhouse import FullhouseGuest
from harness.programs.guests.guest import Guest
from harness.programs.guests.needs import needs_of
from harness.programs.guests.pypokerengine import PyPokerEngineGuest, unheard_by
from tournaments.contests.entrants.kinds import RAILBIRD, kind_of_source
from tournaments.contests.entrants.scopes import Scope, activate

ENGINE = "pypokerengine"
_environ = os.environ._data  # type: ignore[attr-defined]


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
    members: dict[str, Any] = {}
    tells_all = version_in_force() < 3  # then each call was made, and counted
    if own:
        base, variables = PyPokerEngineGuest, {}
        members = {"terms": terms, "maker": staticmethod(lambda fresh: getattr(fresh, own[0]))}
        kinds = [players[own[0]]] if own[0] in players else players.values()
        tells_all |= not kinds or any(
            {"street_start", "game_update"} - unheard_by(it) for it in kinds
        )
    elif not class_name and callable(getattr(module, "decide", None)):
        base, variables = FullhouseGuest, _fullhouse_variables(file)
        if not tells_all:
            needs = None if scope.shadows_any else needs_of(scope.files.source(file))
            members = {"_needs": needs}
            if not needs or needs.earlier_hands:
                members["hand_ended"] = lambda self, result: self.catch_up(result)
    else:
        return None
    if not tells_all:
        members["on_action_seen"] = Bot.on_action_seen
    name, visit = module.__name__, _SimpleImport if members.get("_needs") else FreshImport
    members["new_visit"] = staticmethod(lambda: visit(scope, name, file, variables))
    scope.needs_switching = scope.switches_itself = True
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
        self._scope = scope.twin()
        self._variables = {os.fsencode(name): os.fsencode(it) for name, it in variables.items()}
        weakref.finalize(self, self._scope.discard).atexit = False
        with contextlib.chdir(Path.cwd()), _environment(variables):
            if name in scope.run_names:
                self.module = self.call(self._scope.run, name, file)
            else:
                self.module = self.call(self._scope.module, name)

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Its variables are in `os.environ` alone, since setting them takes longer than a call."""
        scope, shadowed = activate(self._scope), _environ.keys() & self._variables
        before = shadowed and {name: _environ[name] for name in shadowed}
        _environ.update(self._variables)
        try:
            return function(*arguments, **keywords)
        finally:
            for name in self._variables:
                _environ.pop(name, None)
            _environ.update(before)
            activate(scope)


class _SimpleImport(FreshImport):
    """Of a file that cannot tell which modules and variables are in force during its calls."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.call = operator.call  # type: ignore[method-assign]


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
