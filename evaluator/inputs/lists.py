"""Lists of amounts, where a comma may part the list or group thousands."""

import re
from collections.abc import Iterable
from typing import Any

from evaluator.errors import InputError
from evaluator.inputs.numbers import parse_chips, parse_number, without_currency

# A street's sizes as shares of the pot: those of the first bet, of a raise of that, and so on.
Menu = tuple[tuple[float, ...], ...]
MAX_SIZES = 7  # which with fold, call and all in make ten actions

_WORD = re.compile(r"[^\s;/\[\]()]+(?: ?bbs?\b)?", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?: ?bbs?)?", re.IGNORECASE)


def listed(given: Any) -> list[Any]:
    """The items of a list or an array, or else the one item given."""
    given = given.tolist() if hasattr(given, "tolist") else given
    is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | dict | set)
    return list(given) if is_list else [given]


def is_cut_from_a_number(part: str) -> bool:
    """As the 000 of 5,000 is."""
    return bool(re.match(r"0\d\d", part))


def listed_stacks(given: Any, name: str = "stacks") -> list[Any]:
    """From a list, or a line. A comma groups thousands only where something else parts the line."""
    if not isinstance(given, str):
        return listed(given)
    words = [without_currency(it) for word in _WORD.findall(given) if (it := word.strip(","))]
    if len(words) == 1:
        words = [without_currency(it) for it in words[0].split(",") if it]
    for word in words:
        if is_cut_from_a_number(word) or ("," in word and not _GROUPED.fullmatch(word)):
            raise InputError(
                f"{name}: in '{given[:60]}' a comma or space may part the list or be within a "
                "number. Part the stacks with slashes, or write 1500 and not 1,500."
            )
    return words


def read_stacks(given: Any, big_blind: int, name: str = "stacks", *, low: int = 1) -> list[int]:
    """Whole chips, from a list or a line such as 5000,3000, 5,000 3,000 or 10bb/25bb."""
    parts = enumerate(listed_stacks(given, name), 1)
    return [parse_chips(it, f"{name}: stack {n}", big_blind, low=low) for n, it in parts]


def read_menu(given: Any, name: str) -> Menu:
    """From `0.5,1/1`, from `none`, or from lists such as [[0.5, 1], [1]] and [0.5, 1]."""
    if isinstance(given, str):
        text = "" if given.strip().lower() == "none" else given
        given = [re.findall(r"[^\s,;]+", level) for level in text.split("/")]
    elif not isinstance(given, list | tuple):
        given = [[given]]
    elif not all(isinstance(level, list | tuple) for level in given):
        given = [given]
    menu = tuple(tuple(sorted({parse_number(it, name) for it in level})) for level in given)
    if any(len(level) > MAX_SIZES or (level and level[0] <= 0) for level in menu):
        raise InputError(
            f"{name} takes up to {MAX_SIZES} shares of the pot above 0 for each bet or raise. "
            "0.5,1/0.75 bets half the pot or the pot, and raises three quarters of it."
        )
    return menu
