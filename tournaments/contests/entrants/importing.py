"""Importing a user's bot in a scope of its own."""

import contextlib
import hashlib
import importlib
import linecache
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from evaluator.errors import InputError
from evaluator.jit.cache import imports_in
from harness.engine.faults import own_traceback
from harness.processes.process import supervision
from harness.seats.generators import seeded
from tournaments.contests.entrants.files import BotFiles, is_library
from tournaments.contests.entrants.guests import ENGINE, guest_environment
from tournaments.contests.entrants.scopes import Scope

_importing: list[str] = []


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
