from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator import (
    CLASS_COMBINATIONS,
    CLASS_NAMES,
    InputError,
    card_text,
    cards_text,
    hand_class,
    parse_cards,
    parse_class,
)
from evaluator.cards import COMBINATIONS, combination_index


def test_a_card_is_four_times_its_rank_plus_its_suit():
    assert parse_cards("2c2d2h2s3cAs") == (0, 1, 2, 3, 4, 51)
    assert parse_cards(map(card_text, range(52))) == tuple(range(52))
    assert cards_text(np.array([50, 45], np.uint8)) == "AhKd"


@pytest.mark.parametrize(
    "text",
    [
        "AhTd2c",
        "ahtd2c",
        " AH 10D 2C\r\n",
        "Ah,10d;2c",
        "A♥10♦2♣",
        "A♡ T♢ 2♧",
        "A♥\ufe0f T♦\ufe0f 2♣\ufe0f",
        "\ufeff[Ah Td 2c]",
        "['Ah', 'Td', '2c']",
        "Ah\u00a0Td-2c",
        "HA DT C2",
        "♥A♦10♣2",
        "[‘HA’, ‘D10’, ‘C2’]",
    ],
)
def test_cards_as_people_write_them(text):
    assert parse_cards(text) == (50, 33, 0)


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ("AhKx", "'Kx' in 'AhKx' is not a card"),
        ("AhK", "'K' in 'AhK' is not a card"),
        ("AhhK", "'Hk' in 'AhhK' is not a card"),
        ("1h", "'1h' is not a card"),
        ("Ah ah", "Ah is used twice"),
        ("Ah " * 400, "at most 1,000 characters"),
        ([52], "52 is not a card"),
        ([-1], "-1 is not a card"),
        ([1.0], "1.0 is not a card"),
        (["AhKh"], "one card"),
        (None, "Expected cards"),
    ],
)
def test_bad_cards_are_named(cards, cause):
    with pytest.raises(InputError, match=cause):
        parse_cards(cards)


def test_classes_follow_the_grid():
    assert [CLASS_NAMES[cell] for cell in (0, 1, 13, 167, 168)] == ["AA", "AKs", "AKo", "32o", "22"]
    dealt = Counter()
    for first, second in permutations(range(52), 2):
        high, low = card_text(max(first, second)), card_text(min(first, second))
        suffix = "" if high[0] == low[0] else "s" if high[1] == low[1] else "o"
        assert CLASS_NAMES[hand_class(first, second)] == high[0] + low[0] + suffix
        assert set(COMBINATIONS[combination_index(first, second)]) == {first, second}
        dealt[hand_class(first, second)] += 0.5
    assert [dealt[cell] for cell in range(169)] == list(CLASS_COMBINATIONS)


def test_class_names_are_read():
    assert [parse_class(name) for name in CLASS_NAMES] == list(range(169))
    assert parse_class(" 10a S") == parse_class("ATs")
    with pytest.raises(InputError, match="AKs or AKo"):
        parse_class("ak")
    with pytest.raises(InputError, match="not a class"):
        parse_class("AAs")


@settings(max_examples=300)
@given(st.text() | st.text("23456789TJQKA10cdhso♥ ,", max_size=8))
def test_any_text_gives_a_value_or_an_input_error(text):
    for parse, write in (
        (parse_cards, cards_text),
        (lambda text: parse_cards([text]), cards_text),
        (parse_class, CLASS_NAMES.__getitem__),
    ):
        try:
            value = parse(text)
        except InputError:
            continue
        assert parse(write(value)) == value
