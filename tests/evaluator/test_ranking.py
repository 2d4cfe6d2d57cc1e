from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

from evaluator import (
    NO_CARDS,
    Category,
    InputError,
    category,
    count_strengths,
    describe,
    evaluate,
    strength,
    with_card,
)
from evaluator.batches import rank_batch
from evaluator.jit.kernels import kernel
from evaluator.jit.vectors import vectorised
from evaluator.ranking import CARDS, hand_of
from evaluator.showdowns import CATEGORY_SHIFT, LANES, orders_of, suits_of
from tests.evaluator import naive


def deal(count, size, deck=range(52)):
    decks = np.tile(np.array(deck, np.uint8), (count, 1))
    return np.random.default_rng(size).permuted(decks, axis=1)[:, :size]


@pytest.fixture(scope="module")
def naive_strengths():
    """The strength of each distinct value of the slow evaluator: its place among them all."""
    hands = [[4 * rank for rank in ranks] for ranks in combinations(range(13), 5)]
    for ranks in combinations_with_replacement(range(13), 5):
        if ranks[0] != ranks[4]:
            hands.append([4 * rank + place % 4 for place, rank in enumerate(ranks)])
    by_value = {naive.five_card_value(hand): hand for hand in hands}
    return {value: (place, by_value[value]) for place, value in enumerate(sorted(by_value), 1)}


@pytest.mark.parametrize(
    ("size", "distinct", "by_category"),
    [
        (5, 7462, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]),
        (6, 6075, [6612900, 9730740, 2532816, 732160, 361620, 205792, 165984, 14664, 1844]),
        (
            7,
            4824,
            [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584],
        ),
    ],
)
def test_categories_over_every_hand(size, distinct, by_category):
    counts = count_strengths(size)
    categories = [category(found) for found in range(1, 7463)]
    assert np.bincount(categories, counts[1:]).tolist() == by_category
    assert np.count_nonzero(counts) == distinct


def test_every_five_card_value_is_in_its_place(naive_strengths):
    assert len(naive_strengths) == 7462
    for value, (place, hand) in naive_strengths.items():
        assert evaluate(hand) == place
        assert category(place) == value[0]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_agreement_with_a_slow_evaluator(size, naive_strengths):
    # Short decks are rich in flushes, wheels, full houses and quads.
    decks = range(52), range(0, 52, 2), [*range(20), *range(48, 52)], range(36, 52)
    hands = np.concatenate([deal(700, size, deck) for deck in decks])
    expected = [naive_strengths[naive.hand_value(hand)][0] for hand in hands.tolist()]
    assert evaluate(hands).tolist() == expected
    assert [evaluate(hand) for hand in hands] == expected


@pytest.mark.parametrize("size", [6, 7])
def test_a_hand_is_as_good_as_its_best_five(size):
    hands = deal(200_000, size)
    fives = [evaluate(hands[:, five]) for five in combinations(range(size), 5)]
    assert (evaluate(hands) == np.max(fives, axis=0)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [int, np.int8, np.uint8, np.int64])
def test_inline_functions_run_as_plain_python(kind):
    hand = NO_CARDS
    for card in (51, 47, 43, 39, 35):
        hand = with_card(hand, kind(card))
    assert strength(hand) == 7462
    assert type(strength(hand)) is int


@pytest.mark.parametrize(
    ("cards", "kind", "words"),
    [
        ("7c5d4h3s2c", Category.HIGH_CARD, "high card, 7-5-4-3-2"),
        ("6c6dAhJs2c", Category.PAIR, "pair of sixes, A-J-2 kickers"),
        ("KcKd4h4s2c2dAh", Category.TWO_PAIR, "two pair, kings and fours, ace kicker"),
        ("9c9d9hAs2c", Category.TRIPS, "three nines, A-2 kickers"),
        ("Ac2d3h4s5cKd", Category.STRAIGHT, "straight, five high"),
        ("Ah2h3h9hJh4h5c", Category.FLUSH, "flush, A-J-9-4-3"),
        ("2c2d2h3c3d3hAs", Category.FULL_HOUSE, "full house, threes full of twos"),
        ("TcTdThTs2c2d3h", Category.QUADS, "four tens, three kicker"),
        ("Ah2h3h4h5h6c", Category.STRAIGHT_FLUSH, "straight flush, five high"),
        ("AsKsQsJsTs9s", Category.STRAIGHT_FLUSH, "royal flush"),
    ],
)
def test_descriptions(cards, kind, words):
    assert category(evaluate(cards)) is kind
    assert describe(evaluate(cards)) == words


