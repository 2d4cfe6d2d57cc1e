"""Keeping the keys of paid services out of a run's spec, log and store."""

import os
import re
from collections.abc import Iterable

from evaluator.support.errors import InputError, keep_secret, masked
from tournaments.entrants.entrant import Entrant

_KEY_NAME = re.compile(r"(^|_)((api)?key|token|secret|password)$", re.IGNORECASE)
_SHORTEST_KEY = 8
_LIKE_A_KEY = re.compile(r"(?=.*\d)[\w+=:-]{16,}|sk-\S{5,}")


def mask_keys() -> None:
    """From now on, hide the value of each variable that is named like a key."""
    for name, value in os.environ.items():
        if _KEY_NAME.search(name) and len(value) >= _SHORTEST_KEY:
            keep_secret(name, value)


def refuse_keys_in(entrants: Iterable[Entrant]) -> None:
    """A bot's arguments are stored as they are given."""
    mask_keys()
    for name in (entrant.bot_name for entrant in entrants):
        for parameter, value in [*enumerate(name.positional), *name.keywords.items()]:
            if not isinstance(value, str) or parameter == "folder":
                continue
            named = _KEY_NAME.search(str(parameter)) and _LIKE_A_KEY.fullmatch(value)
            if named or masked(value) != value:
                raise InputError(
                    f"An argument of {name.source} holds a key, and a run stores its bots' "
                    "arguments. Have the bot read the key from an environment variable."
                )
