"""How the ranges that built-in bots were given have been read, for the user to check."""

import contextlib
from collections.abc import Iterable

from evaluator import InputError, Range
from tournaments.entrants.entrant import Entrant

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


def _reading(text: str, hands: Range) -> str:
    text = " ".join(text.split())
    name = text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."
    return " ".join([f"'{name}' has {round(hands.combinations, 2):,g} combinations.", *hands.notes])
