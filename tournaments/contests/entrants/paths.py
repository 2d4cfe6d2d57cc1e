"""The files that a bot's name points to: where they or their copies lie, and a sandbox for them."""

import dataclasses
import os
import shlex
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from harness.bot.base import parameters
from harness.processes.sandbox import Confinement, Sandbox
from harness.programs import Program
from tournaments.contests.entrants.folders import MAIN_FILE, listed
from tournaments.contests.entrants.naming import BLUEPRINT, REGULAR, BotName

_STORES = "run.sqlite", "club.sqlite"


def strategy_file(name: BotName) -> str:
    """The user's file in `blueprint("mine.npz")` or `regular("mine.npz")`. Others have none."""
    given = name.keywords.get("file", name.positional[0] if name.positional else "")
    takes_one = name.built_in in (BLUEPRINT, REGULAR)
    return given if takes_one and isinstance(given, str) and "\0" not in given else ""


def anchored(name: BotName, folder: Path) -> BotName:
    """With its file, or a program's folder, made absolute, starting from this folder."""

    def absolute(path: str | Path) -> Path:
        return (folder / os.path.expanduser(path)).absolute()  # noqa: PTH111

    if name.is_file:
        return dataclasses.replace(name, source=str(absolute(name.source)))
    if not name.is_program:
        return _with_strategy_at(name, absolute)
    arguments = _by_keyword(name)
    own = arguments.get("folder", ".")
    if isinstance(own, str) and "\0" not in own:
        arguments["folder"] = os.path.realpath(absolute(own))
    return BotName(name.source, keywords=arguments)


def moved(name: BotName, here: Callable[[Path], Path]) -> BotName:
    """`here` gives a path's copy. A program's word with none, as an interpreter, stays as it is."""

    def copy_of(word: str) -> str:
        if not Path(word).is_absolute():
            return word
        return str(copy) if os.path.isfile(copy := here(Path(word))) else word  # noqa: PTH113

    if name.is_file:
        path = Path(name.source)
        # The copy lies where a link led at home, which this machine may not be able to tell.
        copy = here(path) if here(path).is_file() else here(path.resolve())
        return dataclasses.replace(name, source=str(copy))
    if not name.is_program:
        return _with_strategy_at(name, here)
    arguments = _by_keyword(name)
    folder = here(Path(arguments["folder"]))
    arguments["folder"] = str(folder) if folder.is_dir() else "."
    arguments["command"] = shlex.join(map(copy_of, shlex.split(arguments["command"])))
    if files := arguments.get("files"):
        arguments["files"] = list(map(copy_of, [files] if isinstance(files, str) else files))
    return BotName(name.source, keywords=arguments)


def _with_strategy_at(name: BotName, here: Callable[[Path], Path]) -> BotName:
    if not (file := strategy_file(name)):
        return name
    positional = name.positional if "file" in name.keywords else name.positional[1:]
    keywords = name.keywords | {"file": str(here(Path(file)))}
    return dataclasses.replace(name, positional=positional, keywords=keywords)


def _by_keyword(name: BotName) -> dict[str, Any]:
    return name.arguments(parameters(Program), name.source)  # type: ignore[type-abstract]


class Placement(NamedTuple):
    """Where a user's bot is loaded."""

    confinement: Confinement = Confinement()
    game: tuple[int, Stakes] | None = None  # the stack and the stakes
    everyones_files: frozenset[Path] = frozenset()  # the `named_files` of all who play


def named_files(name: BotName) -> list[Path]:
    """Those that a bot's name points to, found without running anything."""
    if name.is_file:
        return [Path(name.source).resolve()]
    if name.is_program:
        try:
            words = shlex.split(str(name.keywords.get("command", "")))
        except ValueError:
            return []  # loading it will say why
        found = [Path(str(name.keywords["folder"]), word) for word in words]
    else:
        top = name.source.partition(".")[0]
        found = [Path(top), Path(f"{top}.py")] if name.class_name and top else []
    return [path.resolve() for path in found if os.path.exists(path)]  # noqa: PTH110


def sandbox_for(name: BotName, folder: Path | None, everyones: Collection[Path]) -> Sandbox:
    """It shows the bot's file, or its `folder`. A bot.py has its folder unless that is shared."""
    files = named_files(name)
    rivals = set(everyones) - set(files)
    if name.is_program:
        return Sandbox(_own_files(folder, rivals) if folder else (), Path(name.keywords["folder"]))
    if name.is_file:
        if not files[0].is_file():
            raise InputError(f"There is no bot file {name.source}.")
        if files[0].name == MAIN_FILE and not _is_shared(files[0].parent, rivals):
            folder = folder or files[0].parent
    if folder is None:
        return Sandbox(tuple(files), Path.cwd())
    return Sandbox((*files, *_own_files(folder, rivals)), folder)


def _is_shared(folder: Path, rivals: Collection[Path]) -> bool:
    common = Path.home().resolve(), Path(tempfile.gettempdir()).resolve()
    return any(it.is_relative_to(folder) for it in common) or folder in (it.parent for it in rivals)


def _own_files(folder: Path, rivals: Collection[Path]) -> tuple[Path, ...]:
    """What lies there now, apart from hidden names, and whatever is or holds a run or a rival."""
    if not folder.is_dir():
        raise InputError(f"There is no bot folder {folder}.")
    theirs = {folder / "runs", *rivals, *(parent for it in rivals for parent in it.parents)}
    return tuple(it for it in listed(folder) if it not in theirs and not _holds_a_store(it))


def _holds_a_store(path: Path) -> bool:
    names = (name for _, _, files in os.walk(path) for name in files)
    return path.name.startswith(_STORES) or any(name in _STORES for name in names)
