"""Reads a run's options, whether they came as flags, from a TOML file or from Python."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from evaluator.errors import InputError, suggestion
from evaluator.reading import fold_key, parse_blinds, parse_chips, parse_count, parse_number
from harness.stakes import Stakes

MAX_GAMES = 10**12
MAX_CHIPS_IN_PLAY = 10**15  # an amount must fit the 53 bits that a hand's history has for it

Value = TypeVar("Value")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _word(value: Any) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


class Options:
    """Each option is read once, and noted in `resolved` in a form that reads back the same.

    None counts as not given. Files are named relative to `folder`.
    """

    def __init__(self, given: Mapping[str, Any], folder: Path | None = None) -> None:
        self._given = {fold_key(key): value for key, value in given.items() if value is not None}
        self._known: set[str] = set()
        self.folder = folder or Path()
        self.resolved: dict[str, Any] = {}

    def has(self, name: str) -> bool:
        self._known.add(name)
        return name in self._given

    def read(self, name: str, default: Any, parse: Callable[[Any], Value]) -> Value:
        """`parse` gives something that TOML and JSON can hold, and accepts what it gave."""
        value = parse(self._given[name] if self.has(name) else default)
        self.resolved[name] = value
        return value

    def count(self, name: str, default: int, *, low: int = 1, high: int = MAX_GAMES) -> int:
        return self.read(name, default, lambda it: parse_count(it, name, low=low, high=high))

    def length(self, name: str, default: int) -> int:
        """How many games or hands to play. With a precision to reach, the default has no end."""
        return self.count(name, MAX_GAMES if self.has("precision") else default)

    def chips(self, name: str, default: int, big_blind: int, *, low: int = 1) -> int:
        return self.read(name, default, lambda it: parse_chips(it, name, big_blind, low=low))

    def positive(self, name: str, default: float | None, *, or_zero: bool = False) -> float:
        def parse(value: Any) -> float:
            number = parse_number(value, name)
            if number < 0 or not (number or or_zero):
                raise InputError(f"{name} must be {'0 or more' if or_zero else 'above 0'}.")
            return number

        return self.read(name, default, parse)

    def flag(self, name: str, default: bool = False) -> bool:
        def parse(value: Any) -> bool:
            if (word := _word(value)) not in _TRUTHS:
                raise InputError(f"{name} must be true or false, not {value!r}.")
            return _TRUTHS[word]

        return self.read(name, default, parse)

    def choice(self, name: str, default: str | None, choices: Sequence[str]) -> str:
        def parse(value: Any) -> str:
            if (word := _word(value)) not in choices:
                given = ", and is missing" if value is None else f", not {value!r}"
                raise InputError(
                    f"{name} must be one of {', '.join(choices)}{given}.{suggestion(word, choices)}"
                )
            return word

        return self.read(name, default, parse)

    def stakes(self) -> Stakes:
        """The options `blinds`, `ante` and `big_blind_ante`."""
        small, big = self.read("blinds", "1/2", lambda it: list(parse_blinds(it)))
        return Stakes(small, big, self.chips("ante", 0, big, low=0), self.flag("big_blind_ante"))

    def stack(self, default: int, big_blind: int, entries: int) -> int:
        stack = self.chips("stack", default, big_blind)
        if stack * entries > MAX_CHIPS_IN_PLAY:
            raise InputError(f"stack: there may be at most {MAX_CHIPS_IN_PLAY:,} chips in play.")
        return stack

    def refuse_misspelling_of(self, name: str) -> None:
        for key in self._given:
            if hint := suggestion(key, [name]):
                raise InputError(f"There is no option '{key}'.{hint}")

    def refuse_the_rest(self, where: str) -> None:
        """A misspelt option is an error, never ignored."""
        for name in sorted(self._given.keys() - self._known):
            raise InputError(
                f"{where} has no option '{name}'.{suggestion(name, self._known)} "
                f"It has: {', '.join(sorted(self._known))}."
            )
