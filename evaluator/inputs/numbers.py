"""Numbers, counts, chips and blinds, from Python values or from text."""

import math
import numbers
import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from evaluator.errors import InputError

MAX_CHIPS = 10**12
MAX_COUNT = 2**63 - 1

_MAX_LENGTH = 100
_SCALES: dict[str, int | Fraction] = {
    "": 1,
    "k": 10**3,
    "m": 10**6,
    "bn": 10**9,
    "%": Fraction(1, 100),
}
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?P<digits>[0-9.,](?:[0-9.,_' ]*[0-9])?\.?)"
    r"(?:e(?P<exponent>[+-]?[0-9]{1,3}))? ?(?P<scale>k|m|bn|%|)"
)
# Digits whose one mark may group thousands or start the decimals.
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_CURRENCY = r"(?:(?:us|[acr])?\$|[€£¥₹]|usd|eur|gbp|cad|aud|chf)"
_MONEY = re.compile(rf"{_CURRENCY} ?(.*?)(?: ?{_CURRENCY}|[.,]-)?|(.*?)(?:[.,]-)? ?{_CURRENCY}")
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "’": "'"})


def parse_number(value: object, name: str, *, decimal_mark: str | None = None) -> float:
    """A finite number: 0.5, 0,5, 1,000, 1e6, 100k, 2.5m, or 50% (which is 0.5).

    `name` is the field, for messages. `decimal_mark` settles forms such as 1,250 and 1.250, which
    are otherwise read the English way.
    """
    try:
        return float(_exact(value, name, decimal_mark))
    except OverflowError:
        raise InputError(f"{name} is too large: {_quoted(value)}.") from None


def parse_count(
    value: object,
    name: str,
    *,
    low: int = 0,
    high: int = MAX_COUNT,
    decimal_mark: str | None = None,
) -> int:
    """A whole number from `low` to `high`: 1000, 1,000, 1_000, 1 000, 1e6, 100k or 2.5m."""
    if isinstance(value, str):
        text = _tidy(value)
        if text.endswith("%"):
            raise InputError(f"{name} must be a whole number, not {_quoted(value)}.")
        if decimal_mark is None and "." in text and _EITHER_WAY.fullmatch(text):
            raise _ambiguous(value, name, f"{text.replace('.', '')} if you mean thousands")
    return _whole(_exact(value, name, decimal_mark), value, name, low, high)


def parse_chips(
    value: object, name: str, big_blind: int, *, low: int = 0, high: int = MAX_CHIPS
) -> int:
    """A whole number of chips, written as a count or in big blinds: 200, 1.5k or 100bb."""
    in_blinds = isinstance(value, str) and re.fullmatch(r"(.+?) ?bbs?", _tidy(value))
    if not in_blinds:
        return parse_count(value, name, low=low, high=high)
    if big_blind <= 0:
        raise InputError(
            f"{name} is {_quoted(value)}, but there is no big blind to count in. Give it in chips."
        )
    chips = _from_text(in_blinds[1], value, name, None) * big_blind
    if chips.denominator != 1:
        raise InputError(
            f"{name} of {_quoted(value)} is not a whole number of chips"
            f" when the big blind is {big_blind:,}."
        )
    return _whole(chips, value, name, low, high)


def parse_blinds(value: object) -> tuple[int, int]:
    """The small and big blind, from '1/2', '500/1,000', '0/0' or a pair."""
    parts = re.split(r"[/:]|(?<=[0-9km ])-", _tidy(value)) if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise InputError(f"blinds must be small/big, such as 1/2, not {_quoted(value)}.")
    small = parse_count(parts[0], "the small blind", high=MAX_CHIPS)
    big = parse_count(parts[1], "the big blind", high=MAX_CHIPS)
    if small > big:
        raise InputError(
            f"blinds {_quoted(value)}: the small blind must not exceed the big. Try {big}/{small}."
        )
    return small, big


def decimal_marks(text: str) -> set[str]:
    """The decimal marks ('.', ',') under which `text` is a number."""
    match = _NUMBER.fullmatch(_tidy(text)) if len(text) <= _MAX_LENGTH else None
    return {mark for mark in ".," if match and _digits(match["digits"], mark) is not None}


