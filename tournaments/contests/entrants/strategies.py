"""The file in `blueprint("mine.npz")` or `regular("mine.npz")`: a user's, though the bot is not."""

import dataclasses
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tournaments.contests.entrants import roster
from tournaments.contests.entrants.naming import BotName

BLUEPRINT, REGULAR = "blueprint", "regular"


def is_blueprint(name: BotName) -> bool:
    return name.source.lower() == BLUEPRINT and not name.class_name


def file_of(name: BotName) -> str:
    """Empty for any other bot."""
    given = name.keywords.get("file", name.positional[0] if name.positional else "")
    takes_one = name.source.lower() in (BLUEPRINT, REGULAR) and not name.class_name
    return given if takes_one and isinstance(given, str) and "\0" not in given else ""


def anchored(name: BotName, folder: Path) -> BotName:
    """With its file made absolute, starting from this folder."""
    return moved(name, lambda file: (folder / os.path.expanduser(file)).absolute())  # noqa: PTH111


def moved(name: BotName, here: Callable[[Path], Path]) -> BotName:
    if not (file := file_of(name)):
        return name
    positional = name.positional if "file" in name.keywords else name.positional[1:]
    keywords = name.keywords | {"file": str(here(Path(file)))}
    return dataclasses.replace(name, positional=positional, keywords=keywords)


def playbook_of(bot: Any) -> Any:
    """Of the built-in blueprint, or None. A subclass may play otherwise, and so has none."""
    ours = type(bot).__module__ in (f"{roster.PACKAGE}.{BLUEPRINT}", f"bots.{BLUEPRINT}")
    return bot.book() if ours and hasattr(bot, "book") else None
