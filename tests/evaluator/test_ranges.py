import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator import CLASS_NAMES, PREFLOP_EQUITY, InputError, Range


@pytest.mark.parametrize(
    ("text", "combinations"),
    [
        ("22+", 78),
        ("QQ-88", 30),
        ("A2s+", 48),
        ("KT+", 48),
        ("97s+", 8),
        ("A9s-A6s", 16),
        ("QJs-54s", 32),
        ("45s-QJs", 32),
        ("AKs:0.5", 2),
        ("AhKh", 1),
        ("random", 1326),
        ("100%", 1326),
        ("none", 0),
        ("22+,A8o+,A2s+,KT+", 246),
        ("45s-QJs,68s-QTs,89o-QJo,T8o-QTo", 136),
        ("33+,A9o+,A5s+,KQo,KJs+", 188),
        ("22+,A9o+,A5s+,KQo,KJs+", 194),
        ("QQ+,KK+,AhAs", 18),
        ("random,AA:0,KK:0.5", 1317),
    ],
)
def test_sizes(text, combinations):
    assert Range(text).combinations == combinations


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("JJ+", "AA KK QQ JJ"),
        ("88-TT", "TT 99 88"),
        ("KJ+", "KQs KJs KQo KJo"),
        ("79s+", "98s 97s"),
        ("A6o-A8o", "A8o A7o A6o"),
        ("68s-T8s", "T8s 97s 86s"),
    ],
)
def test_members(text, classes):
    held = {CLASS_NAMES[cell] for cell in np.flatnonzero(Range(text).class_weights)}
    assert held == set(classes.split())


@pytest.mark.parametrize(
    "text",
    [
        "{TT+,A9s-A6s,KQo:0.5,JhTh}",
        "tt+ a9S-a6S kqO:.5 jhth",
        "\ufeff1010+;\r\nA9s – A6s; KQo: 50%; J♥10♥;",
        "TT +, A6s-A9s, QKo:0,5, Th Jh",
    ],
)
def test_ranges_as_people_write_them(text):
    assert Range(text) == Range("TT+,A9s-A6s,KQo:0.5,JhTh")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" , ", "empty"),
        ("AA,AZs", "'Azs'"),
        ("AAs", "'AAs'.*neither suited nor offsuit"),
        ("AhAh", "'AhAh'.*Ah is used twice"),
        ("AhKhQh", "two cards, not 3"),
        ("Ah", "two cards, not 1"),
        ("A9s-K2s", "'A9s-K2s'.*top card"),
        ("AA-A2", "top card"),
        ("A9s-A6o", "same suffix"),
        ("AKs:2", "'AKs:2'.*from 0 to 1"),
        ("AKs:nan", "from 0 to 1"),
        ("AKs:-1", "from 0 to 1"),
        ("101%", "'101%'.*100%"),
        ("AKs:0,55", "Write 0.55, or put a space"),
        ("22,5%", "Write 22.5%, or put a space"),
        ("randon", "Did you mean 'random'"),
        pytest.param("AA," * 20_000, "at most 50,000 characters", id="too long"),
        (None, "A range is text"),
    ],
)
def test_bad_ranges_name_the_token(text, cause):
    with pytest.raises(InputError, match=cause):
        Range(text)


def test_connectors_with_a_plus_are_refused_where_tools_would_disagree():
    with pytest.raises(InputError, match="Write 98s alone, or AKs-98s"):
        Range("98s+,AKs+,97s+,22+")
    assert Range("AKs+,KQs+") == Range("AKs,KQs")


@pytest.mark.parametrize("percent", [0.1, 5, 12.5, 15, 50, 99])
def test_a_percentage_is_the_top_by_equity(percent):
    held = Range(f"{percent}%")
    inside = held.class_weights == 1
    assert held == Range.top(percent / 100) == Range(f"{percent}%".replace("2.5", "2,5"))
    assert PREFLOP_EQUITY[inside].min() > PREFLOP_EQUITY[~inside].max()
    assert abs(held.combinations - 13.26 * percent) <= 6


@pytest.mark.parametrize(
    ("text", "compact"),
    [
        ("KK,AA,QQ,99,88,22", "QQ+,99-88,22"),
        ("AKs,AKo,AQs,AQo", "AQ+"),
        ("KQo,KJs+,A9o+,A5s+,33+", "33+,A5s+,KJs+,A9o+,KQo"),
        ("45s-QJs", "QJs-54s"),
        ("AhKh,AsKs,AdKd,AcKc,2c2d:0.25", "AKs,2d2c:0.25"),
        ("100%:0.5", "random:0.5"),
        ("0%", "none"),
    ],
)
def test_printing_is_compact(text, compact):
    assert str(Range(text)) == compact


@pytest.mark.parametrize("seed", range(40))
def test_what_is_printed_reads_back(seed):
    random = np.random.default_rng(seed)
    levels, chances = [0, 1, 0.5, 0.000123], random.dirichlet([1, 1, 0.2, 0.1])
    for held in (
        Range.from_classes(random.choice(levels, 169, p=chances)),
        Range.from_weights(random.choice(levels, 1326, p=chances)),
    ):
        assert Range(str(held)) == held


def test_a_range_is_a_value():
    held = Range("AhKh,QQ:0.5")
    assert len({held, Range("QQ:50%,KhAh"), Range(held), pickle.loads(pickle.dumps(held))}) == 1
    assert (held.class_weights[1], held.weight("QsQc"), held.is_by_class) == (0.25, 0.5, False)
    assert "KhAh" in held
    assert "AsKs" not in held
    with pytest.raises(ValueError, match="read-only"):
        held.weights[0] = 1


@pytest.mark.parametrize("weights", [np.ones(168), np.full(169, 1.1), np.full(169, np.nan)])
def test_bad_weights(weights):
    with pytest.raises(InputError, match="weight"):
        Range.from_classes(weights)


PIECES = [*"AKT952sohd♥+-:%,;. {}0", "10", "AK", "99", "T9s", "AhKh", ":0.5", "random"]


@settings(max_examples=1000)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_gives_a_range_or_an_input_error(text):
    try:
        held = Range(text)
    except InputError:
        return
    assert ((held.weights >= 0) & (held.weights <= 1)).all()
    assert Range(str(held)).weights == pytest.approx(held.weights, abs=1e-6)
