"""Strategies on the 13 x 13 grid of starting hands: pairs on the diagonal, suited above it."""

import functools

import numpy as np
from numpy.typing import ArrayLike
from rich.console import Group
from rich.text import Text

from evaluator.cards import CLASS_NAMES
from evaluator.ranges import Range

_SIDE = 13
_CELL = 6

# A chance this near to 0 or 1 is shown as never or always.
SHOWN = 0.005

_ALWAYS, _LESSER, _MIXED = "black on green", "black on cyan", "black on yellow"


def grid(chances: ArrayLike, lesser: ArrayLike | None = None, in_figures: bool = False) -> Text:
    """A hand that is played shows its name, with * if only sometimes; any other shows a dot.

    Hands that always take a second, `lesser` plan stand in brackets. `in_figures` puts the percent
    in place of the *.
    """
    main = np.asarray(chances, dtype=float)
    other = np.zeros_like(main) if lesser is None else np.asarray(lesser, dtype=float)
    text = Text(no_wrap=True, overflow="crop")
    for index, name in enumerate(CLASS_NAMES):
        if index and index % _SIDE == 0:
            text.append("\n")
        label, style = _cell(name, main[index], other[index])
        if in_figures and style == _MIXED:
            label = f"{name:3}{min(max(round(100 * main[index]), 1), 99):02}"
        text.append(label.ljust(_CELL - 1), style).append(" ")
    return text


def range_text(chances: ArrayLike) -> str:
    """The strategy in range notation, with weights to two places."""
    return _written(np.asarray(chances, dtype=float).round(2).tobytes())


@functools.lru_cache(maxsize=1024)
def _written(chances: bytes) -> str:
    """Writing one takes milliseconds, and a full table repeats many of its hundreds of ranges."""
    return str(Range.from_classes(np.frombuffer(chances)))


def range_line(label: str, chances: ArrayLike) -> Text:
    """How many hands a strategy plays, and which. It wraps between tokens."""
    hands = Range.from_classes(chances)
    size = f"{round(hands.combinations, 1):,g} combinations"
    tokens = range_text(chances).replace(",", ", ")
    return Text.assemble((label, "bold"), f" {hands.share:.1%} ({size}): {tokens}")


def strategy_grid(label: str, chances: ArrayLike) -> Group:
    """The grid under its range, after an empty line."""
    mixed = (abs(np.asarray(chances, dtype=float) - 0.5) < 0.5 - SHOWN).any()
    key = [Text("* only some of the time", "dim")] if mixed else []
    return Group(Text(), range_line(label, chances), grid(chances), *key)


def _cell(name: str, chance: float, lesser: float) -> tuple[str, str]:
    if chance >= 1 - SHOWN:
        return f" {name}", _ALWAYS
    if lesser >= 1 - SHOWN:
        return f"({name})", _LESSER
    if max(chance, lesser) > SHOWN:
        return f" {name}*", _MIXED
    return "  .", "dim"
