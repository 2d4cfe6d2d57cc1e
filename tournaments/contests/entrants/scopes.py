"""Each bot's own modules, kept apart from every other bot's, whatever they are called.

A bot's modules are in `sys.modules` only while its scope is the active one, so that they have their
real names for `pickle` and `importlib`. A module that is named like one of Python's or ours goes
under a private name, and only the bot's own import statements lead there.
"""

import builtins
import contextlib
import copy
import importlib.util
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, cast

from tournaments.contests.entrants import roster
from tournaments.contests.entrants.files import BotFiles, is_library, unnoticed

_PRIVATE = "_own"
_A_BOT = re.compile(rb"^class \w+\((\w+\.)?\w*Bot\)", re.MULTILINE)

_active: "Scope | LazyScopes | None" = None
_switching = threading.RLock()


class Scope:
    """Modules are looked for in `folders`, and in those that the bot puts on `sys.path`."""

    def __init__(self, folders: Sequence[Path], files: BotFiles) -> None:
        self.files, self._folders = files, list(map(str, dict.fromkeys(folders)))
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._own: dict[str, ModuleType] = {}
        self._displaced: dict[str, ModuleType] = {}
        self._path: list[str] = []
        self._shadows: dict[str, bool] = {}
        if not isinstance(sys.meta_path[0], _Finder):
            sys.meta_path.insert(0, _Finder())
        # The names in `sys.modules` that are its own while it is active. From the start, those are
        # any that it shares with the user's script or notebook.
        tops = {it.stem for folder in folders for it in folder.glob("*")}
        tops = {it for it in tops & sys.modules.keys() if not _is_reserved(it) and self._has(it)}
        self._names = {name for name in sys.modules if name.partition(".")[0] in tops}
        self.run_names: set[str] = set()  # of the modules that it has imported by file
        self.needs_switching = False  # before each call, as its code can tell a lazy switch
        self.switches_itself = False  # as a guest does, to a twin
        self._code: dict[str, CodeType] = {}  # by file

    def twin(self) -> "Scope":
        """Another on the same files, in which nothing has been imported yet."""
        twin = copy.copy(self)
        twin._builtins = vars(builtins) | {"__import__": twin._import}
        twin._own, twin._displaced, twin._names = {}, {}, set(self._names)
        return twin

    def discard(self) -> None:
        """Free what its modules hold now. Their functions would keep it until a full collection."""
        for module in self._own.values():
            if vars(module).get("__builtins__") is self._builtins:
                vars(module).clear()

    @property
    def can_switch_lazily(self) -> bool:
        """Whether it is one file, which does not look at `sys.modules` or `sys.path` itself."""
        return self._names <= self.run_names and not self.needs_switching

    @property
    def shadows_any(self) -> bool:
        """Whether it has imported a module of its own in place of a library."""
        return _PRIVATE in self._names

    def run(self, name: str, file: Path) -> ModuleType:
        """Import a file under this name. The scope must be active."""
        spec = importlib.util.spec_from_file_location(name, file, loader=_Loader(self, name, file))
        assert spec and spec.loader  # noqa: PT018
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        self._names.add(name)
        self.run_names.add(name)
        spec.loader.exec_module(module)
        return module

    def module(self, name: str) -> ModuleType:
        """As the bot's own `import` would find it."""
        return cast(ModuleType, self._import(name, fromlist=["__name__"]))

    def claim(self, names: Iterable[str]) -> None:
        """Those of these modules that lie in its folders, though it made them by hand."""
        for name in names:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if file and any(map(Path(file).is_relative_to, self.places)) and not is_library(file):
                self._names.add(name)

    @property
    def places(self) -> list[str]:
        added = [it for it in sys.path if it not in self._path] if self is _active else []
        own = [os.path.abspath(it) for it in added if not is_library(it)]  # noqa: PTH100
        return list(dict.fromkeys(own + self._folders))

    def _enter(self) -> None:
        _move(self._names, sys.modules, self._displaced)
        _move(self._names, self._own, sys.modules)
        self._path = sys.path.copy()

    def _leave(self) -> None:
        _move(self._names, sys.modules, self._own)
        if self._displaced:
            _move(self._names, self._displaced, sys.modules)
        if sys.path != self._path:
            self._folders = self.places
            sys.path[:] = [
                it for it in dict.fromkeys(sys.path) if it in self._path or is_library(it)
            ]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if self is not _needed_scope():  # in a thread of the bot's, during another's call
            with _switching, active(self):
                return self._import(name, globals, locals, fromlist, level)
        top = name.partition(".")[0]
        self.needs_switching |= top in ("sys", "importlib")
        if level or not self._shadows_a_library(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{_PRIVATE}.{name}", fromlist=fromlist)
        return module if fromlist else getattr(module, top)

    def _shadows_a_library(self, top: str) -> bool:
        """A bot's file that happens to be called random.py is not what `import random` means."""
        if top not in self._shadows:
            spec = _is_reserved(top) and top not in ("harness", "__main__") and self._has(top)
            source = Path(spec.origin) if spec and spec.origin else None
            with unnoticed():
                self._shadows[top] = bool(source and not _A_BOT.search(source.read_bytes()))
        return self._shadows[top]

    def _has(self, top: str) -> ModuleSpec | None:
        """A folder with no __init__.py gives way to an installed package, as in Python."""
        places = [place for place in self.places if not is_library(Path(place, top))]
        spec = PathFinder.find_spec(top, places)
        installed = spec and not spec.origin and top != "bots" and PathFinder.find_spec(top)
        return None if installed and installed.origin else spec

    def _find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if name == _PRIVATE:
            spec: ModuleSpec | None = ModuleSpec(name, None, is_package=True)
        elif name != top:
            spec = PathFinder.find_spec(name, path) if top in self._names else None
        else:
            spec = None if _is_reserved(name) else self._has(name)
        if spec is None:
            return None
        self._names.add(name)
        if not spec.origin:  # a plain list, or Python would look for its folders on sys.path again
            inside = (Path(it, name.rpartition(".")[2]) for it in path or self.places)
            folders = [str(it) for it in inside if it.is_dir() and not is_library(it)]
            spec.submodule_search_locations = self.places if name == _PRIVATE else folders
        elif isinstance(spec.loader, SourceFileLoader) and not is_library(spec.origin):
            spec.loader = _Loader(self, name, spec.origin)
        if name == "bots" and spec.submodule_search_locations:  # theirs first, and then the roster
            spec.submodule_search_locations.append(str(roster.FOLDER))
            spec.loader = _Loader(self, name, spec.origin or "")
        return spec


def _move(names: set[str], source: dict[str, ModuleType], target: dict[str, ModuleType]) -> None:
    for name in names:
        if name in source:
            target[name] = source.pop(name)


class LazyScopes:
    """Active in place of all these scopes, since a switch takes longer than a simple decision.

    Once a bot imports, opens a file or has its module looked up, the scope that is `running`
    becomes the active one. `on_end` must then see that each later call activates its own.
    """

    def __init__(
        self, scopes: list[Scope], running: Callable[[], Scope | None], on_end: Callable[[], None]
    ) -> None:
        self._scopes, self.running, self._on_end = scopes, running, on_end

    def _enter(self) -> None:
        for scope in self._scopes:
            sys.modules.update({name: _stand_in(name, it) for name, it in scope._own.items()})

    def _leave(self) -> None:
        for scope in self._scopes:
            for name in scope._own:
                sys.modules.pop(name, None)
        self._on_end()


def _stand_in(name: str, module: ModuleType) -> ModuleType:
    """What `pickle` and the like find under this name, which two bots of one file share."""

    class StandIn(ModuleType):
        def __getattribute__(self, attribute: str) -> Any:
            return getattr(sys.modules.get(name, module) if _needed_scope() else module, attribute)

    return StandIn(name)


def _needed_scope() -> Scope | None:
    """The active one. Within a bot's call, asking for it ends a `LazyScopes`."""
    if isinstance(lazy := _active, LazyScopes) and (scope := lazy.running()):
        activate(scope)
    return current if isinstance(current := _active, Scope) else None


def _is_reserved(top: str) -> bool:
    """Whether other code in this process may need the module of this name."""
    if top in sys.stdlib_module_names or top in ("evaluator", "harness", "tournaments", "__main__"):
        return True
    file = getattr(sys.modules.get(top), "__file__", None)
    return top != "bots" and bool(file and is_library(file))


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return scope._find(name, path) if (scope := _needed_scope()) else None


class _Loader(SourceFileLoader):
    """From the source itself: cached bytecode misses an edit made within the same second."""

    def __init__(self, scope: Scope, name: str, file: str | Path) -> None:
        super().__init__(name, str(file))
        self._scope = scope

    def get_code(self, fullname: str) -> CodeType:
        known = self._scope._code
        if self.path not in known:
            source = self._scope.files.source(self.path) if self.path else b""
            known[self.path] = self.source_to_code(source, self.path)
        return known[self.path]

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._scope._builtins
        if self.name == "bots":
            vars(module)["__getattr__"] = roster.package().__getattr__
        super().exec_module(module)


def activate(scope: Scope | LazyScopes | None) -> Scope | LazyScopes | None:
    """None is the process's own modules. Returns what was active."""
    global _active
    if scope is not (before := _active):
        with _switching:
            if _active:
                _active._leave()
            _active = scope
            if scope:
                scope._enter()
    return before


@contextlib.contextmanager
def active(scope: Scope | None) -> Iterator[None]:
    before = activate(scope)
    try:
        yield
    finally:
        activate(before)


def running_bots_files() -> BotFiles | None:
    return scope.files if (scope := _needed_scope()) else None
