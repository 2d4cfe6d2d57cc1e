"""Prizes as people write them: percentages, fractions, money or a ratio, in a line or a table."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from evaluator.inputs.lists import is_cut_from_a_number, listed
from evaluator.inputs.numbers import parse_number, settled_mark, thousands_reading, without_currency
from evaluator.inputs.tables import Columns, Row, read_table

_COLUMNS = Columns(
    (),
    ("share", "prize", "place"),
    spellings={
        "share": (
            *("%", "percent", "percentage", "pct", "shares", "% of pool", "% of prize pool"),
            *("share of pool", "share of prize pool", "percent of prize pool", "prize share"),
            *("payout percent", "payout percentage", "prize percent", "prize percentage"),
        ),
        "prize": (
            *("prizes", "prize money", "prize amount", "payout", "payouts", "amount", "award"),
            *("winnings", "money", "cash", "$"),
        ),
        "place": (
            *("places", "place finished", "place paid", "finish", "finishing place", "placing"),
            *("position", "finishing position", "finish position", "pos", "rank", "#"),
        ),
    },
    skipped=("player", "name", "country"),
    keeps_total=True,
)
_FRACTION = re.compile(r"(\d{1,9})/(\d{1,9})")
_BETWEEN_PLACES = r"[/;]|(?<=[\d%])(?:[-–:]| [-–:] )(?=[$€£]?\d)"
_BEFORE_AN_AMOUNT = r"(?:(?<![$€£])|(?<=\d.)) (?=[$€£]?[\d.])"
_RUN_OF_PLACES = re.compile(r"\d(?:st|nd|rd|th)? ?(?:[-–]|to) ?\d")
_ROUNDING = 2e-4  # of the pool, by which any shares may miss it
_MOST_ROUNDING = 0.5  # percentage points, by which a long list of rounded shares may
_LARGEST_RATIO = 20  # bare amounts that add up to more may be percentages with a slip in them


def read_prizes(given: Any, name: str = "prizes", *, whole_pool: bool = False) -> list[float]:
    """From a list, or a line such as 50/30/20, 1/3,1/3,1/3 or $500, $300, $200.

    The amounts are as written, and 50% is 50. Those of a `whole_pool` must be all of it. They
    then add up to about 1 or 100, and so read back as they are.
    """
    readings, refusals = [], []
    ways = _ways_to_part(given) if isinstance(given, str) else [listed(given)]
    for parts in ways:
        try:
            readings.append(_read_parts(parts, name, whole_pool))
        except InputError as refusal:
            refusals.append(refusal)
    if len({tuple(round(it / sum(each), 9) for it in each if it) for each in readings}) > 1:
        either = " or ".join("/".join(parts)[:60] for parts in ways)
        raise InputError(f"{name} may be {either}. Part the places with slashes.")
    if not readings:
        raise refusals[-1]
    return readings[-1]


def _ways_to_part(text: str) -> list[list[str]]:
    text = " ".join(text.split())
    words = re.findall(r"[^,; ]+", text)
    if len(words) > 1 and _fraction(words[0]):
        return [words]
    # A comma is part of an amount where something else parts the places.
    if re.search(_BETWEEN_PLACES, text):
        return [_parts(_BETWEEN_PLACES, text)]
    at_every_comma = _parts(f",|{_BEFORE_AN_AMOUNT}", text)
    at_spaces = _parts(rf",(?!\d)|{_BEFORE_AN_AMOUNT}", text)
    if any(map(is_cut_from_a_number, at_every_comma[1:])):
        return [at_spaces]
    if len(at_spaces) in (1, len(at_every_comma)):
        return [at_every_comma]
    return [at_every_comma, at_spaces]


def _read_parts(parts: Sequence[Any], name: str, whole_pool: bool) -> list[float]:
    written = [it for it in parts if isinstance(it, str)]
    amounts = _numbers(parts, name, None)
    if not _is_whole_pool(amounts):
        if "".join(written).count("%") == 1 and written[-1].endswith("%"):  # 50/30/20%
            parts = [f"{part}".removesuffix("%") + "%" for part in parts]
        amounts = _numbers(parts, name, settled_mark(written))
    return _checked(amounts, written, name, whole_pool)


def read_prize_table(path: Path) -> list[float]:
    rows = read_table(path, _COLUMNS)
    column = next((it for it in ("share", "prize") if it in rows[0].given), None)
    if column is None:
        raise InputError(f"{path} needs a column share or prize.")
    if "place" not in rows[0].given and any(_RUN_OF_PLACES.search(row.text) for row in rows):
        raise InputError(f"{path} has runs of places, so their column must be headed place.")
    total = rows.pop() if len(rows) > 1 and rows[-1].is_labelled_total else None
    amounts: list[float] = []
    for row in rows:
        amounts += [_cell(row, column)] * _places(row, len(amounts) + 1)
    if (
        total
        and total[column]
        and not math.isclose(_cell(total, column), sum(amounts), rel_tol=0.01)
    ):
        raise InputError(
            f"{total.where('the total')} is {total[column]}, but the places add up to "
            f"{sum(amounts):,.10g}. A run of places such as 4-6 gives what each of them gets."
        )
    return _checked(amounts, [row[column] for row in rows], "payouts", whole_pool=True)


def _parts(between: str, text: str) -> list[str]:
    return [part.strip() for part in re.split(between, text) if part.strip()]


def _numbers(parts: Sequence[Any], name: str, decimal_mark: str | None) -> list[float]:
    return [_amount(it, f"{name}: place {n}", decimal_mark) for n, it in enumerate(parts, 1)]


def _is_whole_pool(amounts: list[float]) -> bool:
    return any(math.isclose(sum(amounts), whole, rel_tol=_ROUNDING) for whole in (1, 100))


def _places(row: Row, due: int) -> int:
    """A place is written as 3, 3rd or #3, and a run of places that each get the prize as 4-6."""
    place = re.sub(r"[.,]0{1,2}\b|E\+00|,", "", row["place"])  # as a spreadsheet's 3.0
    ends = [int(it) for it in re.findall(r"\d{1,5}", place)]
    if row["place"] and not (len(ends) in (1, 2) and due == ends[0] <= ends[-1]):
        raise InputError(
            f"{row.where('payouts')}: expected place {due}, not '{row['place'][:40]}'."
        )
    return ends[-1] - due + 1 if ends else 1


