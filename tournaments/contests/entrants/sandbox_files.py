"""Where a user's bot is loaded, and which files are its own in a sandbox."""

import os
import shlex
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from harness.processes.sandbox import Confinement, Sandbox
from tournaments.contests.entrants.folders import MAIN_FILE, listed
from tournaments.contests.entrants.naming import BotName

_STORES = "run.sqlite", "club.sqlite"


class Placement(NamedTuple):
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
