"""Range notation, read into a weight for each of the 1,326 combinations and written back."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from evaluator.cards import (
    ACE,
    CLASS_COMBINATIONS,
    CLASSES,
    COMBINATION_CLASSES,
    COMBINATIONS,
    RANKS,
    cards_text,
    combination_index,
    parse_cards,
    parse_class,
    plain,
    quoted,
)
from evaluator.preflop import PREFLOP_EQUITY
from evaluator.support.errors import InputError, suggestion

MAX_RANGE_TEXT = 50_000

_RANK = "(?:10|[2-9tjqka])"
_CARD = f"{_RANK}[cdhs]"
_CLASS = re.compile(f"({_RANK})({_RANK})([so]?)")
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(%?)")
_WORDS = {"random": 1.0, "any": 1.0, "none": 0.0}
_BEST_FIRST = np.argsort(-PREFLOP_EQUITY, kind="stable")

# The higher rank, the lower rank, and 's', 'o', or '' for a pair or for both.
Shape = tuple[int, int, str]


def top_classes(share: float) -> NDArray[np.intp]:
    """The best classes against a random hand, as many as come nearest to this share of deals."""
    sizes = np.cumsum(CLASS_COMBINATIONS[_BEST_FIRST])
    count = 1 + np.abs(sizes - share * len(COMBINATIONS)).argmin() if share > 0 else 0
    return _BEST_FIRST[:count]


def read_range(text: str) -> tuple[NDArray[np.float64], list[str]]:
    """The weights, where a later token overrides an earlier one, and notes on doubtful tokens."""
    if len(text) > MAX_RANGE_TEXT:
        raise InputError(f"A range may be at most {MAX_RANGE_TEXT:,} characters long.")
    tokens = _tokens(text)
    if not tokens:
        raise InputError("The range is empty. Write hands such as 77+,AJs+,KQo, or random.")
    weights = np.zeros(len(COMBINATIONS))
    notes: list[str] = []
    for token in tokens:
        hands, colon, weight = token.partition(":")
        try:
            weights[_select(hands)] = _share(weight, "a weight") if colon else 1.0
        except InputError as error:
            raise InputError(f"Cannot read {quoted(_spelt(token))} in a range: {error}") from None
        notes += _note_on_connectors(hands)
    return weights, list(dict.fromkeys(notes))


def _tokens(text: str) -> list[str]:
    text = " ".join(plain(text).strip("{}[]()'\" ").split())
    text = re.sub(r" ?([-:]) ?| ([+%])", r"\1\2", text)
    text = re.sub(rf"\b({_CARD})[ ,]+({_CARD})\b", r"\1\2", text)
    text = re.sub(r"(?<=:)0,([0-9]+)(?![^ ,;])|(?<![^ ,;])([0-9]+),[0-9]+%", _decimal_comma, text)
    return re.findall(r"[^ ,;]+", text)


def _decimal_comma(number: re.Match[str]) -> str:
    with_point = number[0].replace(",", ".")
    if _CLASS.fullmatch(digits := number[1] or number[2]):
        raise InputError(
            f"In {quoted(number[0])}, {digits} may be a hand or part of a number. "
            f"Write {with_point}, or put a space after the comma."
        )
    return with_point


def _spelt(token: str) -> str:
    """With ranks in upper case again, unless the token is a word."""
    return token if re.search("[befgilmnpruvwy]", token) else re.sub("[tjqka]", _upper, token)


def _upper(letter: re.Match[str]) -> str:
    return letter[0].upper()


def _share(text: str, what: str) -> float:
    if number := _NUMBER.fullmatch(text):
        share = float(number[1]) / (100 if number[2] else 1)
        if share <= 1:
            return share
    raise InputError(f"{what} runs from 0 to 1, or from 0% to 100%.")


def _select(hands: str) -> NDArray[np.bool_] | int:
    """An index into the combinations."""
    if re.fullmatch(f"({_CARD})+", hands):
        cards = parse_cards(hands)
        if len(cards) != 2:
            raise InputError(f"a hand has two cards, not {len(cards)}.")
        return combination_index(*cards)
    chosen = np.zeros(CLASSES, np.bool_)
    if hands in _WORDS:
        chosen[top_classes(_WORDS[hands])] = True
    elif hands.endswith("%"):
        chosen[top_classes(_share(hands, "a share"))] = True
    else:
        chosen[[index for shape in _shapes(hands) for index in _classes(shape)]] = True
    return chosen.take(COMBINATION_CLASSES)


def _shapes(hands: str) -> list[Shape]:
    start, dash, end = hands.partition("-")
    if dash:
        return _run(*sorted((_shape(start), _shape(end))))
    high, low, suits = shape = _shape(hands.removesuffix("+"))
    if not hands.endswith("+"):
        return [shape]
    return _run(shape, (ACE, ACE, "") if high == low else (high, high - 1, suits))


def _shape(text: str) -> Shape:
    found = _CLASS.fullmatch(text)
    if not found:
        advice = "write hands such as QQ, AKs, AhKh, 77+, A9s-A6s, 15% or random."
        raise InputError(advice + suggestion(text, _WORDS))
    low, high = sorted(RANKS.index(rank.replace("10", "t").upper()) for rank in found.group(1, 2))
    if high == low and found[3]:
        raise InputError("a pair is neither suited nor offsuit.")
    return high, low, found[3]


def _run(bottom: Shape, top: Shape) -> list[Shape]:
    (high, low, suits), (top_high, top_low, top_suits) = bottom, top
    if suits != top_suits:
        raise InputError("both ends of a run need the same suffix.")
    if high - low == top_high - top_low:
        return [(high + step, low + step, suits) for step in range(top_high - high + 1)]
    if high == top_high != top_low:
        return [(high, kicker, suits) for kicker in range(low, top_low + 1)]
    raise InputError("a run keeps its top card (A9s-A6s) or its gap (QJs-54s, QQ-88).")


def _classes(shape: Shape) -> list[int]:
    high, low, suits = shape
    suffixes = [""] if high == low else list(suits or "so")
    return [parse_class(_name((high, low, suffix))) for suffix in suffixes]


def _name(shape: Shape) -> str:
    return RANKS[shape[0]] + RANKS[shape[1]] + shape[2]


def _note_on_connectors(hands: str) -> Iterator[str]:
    if hands.endswith("+"):
        high, low, suits = _shape(hands[:-1])
        if high == low + 1 < ACE:
            name = _name((high, low, suits))
            run = f"AK{suits}-{name}"
            yield f"{name}+ is {name} alone, as only the kicker climbs. For the run, write {run}."


def write_range(weights: NDArray[np.float64]) -> str:
    """Short notation for these weights, rounded to six decimals."""
    weights = weights.round(6)
    tokens = []
    for weight in np.unique(weights[weights > 0])[::-1]:
        chosen = weights == weight
        whole = np.bincount(COMBINATION_CLASSES[chosen], minlength=CLASSES) == CLASS_COMBINATIONS
        hands = ["random"] if whole.all() else _class_tokens(set(np.flatnonzero(whole).tolist()))
        hands += map(cards_text, COMBINATIONS[chosen & ~whole[COMBINATION_CLASSES]][::-1])
        suffix = "" if weight == 1 else f":{weight:f}".rstrip("0")
        tokens += [hand + suffix for hand in hands]
    return ",".join(tokens) or "none"


def _class_tokens(classes: set[int]) -> list[str]:
    def held(shapes: Iterable[Shape]) -> list[Shape]:
        return [shape for shape in shapes if _classes(shape)[0] in classes]

    def kicker_runs(high: int, suits: str) -> set[tuple[int, int]]:
        return set(_spans(low for _, low, _ in held((high, low, suits) for low in range(high))))

    pairs = _spans(rank for rank, _, _ in held((rank, rank, "") for rank in range(13)))
    tokens = [_run_token((top, top, ""), (low, low, ""), top == ACE) for top, low in pairs]
    runs: dict[str, list[tuple[int, int, int]]] = {"": [], "s": [], "o": []}
    for high in range(ACE, 0, -1):
        suited, offsuit = kicker_runs(high, "s"), kicker_runs(high, "o")
        for suits, spans in (
            ("", suited & offsuit),
            ("s", suited - offsuit),
            ("o", offsuit - suited),
        ):
            runs[suits] += [(high, *span) for span in sorted(spans, reverse=True)]
    for suits, found in runs.items():
        tokens += _unpaired_tokens(found, suits)
    return tokens


def _unpaired_tokens(kicker_runs: list[tuple[int, int, int]], suits: str) -> Iterator[str]:
    """Each run is a high card, a top kicker and a bottom one. Lone hands may join by their gap."""
    waiting = list(kicker_runs)
    while waiting:
        high, top, bottom = waiting.pop(0)
        steps = 0
        while top == bottom and (high - steps - 1, top - steps - 1, top - steps - 1) in waiting:
            steps += 1
        if steps < 2:
            yield _run_token((high, top, suits), (high, bottom, suits), top == high - 1)
            continue
        for step in range(1, steps + 1):
            waiting.remove((high - step, top - step, top - step))
        yield _run_token((high, top, suits), (high - steps, top - steps, suits), open_ended=False)


def _run_token(top: Shape, bottom: Shape, open_ended: bool) -> str:
    if top == bottom:
        return _name(top)
    return f"{_name(bottom)}+" if open_ended else f"{_name(top)}-{_name(bottom)}"


def _spans(ranks: Iterable[int]) -> list[tuple[int, int]]:
    """The top and bottom of each stretch of neighbouring ranks, highest first."""
    held = set(ranks)
    tops = sorted((rank for rank in held if rank + 1 not in held), reverse=True)
    bottoms = sorted((rank for rank in held if rank - 1 not in held), reverse=True)
    return list(zip(tops, bottoms, strict=True))
