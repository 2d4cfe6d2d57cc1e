"""Ranges as other tools export them."""

import concurrent.futures
import multiprocessing
import random

import numpy as np
import pytest

from evaluator import CLASS_NAMES, InputError, Range, cards_text, equity, parse_cards
from evaluator.cards import COMBINATIONS
from evaluator.versions import LATEST_VERSION, under_version, version_in_force

LIST = "22+ A9s+ A5s AJo+ K9s+ KQo QTs+ JTs T9s"
LABELLED = f"13.7%, {LIST}"


def test_a_share_that_is_the_size_of_its_list_is_a_label():
    held = Range(LABELLED)
    assert (held, held.combinations) == (Range(LIST), 182)
    assert round(equity("AhKh", held).players[0].equity, 4) == 0.5766
    assert "taken as a label" in held.notes[0]


@pytest.mark.parametrize(
    "form",
    [
        *("13.7% {}", "13,7 %; {}", "13.73%, {}", "13.72%, {}", "14%, {}", "{{13.7%, {}}}"),
        *("13.7%: {}", "13.7% - {}", "(13.7%) {}", "13.7% (182 combos): {}", "13.7%\n{}"),
        *("{}, 13.7%", "{} (13.7%)", "{} (14%, 182 combos)", "{} 13.73% (182/1326)"),
    ],
)
def test_labels_as_they_are_written(form):
    assert Range(form.format(LIST)) == Range(LIST)


@pytest.mark.parametrize(
    ("text", "share", "listed"),
    [
        (f"13.9%, {LIST}", 0.139, LIST),
        ("5%, 22+", 0.05, "22+"),
        ("22+, 6%", 0.06, "22+"),
        ("AKs 50%", 0.5, "AKs"),
    ],
)
def test_any_other_share_is_a_union_and_says_so(text, share, listed):
    held = Range(text)
    assert held == Range.from_weights(np.maximum(Range.top(share).weights, Range(listed).weights))
    assert f"list alone has {Range(listed).combinations:g} combinations" in held.notes[0]
    assert f"it has {held.combinations:g} combinations" in held.notes[0]


@pytest.mark.parametrize(
    ("text", "combinations"), [(f"top {LABELLED}", 226), ("15%", 200), ("15%, AA:0", 194)]
)
def test_a_share_that_can_be_no_label_needs_no_note(text, combinations):
    assert (Range(text).combinations, Range(text).notes) == (combinations, ())


def test_version_1_of_play_keeps_the_union_in_threads_and_new_processes():
    with under_version(1):
        assert Range(LABELLED).combinations == Range(f"{LIST}, 13.7%").combinations == 226
        with concurrent.futures.ThreadPoolExecutor() as threads:
            assert threads.submit(Range, LABELLED).result().combinations == 226
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.apply(Range, [LABELLED]).combinations == 226
        with under_version(2):
            assert Range(LABELLED).combinations == 182
        assert version_in_force() == 1
    assert (version_in_force(), Range(LABELLED).combinations) == (LATEST_VERSION, 182)


