"""The list of hands that a caller may be dealt against a player who never looks."""

import functools
import os
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Floats
from evaluator.cards import CLASS_COMBINATIONS, CLASS_NAMES, parse_class
from evaluator.errors import InputError, suggestion
from evaluator.inputs import Columns, read_table
from evaluator.preflop import TIE_CHANCE, WIN_CHANCE

# Chances that were rounded one by one may add up to a little over 1.
_ROUNDING = 1e-9

# A file whose chances of being dealt add up to less than this has lost a row.
_NEARLY_ALL = 0.985


@dataclass(frozen=True, eq=False)
class Hands:
    """Each hand's name, and its chances of being dealt, of winning and of tying a showdown."""

    names: tuple[str, ...]
    dealt: Floats
    win: Floats
    tie: Floats

    @classmethod
    def of(cls, names: list[str], dealt: ArrayLike, win: ArrayLike, tie: ArrayLike) -> "Hands":
        """A checked list. `dealt` may be any weights: they are scaled to add up to 1."""
        weights, wins, ties = (np.array(column, dtype=float) for column in (dealt, win, tie))
        if not names or not weights.shape == wins.shape == ties.shape == (len(names),):
            raise InputError("Give at least one hand, and three chances for each.")
        for name, weight, won, tied in zip(names, weights, wins, ties, strict=True):
            if not 0 <= weight < np.inf:
                raise InputError(f"Hand '{name}' cannot be dealt with a chance of {weight:g}.")
            if not (won >= 0 and tied >= 0 and won + tied <= 1 + _ROUNDING):
                raise InputError(
                    f"Hand '{name}' wins {won:g} and ties {tied:g}: these must be chances "
                    "that add up to 1 at most. Write 85% or 0.85."
                )
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise InputError(f"Hand '{twice}' is listed twice.")
        if not weights.any():
            raise InputError("No hand has any chance of being dealt.")
        if (ties[weights > 0] >= 1).all():
            raise InputError("Every hand always ties, so the game need never end.")
        return cls(tuple(names), weights / weights.sum(), wins, ties)

    @property
    def best_decisive_chance(self) -> float:
        """The best win / (win + loss): what the caller wins with all the time in the world."""
        decisive = (self.dealt > 0) & (self.tie < 1)
        return min(1.0, float((self.win[decisive] / (1 - self.tie[decisive])).max()))

    def index(self, name: str) -> int:
        if self is holdem_hands():
            return parse_class(name)
        if name in self.names:
            return self.names.index(name)
        for index, known in enumerate(self.names):
            if _as_seen(known) == _as_seen(name):
                return index
        raise InputError(f"No hand in the list is named '{name}'.{suggestion(name, self.names)}")

    def chances_of(self, names: str) -> Floats:
        """1 for each hand in a list such as 'good, fair', and 0 for the rest."""
        chances = np.zeros(len(self.names))
        chances[[self.index(name.strip()) for name in names.split(",")]] = 1
        return chances


def _as_seen(name: str) -> str:
    """Names that differ only in case, spacing, invisible marks or how an accent is encoded."""
    shown = (it for it in unicodedata.normalize("NFKC", name) if unicodedata.category(it) != "Cf")
    return " ".join("".join(shown).casefold().split())


@functools.cache
def holdem_hands() -> Hands:
    """The 169 classes against a random hand."""
    return Hands.of(list(CLASS_NAMES), CLASS_COMBINATIONS, WIN_CHANCE, TIE_CHANCE)


def read_hands(path: str | os.PathLike[str]) -> Hands:
    """A CSV file with the columns hand, chance, win and, if there are ties, tie."""
    rows = read_table(path, Columns(("hand", "chance", "win"), optional=("tie",)))
    for row in rows:
        if not row["hand"]:
            raise InputError(f"{row.where('hand')} needs a name.")
    dealt, win = ([row.number(column) for row in rows] for column in ("chance", "win"))
    tie = [row.number("tie") if row["tie"] else 0.0 for row in rows]
    try:
        hands = Hands.of([row["hand"] for row in rows], dealt, win, tie)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if sum(dealt) < _NEARLY_ALL:
        raise InputError(
            f"{path}: the chances add up to only {sum(dealt):.1%}. "
            "Add the missing hands, or write the chances as counts."
        )
    return hands
