"""Cutting a range's text into tokens, with each tool's way of writing weights made into ours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evaluator.cards import plain, quoted
from evaluator.errors import InputError
from evaluator.notation.selecting import CARD, CLASS, NUMBER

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


def tidy(text: str) -> str:
    """In lower case and in our own spelling."""
    text = " ".join(plain(text).split())
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def tokens_in(text: str) -> list[Token]:
    """`text` is tidy."""
    if "[/" in text.replace(" ", ""):
        return list(_grouped(text))
    words = _words(text)
    if any(map(_has_weight_in_front, words)):
        return list(_weighted_in_front(words))
    return _weighted_behind(words)


def unreadable(word: str, why: object) -> InputError:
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
            raise unreadable(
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
                raise unreadable(mark[0], f"the group [{opened:.20}] must first be closed.")
            yield from (_in_group(word, word, opened) for word in words)
        elif mark[1]:
            raise unreadable(mark[0], "it closes a group that was never opened.")
        else:
            yield from _weighted_behind(words)
        start, opened = mark.end(), "" if opened else weight
    if opened:
        raise unreadable(f"[{opened}]", "the group is never closed.")
    yield from _weighted_behind(_words(text[start:]))


def _in_group(word: str, hands: str, percent: str) -> Token:
    if re.search("[:@]", hands):
        raise unreadable(word, f"it has two weights, its own and the {percent:.20}% before it.")
    return Token(word, hands, f"{percent}%")


def _either_scale(word: str, weight: float) -> InputError:
    return unreadable(
        word,
        f"the weight may mean {weight:g}% or {100 * weight:g}%. "
        "Write each weight after its hand with a colon and a % sign, as in AKs:50%.",
    )
