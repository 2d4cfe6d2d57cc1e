"""Keeping the keys of paid services out of a run's spec."""

import re
from collections.abc import Iterable

from evaluator.errors import KEY_NAME, LIKE_A_KEY, InputError, masked
from tournaments.contests.entrants.entrant import Entrant

# In a command or an address, as `KEY=...`, `--api-key ...` or `?token=...`.
_SETTING = re.compile(r"(?:\b(?=\w+=)|(?<=-))(\w+)(?=[= ]['\"]?([\w+=:-]+))")


def refuse_keys_in(entrants: Iterable[Entrant]) -> None:
    """A bot's arguments are stored as they are given."""
    for name in (entrant.bot_name for entrant in entrants):
        arguments = {key: it for key, it in name.keywords.items() if key != "folder"}
        if _holds_a_key([name.positional, arguments]):
            raise InputError(
                f"An argument of {name.source} holds a key, and a run stores its bots' "
                "arguments. Have the bot read the key from an environment variable."
            )


def _holds_a_key(value: object, name: str = "") -> bool:
    if isinstance(value, dict):
        return any(_holds_a_key(it, str(key)) for key, it in value.items())
    if isinstance(value, list | tuple | set):
        return any(_holds_a_key(it, name) for it in value)
    if not isinstance(value, str):
        return False
    named = [(name, value), *_SETTING.findall(value)]
    return masked(value) != value or any(
        KEY_NAME.search(key) and LIKE_A_KEY.fullmatch(it) for key, it in named
    )
