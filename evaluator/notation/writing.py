"""Weights as short range notation."""

from collections.abc import Iterable, Iterator

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import (
    ACE,
    CLASS_COMBINATIONS,
    CLASSES,
    COMBINATION_CLASSES,
    COMBINATIONS,
    cards_text,
)
from evaluator.notation.selecting import Shape, classes_of, name_of


def write_range(weights: Floats) -> str:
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
        return [shape for shape in shapes if classes_of(shape)[0] in classes]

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
        return name_of(top)
    return f"{name_of(bottom)}+" if open_ended else f"{name_of(top)}-{name_of(bottom)}"


def _spans(ranks: Iterable[int]) -> list[tuple[int, int]]:
    """The top and bottom of each stretch of neighbouring ranks, highest first."""
    held = set(ranks)
    tops = sorted((rank for rank in held if rank + 1 not in held), reverse=True)
    bottoms = sorted((rank for rank in held if rank - 1 not in held), reverse=True)
    return list(zip(tops, bottoms, strict=True))