def test_no_two_strengths_read_the_same():
    assert len({describe(found) for found in range(1, 7463)}) == 7462


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int64, ">i4"])
def test_a_batch_may_have_any_integer_type_and_layout(dtype):
    hands = deal(100, 7)
    assert (evaluate(np.asfortranarray(hands, dtype))[::2] == evaluate(hands[::2])).all()
    assert evaluate(hands[:0].astype(dtype)).shape == (0,)


@pytest.mark.parametrize(
    ("dtype", "card", "cause"),
    [
        (np.uint8, 0, "The card 2c is used twice"),
        (np.uint8, 52, "52 is not a card"),
        (np.uint8, 255, "255 is not a card"),
        (np.int64, 257, "257 is not a card"),
        (np.int8, -1, "-1 is not a card"),
    ],
)
def test_a_bad_row_is_named(dtype, card, cause):
    hands = deal(5000, 7).astype(dtype)
    hands[4500] = [0, 5, 10, card, 20, 25, 30]
    with pytest.raises(InputError, match=f"Row 4500: {cause}"):
        evaluate(hands)


@pytest.mark.parametrize(
    ("function", "argument", "cause"),
    [
        (evaluate, "AhKh", "5 to 7 cards, not 2"),
        (evaluate, deal(3, 8), "5 to 7 cards, not 8"),
        (evaluate, np.zeros((3, 7)), "array of integers"),
        (describe, 0, "from 1 to 7462"),
        (category, 7463, "from 1 to 7462"),
    ],
)
def test_bad_input(function, argument, cause):
    with pytest.raises(InputError, match=cause):
        function(argument)


@pytest.mark.parametrize("size", [5, 6, 7])
def test_a_batch_ranks_every_choice_of_ranks_as_single_hands_do(size):
    choices = [
        it for it in combinations_with_replacement(range(13), size) if max(map(it.count, it)) < 5
    ]
    hands = 4 * np.array(choices) + np.arange(size) % 4
    hands = np.random.default_rng(1).permuted(hands, axis=1)
    assert evaluate(hands).tolist() == [strength(hand_of(hand)) for hand in hands.tolist()]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_batches_of_every_length_and_of_flushes_alone(size):
    for deck in (range(52), range(0, 52, 4)):
        hands = deal(2100, size, deck)
        expected = [strength(hand_of(hand)) for hand in hands.tolist()]
        for count in (*range(70), *range(1020, 1060), 2100):
            assert evaluate(hands[:count]).tolist() == expected[:count]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_any_wrong_card_is_noticed_in_any_place(size):
    hands = deal(100, size).copy()
    for place in range(size):
        for card in (*range(52, 256), *np.delete(hands[40], place)):
            wrong = hands.copy()
            wrong[40, place] = wrong[99, place] = card
            assert rank_batch(wrong)[1] == 40


@kernel
def orders_in_lanes(hands, orders):
    for start in range(0, len(hands), LANES):
        _set_orders(hands[start:], orders[start:])


@vectorised
def _set_orders(hands, orders):
    orders[:LANES] = orders_of(suits_of(hands[:LANES]))


@pytest.mark.parametrize("size", [5, 6, 7])
def test_orders_compare_as_strengths_do(size):
    """For every choice of ranks, and for every flush with every choice of ranks beside it."""
    cards = []
    for suited in (0, *range(5, size + 1)):
        for flush in combinations(range(0, 52, 4), suited):
            for ranks in combinations_with_replacement(range(13), size - suited):
                others = [4 * rank + (place + 1) % 4 for place, rank in enumerate(ranks)]
                cards += [[*flush, *others]] if len(set(others)) == len(others) else []
    cards = np.resize(cards, (len(cards) + -len(cards) % LANES, size))
    strengths, orders = evaluate(cards), np.zeros(len(cards), np.uint32)
    for turn in range(4):  # the flush in each suit
        orders_in_lanes(CARDS[cards // 4 * 4 + (cards + turn) % 4].sum(axis=1), orders)
        places = [np.unique(it, return_inverse=True)[1] for it in (orders, strengths)]
        assert np.array_equal(*places)
    assert len(set(strengths)) == {5: 7462, 6: 6075, 7: 4824}[size]
    categories = np.array([0, *map(category, range(1, 7463))])[strengths]
    assert np.array_equal(orders >> CATEGORY_SHIFT, np.minimum(categories, Category.QUADS))
