"""The chances of each heads-up deal and its showdown, as [own class, other's class]."""

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Floats
from evaluator.cards import CLASS_COMBINATIONS, CLASSES
from evaluator.errors import InputError
from evaluator.preflop import BOARDS, MATCHUPS, TIES, WINS
from evaluator.ranges import Range

DEALT: Floats = MATCHUPS / MATCHUPS.sum()

# Each is the chance of the deal and of that result, so the three add up to DEALT.
WON: Floats = WINS / (MATCHUPS.sum() * BOARDS)
TIED: Floats = TIES / (MATCHUPS.sum() * BOARDS)
LOST: Floats = np.ascontiguousarray(WON.T)

# A range, its text, or a chance for each of the 169 classes.
RangeLike = Range | str | ArrayLike


def class_chances(hands: RangeLike, name: str) -> Floats:
    """A chance for each class. The text 'none' is the empty range."""
    if isinstance(hands, str):
        hands = Range(hands)
    if isinstance(hands, Range):
        if not hands.is_by_class:
            raise InputError(
                f"{name} names particular suits, but the solvers treat suits alike. "
                "Write whole classes, with a weight if need be, as in AKs:0.25."
            )
        return hands.class_weights
    chances = np.array(hands, dtype=float)
    if chances.shape != (CLASSES,) or not ((chances >= 0) & (chances <= 1)).all():
        raise InputError(f"{name} must be a range, or {CLASSES} chances from 0 to 1.")
    return chances


def share(chances: Floats) -> float:
    """How often a strategy plays a hand dealt at random."""
    return float(chances @ CLASS_COMBINATIONS) / int(CLASS_COMBINATIONS.sum())
