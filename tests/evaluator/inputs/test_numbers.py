import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator import InputError
from evaluator.inputs import (
    MAX_CHIPS,
    parse_blinds,
    parse_chips,
    parse_count,
    parse_number,
)

NEARLY_NUMBERS = st.text("0123456789.,_' ekmb%+-/", max_size=12)


@pytest.mark.parametrize(
    ("written", "count"),
    [
        *((form, 1000) for form in ("1,000", "1_000", "1 000", "1\u202f000", "1’000", " +1K ")),
        *((form, 10**6) for form in ("1e6", "1.000.000", "1,000,000.0", "1.00E+06", 1e6)),
        ("100k", 100_000),
        ("1,00,000", 100_000),
        ("2.5m", 2_500_000),
        ("1,5k", 1500),
        ("1.1k", 1100),
        ("１２", 12),
        ("9007199254740993", 2**53 + 1),
        (np.int32(7), 7),
    ],
)
def test_counts(written, count):
    assert parse_count(written, "games") == count
    assert type(parse_count(written, "games")) is int


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *((form, "must be a number") for form in (True, None, math.nan, math.inf, [1], "ten")),
        *((form, "must be a number") for form in ("1 2", "1,00,0", "1,000 000", "10³", "k")),
        *((form, "whole number") for form in (2.5, "1,5", "1.0001k", "100%")),
        ("1.000", "ambiguous.*Write 1000"),
        ("1,500k", "ambiguous.*1500k or 1.500k"),
        ("-1", "at least 0"),
        ("1e30", "at most"),
    ],
)
def test_a_bad_count_is_named_with_its_field(written, cause):
    with pytest.raises(InputError, match=f"^games .*{cause}") as error:
        parse_count(written, "games")
    assert repr(written) in str(error.value)


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("0,5", 0.5),
        ("0,125", 0.125),
        (".5", 0.5),
        ("1.250", 1.25),
        ("1,250", 1250),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("12,5 %", 0.125),
        ("−3", -3),
    ],
)
def test_numbers(written, number):
    assert parse_number(written, "margin") == number


def test_numbers_are_finite():
    for written in ("1e999", "nan", "inf", "", "9" * 5000, 10**5000):
        with pytest.raises(InputError, match="margin"):
            parse_number(written, "margin")


def test_chips():
    forms = ("100bb", "2.5 BB", "1,5bb", "1k", 30)
    assert [parse_chips(form, "stack", 20) for form in forms] == [2000, 50, 30, 1000, 30]


@pytest.mark.parametrize(
    ("written", "big_blind", "cause"),
    [
        ("100bb", 0, "no big blind"),
        ("0.3bb", 2, "not a whole number of chips"),
        ("0bb", 2, "at least 1"),
        (MAX_CHIPS + 1, 2, "at most 1,000,000,000,000"),
        ("1e12bb", 2, "at most"),
    ],
)
def test_bad_chips(written, big_blind, cause):
    with pytest.raises(InputError, match=cause):
        parse_chips(written, "stack", big_blind, low=1)


def test_blinds():
    forms = ("1/2", "0/0", [1, 2], "500 / 1,000", "1k-2k", ("5", 5))
    expected = [(1, 2), (0, 0), (1, 2), (500, 1000), (1000, 2000), (5, 5)]
    assert [parse_blinds(form) for form in forms] == expected


@pytest.mark.parametrize("written", ["2/1", "2", 2, "1/2/3", "-1/2", "1/-2", "0.5/1", "1/", [1]])
def test_bad_blinds(written):
    with pytest.raises(InputError, match="blind"):
        parse_blinds(written)


@given(st.integers(0, MAX_CHIPS), st.sampled_from(["", ",", "_", " ", "'", "\xa0"]))
def test_any_grouping_reads_back(count, mark):
    assert parse_count(f"{count:,}".replace(",", mark), "games") == count


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back(number):
    assert parse_number(repr(number), "margin") == number


@given(st.one_of(st.text(), NEARLY_NUMBERS, st.floats(), st.integers()))
def test_anything_gives_a_value_or_our_error(written):
    with suppress(InputError):
        assert math.isfinite(parse_number(written, "margin"))
    with suppress(InputError):
        assert 1 <= parse_count(written, "games", low=1, high=99) <= 99
    with suppress(InputError):
        assert 0 <= parse_chips(written, "stack", 2) <= MAX_CHIPS
    with suppress(InputError):
        small, big = parse_blinds(written)
        assert 0 <= small <= big
