"""A range's text as a weight for each combination, and what to tell its author about it.

The text is cut into tokens, with each tool's way of writing weights made into ours.
"""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import COMBINATIONS, plain, quoted
from evaluator.errors import InputError
from evaluator.notation.selecting import CARD, CLASS, NUMBER, read_share, run_of_connectors, select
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

# Each is rewritten in turn, in text that is in lower case and has single spaces.
_SPELLINGS = (
    (r"^#range[01]#", ""),  # a line of a PioSolver tree file
    (r"""(?<![^ ,;\[({])['"]|['"](?![^ ,;:\])}])""", ""),  # a list or mapping from Python or JSON
    (r"[\])] ?, ?[\[(](?![0-9.,]+%?\])", ","),  # a list of lists
    (r" ?([-:@]) ?| ([+%])", r"\1\2"),
    (r"\bany ?(?:two|2)(?: cards)?(?![^ ,;:@\[\]})])", "random"),
    (r"\btop (?=[0-9.])", "top"),
    (rf"\b({CARD})[ ,]+({CARD})\b", r"\1\2"),
)
_DECIMAL_COMMA = re.compile(r"(?<=[:@])0,([0-9]+)(?![^ ,;])|(?<![^ ,;p(])([0-9]+),[0-9]+%")
_GROUP_MARK = re.compile(r"\[ ?(/?) ?([0-9]+(?:[.,][0-9]+)?)%? ?\]")
_WEIGHT_IN_FRONT = re.compile(f"({NUMBER}):(.+)")


class Token(NamedTuple):
    written: str
    hands: str
    weight: str | None = None  # as 0.5 or 50%


def read_range(text: str) -> tuple[Floats, list[str]]:
    """The weights, where a later token overrides an earlier one, and notes on doubtful tokens."""
    if len(text) > MAX_RANGE_TEXT:
        raise InputError(f"A range may be at most {MAX_RANGE_TEXT:,} characters long.")
    text = _tidy(text)
    if (weights := _listed_weights(text)) is not None:
        return weights, ["The 1,326 weights are read in PioSolver's order, from 2d2c to AsAh."]
    text, label = _without_label(text)
    tokens = _tokens_in(text)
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
            raise _unreadable(written, error) from None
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
            raise _unreadable(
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


def _tidy(text: str) -> str:
    """In lower case and in our own spelling."""
    text = " ".join(plain(text).split())
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def _tokens_in(text: str) -> list[Token]:
    """`text` is tidy."""
    if "[/" in text.replace(" ", ""):
        return list(_grouped(text))
    words = _words(text)
    if any(map(_has_weight_in_front, words)):
        return list(_weighted_in_front(words))
    return _weighted_behind(words)


def _unreadable(word: str, why: object) -> InputError:
    """The message has ranks in upper case again, unless they are letters of a word."""
    if not re.search("[befgilmnpruvwy]", word):
        word = re.sub("[tjqka]", lambda rank: rank[0].upper(), word)
    return InputError(f"Cannot read {quoted(word)} in a range: {why}")


def _words(text: str) -> list[str]:
    text = _DECIMAL_COMMA.sub(_with_point, text.strip("{}[]()'\" "))
    return re.findall(r"[^ ,;]+", text)


def _with_point(number: re.Match[str]) -> str:
    with_point = number[0].replace(",", ".")
    if CLASS.fullmatch(digits := number[1] or number[2]):
        raise InputError(
            f"In {quoted(number[0])}, {digits} may be a hand or part of a number. "
            f"Write {with_point}, or put a space after the comma."
        )
    return with_point


def _weighted_behind(words: list[str]) -> list[Token]:
    """AKs:0.5 and AKs@0.5. After an @, some tools write percentages: AKs@50."""
    after_at = {word: float(it[1]) for word in words if (it := re.search(f"@({NUMBER})$", word))}
    in_percent = max(after_at.values(), default=0) > 1
    tokens = []
    for word in words:
        hands, mark, weight = word.replace("@", ":").partition(":")
        if in_percent and word in after_at:
            if 0 < after_at[word] <= 1:
                raise _either_scale(word, after_at[word])
            weight += "%"
        elif CLASS.fullmatch(weight) and re.fullmatch("[0-9]{2}:[0-9]{2}", word):
            raise _unreadable(
                word,
                f"it may be {hands} with a weight of {weight}%, or {weight} with one of {hands}%. "
                f"Write {hands}:{weight}% or {weight}:{hands}%.",
            )
        tokens.append(Token(word, hands, weight if mark else None))
    return tokens


def _has_weight_in_front(word: str) -> bool:
    """Whether it can be read no other way, as 99:0.5 and 99:55 can."""
    found = _WEIGHT_IN_FRONT.fullmatch(word)
    return bool(
        found and not (CLASS.fullmatch(found[1]) and re.match(r"[-+0-9.e%]*[0-9.%]$", found[2]))
    )


def _weighted_in_front(words: list[str]) -> Iterator[Token]:
    """Equilab's 100:AA,AKs,50:AQs,KJs, where a percentage holds until the next."""
    weight = "100"
    for word in words:
        hands = word
        if found := _WEIGHT_IN_FRONT.fullmatch(word):
            weight, hands = found.groups()
            if 0 < float(weight) <= 1 and not words[0].startswith("100:"):
                raise _either_scale(word, float(weight))
        yield _in_group(word, hands, weight)


def _grouped(text: str) -> Iterator[Token]:
    """The [50]AQs,KJs[/50] of Flopzilla and GTO+, where the weight is a percentage."""
    start, opened = 0, ""
    for mark in _GROUP_MARK.finditer(text):
        words, weight = _words(text[start : mark.start()]), mark[2].replace(",", ".")
        if opened:
            if not mark[1] or float(weight) != float(opened):
                raise _unreadable(mark[0], f"the group [{opened:.20}] must first be closed.")
            yield from (_in_group(word, word, opened) for word in words)
        elif mark[1]:
            raise _unreadable(mark[0], "it closes a group that was never opened.")
        else:
            yield from _weighted_behind(words)
        start, opened = mark.end(), "" if opened else weight
    if opened:
        raise _unreadable(f"[{opened}]", "the group is never closed.")
    yield from _weighted_behind(_words(text[start:]))


def _in_group(word: str, hands: str, percent: str) -> Token:
    if re.search("[:@]", hands):
        raise _unreadable(word, f"it has two weights, its own and the {percent:.20}% before it.")
    return Token(word, hands, f"{percent}%")


def _either_scale(word: str, weight: float) -> InputError:
    return _unreadable(
        word,
        f"the weight may mean {weight:g}% or {100 * weight:g}%. "
        "Write each weight after its hand with a colon and a % sign, as in AKs:50%.",
    )