@pytest.mark.parametrize(
    ("text", "combinations", "ours"),
    [
        (
            "22+ Ax K2s+ K4o+ Q5s+ Q8o+ J7s+ J9o+ T8s+",
            546,
            "22+,A2+,K2s+,K4o+,Q5s+,Q8o+,J7s+,J9o+,T8s+",
        ),
        ("22+ Kx+", 446, "22+,A2+,K2+"),
        ("33.6%, 22+ Kx+", 446, "22+,A2+,K2+"),
        ("Axs, Qxo+", 444, "A2+,K2o+,Q2o+"),
        ("100.0%, Any two", 1326, "random"),
        ("any two cards", 1326, "random"),
        ("ATC", 1326, "random"),
        ("AA,[50.0]KK[/50.0]", 9, "AA,KK:0.5"),
        ("QQ+,[50]AKs[/50]", 20, "QQ+,AKs:0.5"),
        ("[25]22[/25],[50,0]AKs-AQs, AhKd[/50,0],33", 12, "22:0.25,AQs+:0.5,AhKd:0.5,33"),
        ("[0.50]AA[/0.50]", 0.03, "AA:0.005"),
        ("AA@0.5,KK", 9, "AA:0.5,KK"),
        ("AA@50,KK@100,QQ@0,JJ@25%", 10.5, "AA:0.5,KK,JJ:0.25"),
        ("{100:AA,AKs,75:AQs,KJs,25:55,44}", 19, "AA,AKs,AQs:0.75,KJs:0.75,55-44:0.25"),
        ("AA,50:22+", 39, "22+:0.5"),
        ("2d2c: 1,2h2c: 0,AhKs: 0.5,AcKc: 1e-05", 1.50001, "2d2c,AhKs:0.5,AcKc:0.00001"),
        ("#Range0#AA,99:0.75,AK", 26.5, "AA,99:0.75,AK"),
        ("AK-87s,A2s+", 72, "AKs-87s,A2s+"),
        ("Ah9h-Ah2h", 8, "Ah9h,Ah8h,Ah7h,Ah6h,Ah5h,Ah4h,Ah3h,Ah2h"),
        ("AhJd+, 7s6s-9s8s, QdQc+", 9, "AhJd,AhQd,AhKd,7s6s,8s7s,9s8s,QdQc,KdKc,AdAc"),
        ("['As', 'Kd']", 1, "AsKd"),
        ("SJ CK", 1, "JsKc"),
        ("[('As', 'Kd'), ('Qh', 'Qd')]", 2, "AsKd,QhQd"),
        ('{"AA": 1.0, "AKs": 0.5}', 8, "AA,AKs:0.5"),
        ("“77+”，“AKs”", 52, "77+,AKs"),
        ("5%-15%", 128, "15%,5%:0"),
    ],
)
def test_other_tools_forms(text, combinations, ours):
    assert Range(text) == Range(ours)
    assert Range(text).combinations == pytest.approx(combinations)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AA@50,KK@1", "'KK@1'.*may mean 1% or 100%"),
        ("0.5:AA", "may mean 0.5% or 50%"),
        ("99:55", "99 with a weight of 55%, or 55 with one of 99%"),
        ("AA, AKs (50%)", "size of the list, but that has 10 combinations.*AKs:50%"),
        ("AA, AKs (2 combos)", "size of the list, but that has 10 combinations"),
        (f"15%: {LIST}", "182 combinations"),
        ("AA@101", "from 0% to 100%"),
        ("[50]AA[/25]", r"\[50\] must first be closed"),
        ("[50]AA,[25]KK[/25][/50]", "must first be closed"),
        ("AA[/50]", "never opened"),
        ("[25]AA[/25],[50]KK", "never closed"),
        ("[50]KK", "'50]KK'"),
        ("AA,[50]KK", r"'\[50\]KK'"),
        ("[50]AA:0.5[/50]", "two weights"),
        ("50:AA,KK:0.5", "two weights"),
        ("2x", "none is below a 2"),
        ("Ah9h-Ad2d", "same suits"),
        ("Ah9h-A2", "same suits"),
        ("AA-87s", "same suffix"),
        ("1 0 " * 100, "Cannot read '1'"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Range(text)


def as_tools_write(weights):
    """Each is written here from the weights alone, which are whole percentages."""
    held = [(cards_text(COMBINATIONS[row]), weights[row]) for row in np.flatnonzero(weights)]
    groups = {
        weight: ",".join(hand for hand, it in held if it == weight) for weight in {*weights} - {0}
    }
    yield ",".join(f"{hand}: {weight / 100}" for hand, weight in held)
    yield ",".join(f"{hand}@{weight}" for hand, weight in held)
    yield ",".join(f"[{weight:.1f}]{hands}[/{weight:.1f}]" for weight, hands in groups.items())
    yield ",".join(f"{weight}:{hands}" for weight, hands in groups.items())
    yield " ".join(f"{weight / 100:g}" for weight in weights)


@pytest.mark.parametrize("seed", range(10))
def test_any_range_reads_back_from_our_print_and_from_each_tool_s(seed):
    draw = np.random.default_rng(seed)
    percents = draw.choice([0, 100, *draw.integers(2, 100, 3)], 1326, p=draw.dirichlet([1] * 5))
    held = Range.from_weights(percents / 100)
    printed = [str(held), str(held).replace(",", ", "), f"{held.share:.1%}, {held}"]
    for text in [*printed, *as_tools_write(percents)]:
        assert Range(text) == held, text[:80]


@pytest.mark.parametrize("seed", range(30))
def test_any_list_of_classes_reads_back_under_its_label(seed):
    draw = random.Random(seed)
    held = Range(" ".join(draw.sample(CLASS_NAMES, draw.randint(1, 169))))
    for decimals in range(3):
        assert Range(f"{held.share:.{decimals}%}, {held}".replace(",", " ")) == held


def test_any_mixture_gives_a_range_that_prints_or_an_input_error():
    pieces = [
        *"AKT952sohdx+-:@%,; ()[]{}'0.",
        *("10", "AK", "99", "T9s", "AhKh", "Kx", "SJ", ":0.5", "@50", "1e9", "9" * 400, "1e999"),
        *("[50]", "[/50]", "100:", "5.9%", "22+", "top ", "any two", "(78 combos)", ", ", " "),
    ]
    draw, read = random.Random(1), 0
    for _ in range(15_000):
        try:
            held = Range("".join(draw.choices(pieces, k=draw.randint(1, 5))))
        except InputError:
            continue
        read += 1
        assert np.abs(Range(str(held)).weights - held.weights).max() <= 1e-6
    assert read > 300


def test_cards_and_hands_may_come_as_a_list():
    assert Range(["As", "Kd"]) == Range(("SA", "DK")) == Range("AsKd")
    assert Range(["QQ+", "AKs:0", "55"]).combinations == 24
    assert cards_text(parse_cards(["As", "Kd"])) == "AsKd"
