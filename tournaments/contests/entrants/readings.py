"""What built-in bots make of their ranges and of the game, for the user to check."""

import contextlib
from collections.abc import Iterable

from evaluator import InputError, Range
from evaluator.rules.stakes import Stakes
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.naming import BLUEPRINT

_MOST_LISTED = 4  # with more, as in a sweep, only the doubtful ones are shown
_LONGEST = 60


def range_readings(entrants: Iterable[Entrant]) -> list[str]:
    """All the text that a built-in bot takes is ranges. A bad one is refused when it loads."""
    names = [entrant.bot_name for entrant in entrants if entrant.is_built_in]
    given = [it for name in names for it in (*name.positional, *name.keywords.values())]
    ranges: dict[str, Range] = {}
    for text in dict.fromkeys(it for it in given if isinstance(it, str)):
        with contextlib.suppress(InputError):
            ranges[text] = Range(text)
    shown = [text for text in ranges if ranges[text].notes or len(ranges) <= _MOST_LISTED]
    return [_reading(text, ranges[text]) for text in shown]


def substitutions(entrants: list[Entrant], table_size: int, stakes: Stakes) -> list[str]:
    """Where a bot that was named is not the one that plays."""
    blueprints = [it for it in entrants if it.bot_name.built_in == BLUEPRINT]
    where = "whenever three or more are dealt in, as its own play is for two"
    if table_size > 2:
        pros = [it for it in entrants if it.bot_name.built_in == "pro"]
        return _plays_as("tag", blueprints, where) + _plays_as("regular", pros, where)
    shipped = [it for it in blueprints if it.is_built_in and not stakes.big_blind]
    return _plays_as("tag", shipped, "before the flop, as its own play is for a game with blinds")


def _plays_as(other: str, entrants: list[Entrant], where: str) -> list[str]:
    more = f" So do {len(entrants) - 1:,} more." * (len(entrants) > 1)
    return [f"{it.name} plays as {other} {where}.{more}" for it in entrants[:1]]


def _reading(text: str, hands: Range) -> str:
    text = " ".join(text.split())
    name = text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."
    return " ".join([f"'{name}' has {round(hands.combinations, 2):,g} combinations.", *hands.notes])
