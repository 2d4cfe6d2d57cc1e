"""A range: the hands that a player may hold, each with a weight from 0 to 1."""

import functools
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Floats
from evaluator.cards import (
    CLASS_COMBINATIONS,
    CLASS_NAMES,
    CLASSES,
    COMBINATION_CLASSES,
    COMBINATIONS,
    combination_index,
    parse_cards,
)
from evaluator.errors import InputError
from evaluator.notation.reading import read_range
from evaluator.notation.selecting import top_classes
from evaluator.notation.writing import write_range

_ROUNDING = 1e-6


class Range:
    """Read from notation such as `77+,AJs+,KQo:0.5,AhKh` or `15%`. Immutable and hashable.

    `weights` follows `evaluator.cards.COMBINATIONS`. `notes` has a sentence for each token that
    could have been read another way. A range may hold nothing, which is written `none`.
    """

    def __init__(self, text: "str | Range | Sequence[str]") -> None:
        if isinstance(text, list | tuple) and all(isinstance(it, str) for it in text):
            text = ", ".join(text)
        if not isinstance(text, str | Range):
            raise InputError(f"A range is text such as '77+,AJs+', not {text!r}.")
        weights, notes = read_range(text) if isinstance(text, str) else (text.weights, text.notes)
        self._weights = weights.tobytes()
        self.notes: tuple[str, ...] = tuple(notes)

    @classmethod
    def from_weights(cls, weights: ArrayLike) -> Self:
        """From a weight for each of the 1,326 combinations."""
        made = cls.__new__(cls)
        made._weights, made.notes = _checked(weights, len(COMBINATIONS)).tobytes(), ()
        return made

    @classmethod
    def from_classes(cls, weights: ArrayLike) -> Self:
        """From a weight for each of the 169 classes, flat or as a 13 x 13 grid."""
        return cls.from_weights(_checked(weights, CLASSES)[COMBINATION_CLASSES])

    @classmethod
    def top(cls, share: float) -> Self:
        """The best hands by equity against a random hand: `top(0.15)` is `Range("15%")`."""
        if not 0 <= share <= 1:
            raise InputError(f"A share of hands runs from 0 to 1, not {share}.")
        return cls.from_classes(np.isin(np.arange(CLASSES), top_classes(share)))

    @property
    def weights(self) -> Floats:
        return np.frombuffer(self._weights)

    @property
    def class_weights(self) -> Floats:
        """The mean weight in each of the 169 classes."""
        return np.bincount(COMBINATION_CLASSES, self.weights) / CLASS_COMBINATIONS

    @property
    def combinations(self) -> float:
        """The sum of the weights."""
        return float(self.weights.sum())

    @property
    def share(self) -> float:
        """The part of all deals that the range covers."""
        return self.combinations / len(COMBINATIONS)

    @functools.cached_property
    def is_by_class(self) -> bool:
        """Whether suits do not matter: each class has one weight for all of its combinations."""
        return bool(np.allclose(self.weights, self.class_weights[COMBINATION_CLASSES], 1e-12, 0))

    def weight(self, hole: str | Iterable[int | str]) -> float:
        cards = parse_cards(hole)
        if len(cards) != 2:
            raise InputError(f"A hand has two cards, not {len(cards)}.")
        return float(self.weights[combination_index(*cards)])

    def __contains__(self, hole: str | Iterable[int | str]) -> bool:
        return self.weight(hole) > 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._weights == other._weights

    def __hash__(self) -> int:
        return hash(self._weights)

    def __str__(self) -> str:
        return write_range(self.weights)

    def __repr__(self) -> str:
        return f"Range({str(self)!r})"

    def _repr_html_(self) -> str:
        """For a notebook: the 13 x 13 grid, with each cell filled as far as its weight."""
        size = f"{round(self.combinations, 2):,g} combinations, {self.share:.1%} of hands"
        return f"<p>{size}</p>{grid_html(self.class_weights[None], ['#0072b280'])}"


def grid_html(shares: Floats, colours: Sequence[str]) -> str:
    """The 13 x 13 grid. A cell is filled with each colour in turn, as far as its share of that."""
    cells = []
    for name, parts in zip(CLASS_NAMES, shares.T, strict=True):
        ends = zip(colours, parts.cumsum(), strict=True)
        fill = ", ".join(f"{colour} 0 {end:.0%}" for colour, end in ends)
        title = " / ".join(f"{it:.0%}" for it in parts)
        cells.append(
            f'<td title="{title}" style="padding: 2px 4px; text-align: center; border: 1px solid '
            f'#8883; background: linear-gradient(to right, {fill}, transparent 0)">{name}</td>'
        )
    rows = "".join(f"<tr>{''.join(cells[at : at + 13])}</tr>" for at in range(0, CLASSES, 13))
    return f'<table style="border-collapse: collapse">{rows}</table>'


def _checked(weights: ArrayLike, count: int) -> Floats:
    """A solver's rounding errors are clipped; anything further outside 0 to 1 is refused."""
    flat = np.asarray(weights, np.float64).ravel()
    if len(flat) != count:
        raise InputError(f"Expected {count:,} weights, not {len(flat):,}.")
    if not ((flat >= -_ROUNDING) & (flat <= 1 + _ROUNDING)).all():
        raise InputError("Every weight must be a number from 0 to 1.")
    return np.where(flat > 0, np.minimum(flat, 1.0), 0.0)
