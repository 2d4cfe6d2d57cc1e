"""Where a program's name points: its folder and its files, which must outlast a change of place."""

import dataclasses
import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from harness.bot.base import parameters
from harness.programs import Program
from harness.programs.acpc import GameDefinition
from tournaments.contests.entrants.naming import BotName

ACPC, EXEC = "acpc", "exec"


def is_program(name: BotName) -> bool:
    return name.source.lower() in (ACPC, EXEC) and not name.class_name


def is_acpc(name: BotName) -> bool:
    return is_program(name) and name.source.lower() == ACPC


def anchored(name: BotName, folder: Path) -> BotName:
    """With its `folder` argument made absolute, starting from this one."""
    arguments = _by_keyword(name)
    own = arguments.get("folder", ".")
    if isinstance(own, str) and "\0" not in own:
        arguments["folder"] = os.path.realpath(folder / os.path.expanduser(own))  # noqa: PTH111
    return dataclasses.replace(name, positional=(), keywords=arguments)


def moved(name: BotName, here: Callable[[Path], Path]) -> BotName:
    """An absolute path with no copy, such as an interpreter's, stays as it is."""

    def copy_of(word: str) -> str:
        if not Path(word).is_absolute():
            return word
        return str(copy) if os.path.isfile(copy := here(Path(word))) else word  # noqa: PTH113

    arguments = _by_keyword(name)
    folder = here(Path(arguments["folder"]))
    arguments["folder"] = str(folder) if folder.is_dir() else "."
    arguments["command"] = shlex.join(map(copy_of, shlex.split(arguments["command"])))
    if files := arguments.get("files"):
        arguments["files"] = list(map(copy_of, [files] if isinstance(files, str) else files))
    return dataclasses.replace(name, positional=(), keywords=arguments)


def _by_keyword(name: BotName) -> dict[str, Any]:
    return name.arguments(parameters(Program), name.source)  # type: ignore[type-abstract]


def check_acpc_game(format_name: str, resets_stacks: bool, stack: int, stakes: Stakes) -> None:
    """Refuse a game that the protocol cannot describe."""
    if not resets_stacks:
        raise InputError(
            f"An ACPC client cannot play this {format_name}: the protocol never sends stacks or "
            "blinds, so they must be the same in every hand. Play cash without carry."
        )
    if stakes.ante:
        raise InputError("An ACPC client cannot play with an ante: the protocol has none.")
    GameDefinition(2, stack, stakes.small_blind, stakes.big_blind)