def _cell(row: Row, column: str) -> float:
    text = row[column].removesuffix("each").strip()
    if text == row[column] and not (_is_money(text) or _fraction(text)):
        return row.number(column)
    return _amount(text, row.where(column), row.decimal_mark)


def _amount(given: Any, name: str, decimal_mark: str | None) -> float:
    if not isinstance(given, str):
        return parse_number(given, name)
    if _is_money(given):  # which has no third decimal
        given = without_currency(given)
        decimal_mark = decimal_mark or thousands_reading(given)
    return _fraction(given) or parse_number(given, name, decimal_mark=decimal_mark)


def _is_money(text: str) -> bool:
    return without_currency(text) != text


def _fraction(text: str) -> float:
    """The value of 1/3, or else 0. As two places it would rise, so it has no other reading."""
    found = _FRACTION.fullmatch(text)
    return int(found[1]) / int(found[2]) if found and int(found[1]) < int(found[2]) else 0.0


def _checked(amounts: list[float], written: list[str], name: str, whole_pool: bool) -> list[float]:
    if any(amount < 0 for amount in amounts):
        raise InputError(f"{name} cannot be negative, as {min(amounts):g} is.")
    if not math.isfinite(total := sum(amounts)):
        raise InputError(f"{name} are too large to add up.")
    are_shares = any("%" in it or _fraction(it) for it in written)
    is_money = any(map(_is_money, written))
    if are_shares and is_money:
        raise InputError(f"{name} has both money and shares of the pool. Give one kind.")
    if whole_pool:
        read = _of_the_whole_pool([it for it in amounts if it], name, are_shares, is_money)
    elif are_shares and total > 1 + _MOST_ROUNDING / 100:
        raise InputError(f"{name} add up to {100 * total:g}% of the pool.")
    else:
        read = [round(100 * it, 12) for it in amounts] if "%" in "".join(written) else amounts
    for place, (higher, lower) in enumerate(pairwise(amounts), 2):
        if lower > higher:
            raise InputError(f"{name}: place {place} gets more than place {place - 1}.")
    return read


def _of_the_whole_pool(
    paid: list[float], name: str, are_shares: bool, is_money: bool
) -> list[float]:
    total = sum(paid)
    percents = [100 * amount for amount in paid] if total < 2 else paid
    if not is_money and (_is_whole_pool(paid) or _are_rounded_from_100(percents)):
        return paid
    if paid and not are_shares and (is_money or _cannot_be_percentages(paid)):
        return [share for amount in paid if (share := amount / total)]
    percent = 100 * total if are_shares else sum(percents)
    advice = "" if are_shares else " If they are prizes, give the currency, as in $50/$30/$10."
    raise InputError(f"{name} add up to {percent:g}%, and must add up to 100%.{advice}")


def _are_rounded_from_100(percents: list[float]) -> bool:
    """Whether the rounding of each explains their sum, as in 44.4/33.3/22.2 or 33/33/33."""
    gap = abs(sum(percents) - 100)
    for decimals in range(3):
        if percents and all(math.isclose(it, round(it, decimals)) for it in percents):
            step = len(percents) * 10.0**-decimals
            if percents[0] == percents[-1]:
                return gap < min(step, percents[0])
            return decimals > 0 and round(gap, 9) <= min(step / 2, _MOST_ROUNDING)
    return False


def _cannot_be_percentages(paid: list[float]) -> bool:
    """500/300/200, 5/3/2 or 1/1/1. A lone number might be a count of places."""
    is_ratio = min(paid) >= 1 and (sum(paid) <= _LARGEST_RATIO or max(paid) == 1)
    return len(paid) > 1 and (max(paid) >= 100 or is_ratio)
