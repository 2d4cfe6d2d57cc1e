"""The error for bad input, and help with the wording of messages."""

import difflib
from collections.abc import Iterable

_SHORTEST_SECRET = 6  # a value such as "1" is no key, and masking it would garble every message
_secrets: dict[str, str] = {}


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and stands alone."""

    culprit: int | None = None  # the place in a run of the bot that failed to load, if one did


class Outage(InputError):
    """This machine, the sandbox or our own code has failed, and would with any bot."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' for the nearest known word, or '' when none is near."""
    by_folded = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(word.lower(), list(by_folded), n=1, cutoff=0.55)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""


def keep_secret(name: str, value: str) -> None:
    """From now on, `masked` and `printable` put this variable's name in place of its value."""
    for part in (value, repr(value)[1:-1], *value.splitlines()):
        if len(part) >= _SHORTEST_SECRET:
            _secrets[part] = f"${name}"


def masked(text: str) -> str:
    """The longest goes first, since one key may hold another."""
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, _secrets[secret])
    return text


def printable(text: str) -> str:
    """No escape sequence of a bot's reaches the terminal of whoever reads this."""
    if (text := masked(text)).isprintable():
        return text
    return "".join(it if it.isprintable() or it in "\n\t" else repr(it)[1:-1] for it in text)


def on_one_line(text: str) -> str:
    """A name or a note, which must not move the cursor."""
    return "".join(it if it.isprintable() else " " if it.isspace() else "?" for it in text)