def settled_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark, if some of these amounts can have only one and none only the other."""
    clues = [decimal_marks(without_currency(text)) for text in set(texts)]
    marks = [mark for mark in ".," if {mark} in clues]
    return marks[0] if len(marks) == 1 else None


def thousands_reading(text: str) -> str | None:
    """For 1.500 or 1,500, the decimal mark under which it is a thousand and more."""
    if not _EITHER_WAY.fullmatch(text):
        return None
    return "," if "." in text else "."


def without_currency(text: str) -> str:
    """The number in '$1,500' or '1.500 €'. Any other text comes back as it is."""
    money = _MONEY.fullmatch(_tidy(text)) if len(text) <= _MAX_LENGTH else None
    return (money and (money[1] or money[2])) or text


def _exact(value: object, name: str, decimal_mark: str | None) -> Fraction:
    if isinstance(value, str):
        return _from_text(_tidy(value), value, name, decimal_mark)
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return Fraction(int(value))
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value):
        return Fraction(float(value))
    raise InputError(f"{name} must be a number, not {_quoted(value)}.")


def _from_text(text: str, value: object, name: str, decimal_mark: str | None) -> Fraction:
    if not text:
        raise InputError(f"{name} is empty, and must be a number.")
    match = _NUMBER.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    if match:
        digits, scale, exponent = match["digits"], match["scale"], match["exponent"]
        # Nobody groups thousands and then writes k or %, so the English reading would be a guess.
        scaled = scale or exponent
        if decimal_mark is None and scaled and "," in digits and _EITHER_WAY.fullmatch(digits):
            raise _ambiguous(value, name, f"{text.replace(',', '')} or {text.replace(',', '.')}")
        for mark in decimal_mark or ".,":
            size = _digits(digits, mark)
            if size is not None:
                size *= _SCALES[scale] * Fraction(10) ** int(exponent or 0)
                return -size if match["sign"] == "-" else size
    raise InputError(f"{name} must be a number, such as 250, 1,000 or 100k, not {_quoted(value)}.")


def _digits(digits: str, decimal_mark: str) -> Fraction | None:
    """The value of unsigned digits under one decimal mark, or None if they break its rules."""
    whole, _, decimals = digits.replace("_", "").partition(decimal_mark)
    # Groups of three, or the Indian 1,00,000.
    grouped = r"[1-9][0-9]{0,2}([.,' ])(?:(?:[0-9]{3}\1)*|(?:[0-9]{2},)+)[0-9]{3}"
    if re.fullmatch(grouped, whole):
        whole = re.sub(r"[^0-9]", "", whole)
    if not (whole + decimals).isdigit():
        return None
    return Fraction(int(whole + decimals), 10 ** len(decimals))


def _whole(number: Fraction, value: object, name: str, low: int, high: int) -> int:
    if number.denominator != 1:
        raise InputError(f"{name} must be a whole number, not {_quoted(value)}.")
    if number < low:
        raise InputError(f"{name} must be at least {low:,}, not {_quoted(value)}.")
    if number > high:
        raise InputError(f"{name} must be at most {high:,}, not {_quoted(value)}.")
    return int(number)


def _ambiguous(value: object, name: str, advice: str) -> InputError:
    return InputError(
        f"{name} is ambiguous: in {_quoted(value)} the mark may group thousands or start decimals."
        f" Write {advice}."
    )


def _tidy(text: str) -> str:
    """Lower case, with plain spaces, signs and digits. Superscripts stay: 10³ is not 103."""
    if not text.isascii():
        text = "".join(
            character
            if unicodedata.category(character) == "No"
            else unicodedata.normalize("NFKC", character)
            for character in text
            if unicodedata.category(character) != "Cf"
        )
    return " ".join(text.translate(_LOOKALIKES).lower().split())


def _quoted(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of more than 38 digits"
    text = repr(value)
    return text if len(text) <= 44 else f"{text[:40]}..."
