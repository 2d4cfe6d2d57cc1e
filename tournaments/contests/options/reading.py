"""Reads a run's options, whether they came as flags, from a TOML file or from Python."""

import os
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from evaluator.errors import InputError, keep_secret, suggestion
from evaluator.inputs import (
    fold_key,
    parse_blinds,
    parse_chips,
    parse_count,
    parse_number,
    read_stacks,
)
from evaluator.rules.stakes import Stakes
from harness.processes.limits import Limits
from harness.processes.sandbox import Confinement
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option

MAX_GAMES = 10**12
MAX_CHIPS_IN_PLAY = 10**15  # an amount must fit the 53 bits that a hand's history has for it
_STACKS_SHOWN = 6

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

    def has(self, option: Option) -> bool:
        self._known.add(option.name)
        return option.name in self._given

    def read(self, option: Option, parse: Callable[[Any], Value]) -> Value:
        """`parse` gives something that TOML and JSON can hold, and accepts what it gave."""
        value = parse(self._given[option.name] if self.has(option) else option.default)
        self.resolved[option.name] = value
        return value

    def count(self, option: Option, *, low: int = 1, high: int = MAX_GAMES) -> int:
        return self.read(option, lambda it: parse_count(it, option.name, low=low, high=high))

    def length(self, option: Option) -> int:
        """How many games or hands to play. With a precision to reach, the default has no end."""
        return self.count(option.but(default=MAX_GAMES) if self.has(declared.PRECISION) else option)

    def chips(self, option: Option, big_blind: int, *, low: int = 1) -> int:
        return self.read(option, lambda it: parse_chips(it, option.name, big_blind, low=low))

    def positive(self, option: Option, *, or_zero: bool = False) -> float:
        def parse(value: Any) -> float:
            number = parse_number(value, option.name)
            if number < 0 or not (number or or_zero):
                raise InputError(f"{option.name} must be {'0 or more' if or_zero else 'above 0'}.")
            return number

        return self.read(option, parse)

    def flag(self, option: Option) -> bool:
        def parse(value: Any) -> bool:
            if (word := _word(value)) not in _TRUTHS:
                raise InputError(f"{option.name} must be true or false, not {value!r}.")
            return _TRUTHS[word]

        return self.read(option, parse)

    def choice(self, option: Option, choices: Sequence[str]) -> str:
        def parse(value: Any) -> str:
            if (word := _word(value)) not in choices:
                given = ", and is missing" if value is None else f", not {value!r}"
                hint = suggestion(word, choices)
                raise InputError(f"{option.name} must be one of {', '.join(choices)}{given}.{hint}")
            return word

        return self.read(option, parse)

    def stakes(self) -> Stakes:
        small, big = self.read(declared.BLINDS, lambda it: list(parse_blinds(it)))
        ante = self.chips(declared.ANTE, big, low=0)
        return Stakes(small, big, ante, self.flag(declared.BIG_BLIND_ANTE))

    def stack(self, big_blind: int, entries: int, option: Option = declared.STACK) -> int:
        stack = self.chips(option, big_blind)
        if stack * entries > MAX_CHIPS_IN_PLAY:
            raise InputError(f"stack: there may be at most {MAX_CHIPS_IN_PLAY:,} chips in play.")
        return stack

    def stacks(
        self, big_blind: int, entries: int, option: Option = declared.STACK
    ) -> tuple[int, ...]:
        """Each entry's chips, from `stacks` or else from `option`."""
        if not self.has(declared.STACKS):
            return (self.stack(big_blind, entries, option),) * entries
        if self.has(option):
            raise InputError("stacks gives each entry its chips, so leave out stack.")
        return tuple(self.read(declared.STACKS, lambda it: _stacks(it, big_blind, entries)))

    def limits(self) -> Limits:
        return Limits(*(self.positive(option, or_zero=True) for option in declared.LIMITS))

    def confinement(self, *, may_isolate: bool = True) -> Confinement:
        """The newer options are noted only where they are set, as older releases lack them."""
        sandbox = self.flag(declared.SANDBOX)
        isolate = (may_isolate and self.flag(declared.ISOLATE)) or sandbox
        self.resolved["isolate"] = isolate
        names = self.read(declared.PASS_ENV, _variable_names)
        for key in ("sandbox", "pass_env"):
            if not self.resolved[key]:
                del self.resolved[key]
        for name in names:
            keep_secret(name, os.environ.get(name, ""))
        return Confinement(isolate, sandbox, tuple(names))

    def refuse_misspelling_of(self, option: Option) -> None:
        for key in () if self.has(option) else self._given:
            if hint := suggestion(key, [option.name]):
                raise InputError(f"There is no option '{key}'.{hint}")

    def refuse_the_rest(self, where: str) -> None:
        """A misspelt option is an error, never ignored."""
        for name in sorted(self._given.keys() - self._known):
            raise InputError(
                f"{where} has no option '{name}'.{suggestion(name, self._known)} "
                f"It has: {', '.join(sorted(self._known))}."
            )


def _variable_names(given: Any) -> list[str]:
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    names = [name.strip() for each in listed for name in str(each).split(",")]
    if not all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) for name in names):
        # What was given is not repeated, since it may well be the key itself.
        raise InputError("pass_env takes a variable's name alone, as API_KEY, and not its value.")
    return list(dict.fromkeys(names))


def _stacks(given: Any, big_blind: int, entries: int) -> list[int]:
    stacks = read_stacks(given, big_blind)
    if len(stacks) != entries:
        hint = " Commas alone part the list, so write 1500 and not 1,500."
        raise InputError(
            f"stacks has {len(stacks):,} amount{'s' * (len(stacks) != 1)}, for {entries:,} entries."
            " Give one for each entry." + hint * (len(stacks) > entries)
        )
    if sum(stacks) > MAX_CHIPS_IN_PLAY:
        raise InputError(f"stacks: there may be at most {MAX_CHIPS_IN_PLAY:,} chips in play.")
    return stacks


def stacks_text(stacks: Sequence[int], each: str = "") -> str:
    """For a title. `each` follows the amount if all have the same."""
    if len(set(stacks)) == 1:
        return f"{stacks[0]:,} chips{each}"
    if len(stacks) > _STACKS_SHOWN:
        return f"stacks of {min(stacks):,} to {max(stacks):,}"
    return f"stacks {'/'.join(map(str, stacks))}"
