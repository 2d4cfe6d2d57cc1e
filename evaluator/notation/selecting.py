"""The combinations that one token of a range stands for: 77+, A9s-A6s, Kx, AhKh or 15%."""

import re

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Flags
from evaluator.cards import (
    ACE,
    CLASS_COMBINATIONS,
    CLASSES,
    COMBINATION_CLASSES,
    COMBINATIONS,
    RANKS,
    SUITS,
    combination_index,
    hand_class,
    parse_cards,
    rank_of,
    suit_of,
)
from evaluator.errors import InputError, suggestion
from evaluator.preflop import PREFLOP_EQUITY

RANK = "(?:10|[2-9tjqka])"
CARD = f"(?:{RANK}[cdhs]|[cdhs]{RANK})"
CLASS = re.compile(f"({RANK})({RANK})([so]?)")
NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e-?[0-9]{1,3})?"

_ANY_KICKER = re.compile(rf"({RANK})x([so]?)(\+?)")
_BAND = re.compile(f"({NUMBER}%)-({NUMBER}%)")
_WORDS = {"random": 1.0, "any": 1.0, "all": 1.0, "atc": 1.0, "xx": 1.0, "none": 0.0}
_BEST_FIRST = np.argsort(-PREFLOP_EQUITY, kind="stable")
# The hands that have two given ranks, such as AK, AKs or AhKh.
# The higher rank, the lower rank, and the suits: 's', 'o', one for each card, or '' for all.
Shape = tuple[int, int, str]


def top_classes(share: float) -> NDArray[np.intp]:
    """The best classes against a random hand, as many as come nearest to this share of deals."""
    sizes = np.cumsum(CLASS_COMBINATIONS[_BEST_FIRST])
    count = 1 + np.abs(sizes - share * len(COMBINATIONS)).argmin() if share > 0 else 0
    return _BEST_FIRST[:count]


def read_share(text: str, what: str) -> float:
    if re.fullmatch(f"{NUMBER}%?", text):
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if share <= 1:
            return share
    raise InputError(f"{what} runs from 0 to 1, or from 0% to 100%.")


def select(hands: str) -> Flags | list[int]:
    """An index into the combinations. `hands` is in lower case."""
    chosen = np.zeros(CLASSES, np.bool_)
    if hands in _WORDS:
        chosen[top_classes(_WORDS[hands])] = True
    elif band := _BAND.fullmatch(hands):
        narrow, wide = sorted(read_share(end, "a share") for end in band.groups())
        chosen[np.setdiff1d(top_classes(wide), top_classes(narrow))] = True
    elif hands.endswith("%"):
        chosen[top_classes(read_share(hands.removeprefix("top"), "a share"))] = True
    else:
        shapes = _shapes(hands)
        if len(shapes[0][2]) == 2:
            return [combination_index(*parse_cards(name_of(shape))) for shape in shapes]
        chosen[[index for shape in shapes for index in classes_of(shape)]] = True
    return chosen.take(COMBINATION_CLASSES)


def run_of_connectors(hands: str) -> str:
    """The run that some tools read a token such as 98s+ as, or else ''."""
    if not hands.endswith("+") or _ANY_KICKER.fullmatch(hands):
        return ""
    high, low, suits = shape = _shape(hands[:-1])
    if not high == low + 1 < ACE:
        return ""
    return f"{name_of((ACE, ACE - 1, suits))}-{name_of(shape)}"


def _shapes(hands: str) -> list[Shape]:
    if found := _ANY_KICKER.fullmatch(hands):
        lowest = _rank(found[1])
        highs = range(lowest, ACE + 1) if found[3] else [lowest]
        if shapes := [(high, low, found[2]) for high in highs for low in range(high)]:
            return shapes
        raise InputError("x stands for any lower card, and none is below a 2.")
    start, dash, end = hands.partition("-")
    if dash:
        return _run(*sorted((_shape(start), _shape(end))))
    high, low, suits = shape = _shape(hands.removesuffix("+"))
    if not hands.endswith("+"):
        return [shape]
    return _run(shape, (ACE, ACE, suits) if high == low else (high, high - 1, suits))


def _shape(text: str) -> Shape:
    if re.fullmatch(f"{CARD}+", text):
        cards = sorted(parse_cards(text), reverse=True)
        if len(cards) != 2:
            raise InputError(f"a hand has two cards, not {len(cards)}.")
        return rank_of(cards[0]), rank_of(cards[1]), "".join(SUITS[suit_of(it)] for it in cards)
    found = CLASS.fullmatch(text)
    if not found:
        advice = "write hands such as QQ, AKs, AhKh, 77+, A9s-A6s, 15% or random."
        raise InputError(advice + suggestion(text[:20], ("random", "any", "none")))
    low, high = sorted(map(_rank, found.group(1, 2)))
    if high == low and found[3]:
        raise InputError("a pair is neither suited nor offsuit.")
    return high, low, found[3]


def _rank(text: str) -> int:
    return RANKS.index(text.replace("10", "t").upper())


def _run(bottom: Shape, top: Shape) -> list[Shape]:
    (high, low, suits), (top_high, top_low, top_suits) = bottom, top
    if suits != top_suits:
        # One suffix serves both ends, as in AK-87s.
        suits += top_suits
        if len(suits) != 1 or high == low or top_high == top_low:
            raise InputError("both ends of a run need the same suffix, or the same suits.")
    if high - low == top_high - top_low:
        return [(high + step, low + step, suits) for step in range(top_high - high + 1)]
    if high == top_high != top_low:
        return [(high, kicker, suits) for kicker in range(low, top_low + 1)]
    raise InputError("a run keeps its top card (A9s-A6s) or its gap (QJs-54s, QQ-88).")


def name_of(shape: Shape) -> str:
    high, low, suits = shape
    if len(suits) == 2:
        return RANKS[high] + suits[0] + RANKS[low] + suits[1]
    return RANKS[high] + RANKS[low] + suits


def classes_of(shape: Shape) -> list[int]:
    """For a shape that does not name each card's suit."""
    high, low, suits = shape
    suffixes = "o" if high == low else suits or "so"
    return [hand_class(4 * high, 4 * low + (suffix == "o")) for suffix in suffixes]
