"""A sweep's grid: a bot's name with a `?` for each parameter, and the values to put there."""

import ast
import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.errors import InputError
from tournaments.contests.entrants.entrant import Entrant

MAX_CANDIDATES = 100

_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_NUMBER = r"[-+]?(?:\d{1,18}\.?\d{0,18}|\.\d{1,18})"
_EXAMPLE = "such as 0.5,0.6,0.7 or 0.5:0.7:0.05"


@dataclass(frozen=True)
class SweptBot:
    """`base` is the bot with its own defaults for the `parameters`."""

    base: Entrant
    parameters: list[str]

    @classmethod
    def read(cls, given: Any, folder: Path) -> "SweptBot | None":
        """None unless `given` is a name with a `?` in it."""
        if not isinstance(given, str):
            return None
        parameters: list[str] = []

        def fill(found: re.Match[str]) -> str:
            if not found["name"]:
                return found[0]
            parameters.append(found["name"])
            return f"{found['name']}=None"

        filled = re.sub(rf"{_QUOTED}|(?P<name>\w+)\s*=\s*\?", fill, given)
        if not parameters:
            return None
        base = Entrant.of(filled, folder)
        if base.entries != 1:
            raise InputError("bots: the bot to sweep has one entry, so leave out its @.")
        fixed = {key: it for key, it in base.bot_name.keywords.items() if key not in parameters}
        base.bot_name = replace(base.bot_name, keywords=fixed)
        unfilled = rf"(?:{'|'.join(parameters)})=None"
        name = re.sub(rf",\s*{unfilled}|{unfilled}\s*,?\s*", "", base.name).removesuffix("()")
        return cls(base.renamed(name), parameters)

    def candidate(self, setting: dict[str, Any]) -> Entrant:
        """What all share is left out of its name, so that a leaderboard can show that whole."""
        point, base = tuple(setting.values()), self.base.bot_name
        name = repr(point) if len(point) > 1 else f"{self.parameters[0]}={point[0]!r}"
        return Entrant(name, replace(base, keywords=base.keywords | setting))


def read_values(given: Any, parameters: list[str]) -> list[list[Any]]:
    """The values of each parameter, from a table by name, a list for each, or one's own list."""
    if given is None:
        raise InputError(f"values: give those to try for {parameters[0]}, {_EXAMPLE}.")
    if isinstance(given, dict):
        if sorted(given) != sorted(parameters):
            raise InputError(f"values must have the keys {', '.join(parameters)}, and no others.")
        lists = [given[name] for name in parameters]
    elif len(parameters) == 1:
        lists = [given]
    elif isinstance(given, list | tuple) and len(given) == len(parameters):
        lists = list(given)
    else:
        raise InputError(f"values: give a list for each of {', '.join(parameters)}, in that order.")
    values = [_values(each, name) for each, name in zip(lists, parameters, strict=True)]
    if not 2 <= (size := math.prod(map(len, values))) <= MAX_CANDIDATES:
        raise InputError(f"values: a sweep tries 2 to {MAX_CANDIDATES} settings, not {size:,}.")
    return values


def split(text: str, *, spaces: bool = True) -> list[str]:
    """At the commas, and the spaces, that are outside quotes and brackets."""
    parts, depth = [""], 0
    for token in re.findall(rf"{_QUOTED}|.", text, re.DOTALL):
        depth += (token in "([") - (token in ")]")
        if depth <= 0 and (token == "," or (spaces and token.isspace())):
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def _values(given: Any, name: str) -> list[Any]:
    if isinstance(given, str):
        given = [value for word in split(given) for value in _written(word)]
    elif not isinstance(given, Iterable):
        given = [given]
    values = [_plain(value, name) for value in itertools.islice(given, 10 * MAX_CANDIDATES)]
    for place, value in enumerate(values):
        if value in values[:place]:
            raise InputError(f"values: {value!r} is given twice for {name}.")
    return values


def _written(word: str) -> list[Any]:
    """A run of numbers, a literal, or else text that needs no quotes, such as 15% or 77+."""
    if re.fullmatch(rf"{_NUMBER}(?::{_NUMBER})+", word):
        return _run(word)
    try:
        return [ast.literal_eval({"true": "True", "false": "False"}.get(word, word))]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return [word]


def _run(word: str) -> list[Any]:
    numbers = [Decimal(part) for part in word.split(":")]
    if len(numbers) != 3 or not numbers[2] or (numbers[1] - numbers[0]) / numbers[2] < 0:
        raise InputError(f"values: a run is first:last:step, such as 0.5:0.7:0.05, not {word}.")
    first, last, step = numbers
    if (count := int((last - first) / step) + 1) > MAX_CANDIDATES:
        raise InputError(f"values: {word} has {count:,}; a sweep tries up to {MAX_CANDIDATES}.")
    kind = float if "." in word else int
    return [kind(first + step * place) for place in range(count)]


def _plain(value: Any, name: str) -> Any:
    """As a spec file can hold it. np.linspace gives 0.30000000000000004 for 0.3."""
    if isinstance(value, np.generic):
        value = float(f"{value:.12g}") if isinstance(value, np.floating) else value.item()
    if isinstance(value, list | tuple):
        return [_plain(each, name) for each in value]
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise InputError(f"values: {name} takes numbers, text, booleans or lists here, not {value!r}.")
