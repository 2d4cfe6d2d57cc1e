"""Listing the built-in bots."""

import inspect
from dataclasses import dataclass
from typing import Any

from harness.bot.base import is_compiled, parameters
from harness.bot.pushfold import plays_from_table
from harness.programs import Program
from tournaments.contests.entrants import roster


@dataclass(frozen=True)
class Listing:
    name: str
    kind: str  # push/fold, compiled, Python or program
    summary: str
    parameters: dict[str, Any]


def built_in_bots() -> list[Listing]:
    listings = []
    for name in roster.package().NAMES:
        bot_class = roster.built_in(name)
        kind = "compiled" if is_compiled(bot_class) else "Python"
        kind = "program" if issubclass(bot_class, Program) else kind
        summary = " ".join((inspect.getdoc(bot_class) or "").split("\n\n")[0].split())
        defaults = {
            key: None if default is inspect.Parameter.empty else default
            for key, default in parameters(bot_class).items()
            if key[0] != "_"
            and (default is inspect.Parameter.empty or isinstance(default, str | int | float))
        }
        listings.append(
            Listing(name, "push/fold" if plays_from_table(bot_class) else kind, summary, defaults)
        )
    return listings
