"""The files that a bot's name points to, which must outlast a change of place."""

import dataclasses
import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.bot.base import parameters
from harness.programs import Program
from tournaments.contests.entrants.naming import BLUEPRINT, REGULAR, BotName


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
