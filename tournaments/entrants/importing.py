"""Imports a user's bot file, with the modules beside it, apart from every other bot's."""

import contextlib
import hashlib
import importlib
import importlib.util
import linecache
import os
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType

from evaluator.support.cache import imports_in
from evaluator.support.errors import InputError, suggestion
from harness.engine.faults import own_traceback
from tournaments.entrants import roster

_OUR_PACKAGES = ("evaluator", "harness", "tournaments", roster.PACKAGE)

# The modules that the last bot brought in from its own folder. They are forgotten before the next
# bot loads, which may have other modules of the same names, or edited ones.
_beside_last_bot: set[str] = set()
importing: list[str] = []


def import_file(path: Path) -> tuple[ModuleType, list[Path]]:
    """(the module, its file and those that it imported from its folder or the working one)."""
    if not path.is_file():
        others = [other.name for other in path.parent.glob("*.py")]
        raise InputError(f"There is no bot file {path}.{suggestion(path.name, others)}")
    path = path.resolve()
    files = [path]
    with _importing(path.name, [path.parent], files):
        source = path.read_bytes()
        name = f"_bot_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
        loader = SourceFileLoader(name, str(path))
        spec = importlib.util.spec_from_file_location(name, path, loader=loader)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        # From the source itself: cached bytecode misses an edit made within the same second.
        exec(loader.source_to_code(source, str(path)), vars(module))
    return module, _with_later_imports(files, [path.parent, Path.cwd()])


def import_module(name: str) -> tuple[ModuleType, list[Path]]:
    files: list[Path] = []
    with _importing(name, [], files):
        module = importlib.import_module(name)
    own = [Path(file).resolve()] if (file := getattr(module, "__file__", None)) else []
    return module, _with_later_imports(list(dict.fromkeys([*own, *files])), [Path.cwd()])


def _with_later_imports(files: list[Path], folders: list[Path]) -> list[Path]:
    """Adds the modules in `folders` that an import statement names, though it has not yet run."""
    found = list(files)
    for file in found:
        for level, name in imports_in(file.read_bytes() if os.access(file, os.R_OK) else b""):
            parts = name.split(".") if name else []
            if not level and parts[0] in _OUR_PACKAGES:
                continue
            for folder in file.parents[level - 1 : level] if level else folders:
                places = [folder.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
                modules = [it for at in places for it in (at / "__init__.py", Path(f"{at}.py"))]
                modules = [it for it in modules if it.parent != roster.FOLDER and it.is_file()]
                found += [module for module in modules if module not in found]
                if modules:
                    break
    return found


@contextlib.contextmanager
def _importing(what: str, folders: list[Path], files: list[Path]) -> Iterator[None]:
    """Puts `folders` and the working folder first on the path, and adds what loads to `files`."""
    folders = list(dict.fromkeys([*folders, Path.cwd()]))
    for name in _beside_last_bot:
        sys.modules.pop(name, None)
    _beside_last_bot.clear()
    importlib.invalidate_caches()
    linecache.checkcache()
    before, wrote_bytecode = dict(sys.modules), sys.dont_write_bytecode
    sys.path[:0], sys.dont_write_bytecode = map(str, folders), True
    importing.append(what)
    try:
        with contextlib.chdir(Path.cwd()):  # the user's paths must still mean what they did
            _share_bots_package(folders)
            yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise InputError(f"{what} does not import:\n{own_traceback(error)}") from None
    finally:
        importing.pop()
        sys.dont_write_bytecode = wrote_bytecode
        for folder in map(str, folders):
            with contextlib.suppress(ValueError):
                sys.path.remove(folder)
            # Last on the path from now on, for imports inside a method.
            sys.path += [] if folder in sys.path else [folder]
        for name, module in list(sys.modules.items()):
            if before.get(name) is not module and _is_beside(name, module, folders):
                _beside_last_bot.add(name)
                files += [Path(module.__file__)] if getattr(module, "__file__", None) else []  # type: ignore[arg-type]


def _is_beside(name: str, module: ModuleType, folders: list[Path]) -> bool:
    top = name.partition(".")[0]
    namespace = getattr(module, "__dict__", {})
    places = [namespace["__file__"]] if namespace.get("__file__") else namespace.get("__path__", [])
    return top not in _OUR_PACKAGES and any(
        Path(place).is_relative_to(own) and not Path(place).is_relative_to(roster.FOLDER)
        for place in places
        for folder in folders
        for own in (folder / top, folder / f"{top}.py")
    )


def _share_bots_package(folders: list[Path]) -> None:
    """Where the user has a `bots` folder, `bots` means theirs first and then the roster."""
    theirs = [each / "bots" for each in folders if each / "bots" != roster.FOLDER]
    theirs = [folder for folder in theirs if folder.is_dir()]
    if not theirs:
        return
    for name in [name for name in sys.modules if name.partition(".")[0] == "bots"]:
        del sys.modules[name]
    package = importlib.util.module_from_spec(ModuleSpec("bots", None, is_package=True))
    package.__path__ = [str(theirs[0]), str(roster.FOLDER)]
    vars(package)["__getattr__"] = roster.package().__getattr__
    sys.modules["bots"] = package
    if (start := theirs[0] / "__init__.py").is_file():
        package.__file__ = str(start)
        exec(compile(start.read_bytes(), start, "exec"), vars(package))
