"""The error for bad input, and help with the wording of messages and the masking of keys."""

import difflib
import os
import re
from collections.abc import Iterable, Mapping

_SHORTEST_SECRET = 6  # a value such as "1" is no key, and masking it would garble every message
_SHORTEST_KEY = 8
_KEY_WORD = "(key|token|secret|passw(or)?d|passphrase)s?"
KEY_NAME = re.compile(rf"{_KEY_WORD}(_?\d+)?$", re.IGNORECASE)
_KEY_WORD_WITHIN = re.compile(rf"{_KEY_WORD}_", re.IGNORECASE)
LIKE_A_KEY = re.compile(r"(?=.*\d)[\w+=:-]{16,}|sk-\S{5,}")
_PASSWORD_IN_ADDRESS = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_secrets: dict[str, str] = {}
_environment_seen: dict[bytes, bytes] = {}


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


def is_key(name: str, value: str) -> bool:
    """With the word inside a variable's name, as in KEY_FILE, the value must look like a key."""
    named = KEY_NAME.search(name) or (_KEY_WORD_WITHIN.search(name) and LIKE_A_KEY.fullmatch(value))
    return len(value) >= _SHORTEST_KEY and bool(named or _PASSWORD_IN_ADDRESS.search(value))


def spellings(name: str, value: str) -> dict[str, str]:
    """The forms in which a key may be shown, each with its mask."""
    parts = value, value.strip(), repr(value)[1:-1], *value.splitlines()
    return {part: f"${name}" for part in parts if len(part) >= _SHORTEST_SECRET}


def keep_secret(name: str, value: str) -> None:
    """From now on, `masked` and `printable` put this variable's name in place of its value."""
    _secrets.update(spellings(name, value))


def notice_keys() -> None:
    """Keep secret those that the environment holds now."""
    held = os.environ._data  # type: ignore[attr-defined]  # which is far quicker to compare
    if held != _environment_seen:
        _environment_seen.clear()
        _environment_seen.update(held)
        for name, value in os.environ.copy().items():
            if is_key(name, value):
                keep_secret(name, value)


def masked(text: str, more: Mapping[str, str] = {}) -> str:
    """Call it before cutting the text. The longest goes first, since one key may hold another."""
    notice_keys()
    secrets = {**more, **_secrets}
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, secrets[secret])
    return text


def printable(text: str) -> str:
    """No escape sequence of a bot's reaches the terminal of whoever reads this."""
    if (text := masked(text)).isprintable():
        return text
    return "".join(it if it.isprintable() or it in "\n\t" else repr(it)[1:-1] for it in text)


def on_one_line(text: str) -> str:
    """A name or a note, which must not move the cursor."""
    return "".join(it if it.isprintable() else " " if it.isspace() else "?" for it in text)
