"""A range's text as a weight for each combination, and what to tell its author about it."""

import functools
import re

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import COMBINATIONS
from evaluator.errors import InputError
from evaluator.notation.selecting import NUMBER, read_share, run_of_connectors, select
from evaluator.notation.tokens import Token, tidy, tokens_in, unreadable
from evaluator.versions import version_in_force

MAX_RANGE_TEXT = 50_000

_SHARE = r"[0-9]{1,3}(?:[.,][0-9]{1,9})?%"
_COUNT = r"(?:1,[0-9]{3}|[0-9]{1,4}(?:\.[0-9]{1,9})?)(?:/1,?326(?: combos)?| combos| combinations)"
_SIZE = rf"(?:{_SHARE}|{_COUNT})"
_IN_BRACKETS = rf"\((?P<inside>{_SIZE}(?:,? {_SIZE})?)\)"
# Sizes that can only be labels: '13.7%: 22+', '13.7% (182 combos) 22+' and '22+ (5.9%)'.
_LABELS = (
    re.compile(rf"^(?P<share>{_SHARE}(?=[:-](?![0-9.]+%|[0.]|1(?!0))))."),
    re.compile(rf"^(?P<share>{_SHARE})? ?{_IN_BRACKETS}[:-]?"),
    re.compile(rf"(?P<share>(?<=[ ,;]){_SHARE})? ?{_IN_BRACKETS}$"),
)


def read_range(text: str) -> tuple[Floats, list[str]]:
    """The weights, where a later token overrides an earlier one, and notes on doubtful tokens."""
    if len(text) > MAX_RANGE_TEXT:
        raise InputError(f"A range may be at most {MAX_RANGE_TEXT:,} characters long.")
    text = tidy(text)
    if (weights := _listed_weights(text)) is not None:
        return weights, ["The 1,326 weights are read in PioSolver's order, from 2d2c to AsAh."]
    text, label = _without_label(text)
    tokens = tokens_in(text)
    if not tokens:
        raise InputError("The range is empty. Write hands such as 77+,AJs+,KQo, or random.")
    weights = _weights_of(tokens)
    notes = []
    for written, hands, _ in tokens if version_in_force() > 2 else ():
        if (run := run_of_connectors(hands)) and np.ptp(weights[select(run.lower())]):
            alone = run.partition("-")[2]
            raise InputError(f"Tools disagree on '{written}'. Write {alone} alone, or {run}.")
    if label:
        _check_label(label, weights)
    elif version_in_force() > 1:
        weights, note = _label_or_union(tokens, weights)
        notes = [note] if note else []
    return weights, notes


def _weights_of(tokens: list[Token]) -> Floats:
    weights, selected = np.zeros(len(COMBINATIONS)), functools.cache(select)
    for written, hands, weight in tokens:
        try:
            weights[selected(hands)] = 1.0 if weight is None else read_share(weight, "a weight")
        except InputError as error:
            raise unreadable(written, error) from None
    return weights


def _listed_weights(text: str) -> Floats | None:
    """PioSolver's plain list of numbers, whose order is that of our combinations."""
    words = text.split(" ")
    if len(words) == len(COMBINATIONS) and all(re.fullmatch(NUMBER, word) for word in words):
        weights = np.array(list(map(float, words)))
        if weights.max() <= 1:
            return weights
    return None


def _without_label(text: str) -> tuple[str, list[str]]:
    """The list, and each size that a label gives it."""
    for pattern in _LABELS:
        if (found := pattern.search(text)) and (rest := pattern.sub("", text, count=1)):
            return rest, re.findall(_SIZE, " ".join(filter(None, found.groups())))
    return text, []


def _check_label(sizes: list[str], weights: Floats) -> None:
    for size in sizes:
        if not _is_size_of(size, weights):
            raise unreadable(
                size,
                f"it may be the size of the list, but that has {_size(weights)}. If it is a "
                "label, leave it out. If it is a weight, write it as in AKs:50%.",
            )


def _label_or_union(tokens: list[Token], together: Floats) -> tuple[Floats, str]:
    """A share beside a list is the best hands, unless it is the list's own size."""
    shares = [it for it in tokens if it.weight is None and re.fullmatch(_SHARE, it.hands)]
    others = [it for it in tokens if not it.hands.endswith("%")]
    if not shares or not (listed := _weights_of(others)).any():
        return together, ""
    share = shares[0].hands
    # After a list, a whole number is far more often meant to add hands than to label them.
    is_placed = shares[0] is tokens[0] or (shares[0] is tokens[-1] and "." in share)
    if is_placed and len(others) == len(tokens) - 1 and _is_size_of(share, listed):
        return listed, (
            f"{share} is the size of the list, so it is taken as a label. "
            f"To add the best {share} of hands to the list, write 'top {share}'."
        )
    return together, (
        f"{share} adds the best {share} of hands to the list. The list alone has {_size(listed)}, "
        f"and with {share} it has {_size(together)}. If {share} is a label, leave it out."
    )


def _is_size_of(size: str, weights: Floats) -> bool:
    """Whether a share or a count is right once rounded, or with further decimals cut off."""
    if size.endswith("%"):
        number, exact = size[:-1].replace(",", "."), 100 * float(weights.mean())
    else:
        number, exact = re.split("[/ ]", size)[0].replace(",", ""), float(weights.sum())
    decimals = len(number.partition(".")[2])
    return abs(exact - float(number)) < (10.0**-decimals if decimals else 0.5)


def _size(weights: Floats) -> str:
    return f"{round(weights.sum(), 2):,g} combinations ({weights.mean():.1%})"
