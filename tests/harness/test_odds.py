import itertools
import random

import numpy as np
import pytest

from evaluator import (
    CLASS_COMBINATIONS,
    CLASS_NAMES,
    TOP_SHARE,
    Category,
    cards_text,
    category_of,
    evaluate,
    hand_class,
    strength,
    with_card,
)
from evaluator.ahead import count_outs
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.ranking import HOLES, hand_of
from evaluator.rules.chance import below
from harness.bot import odds
from harness.testing import make_spot


def test_ahead_is_the_count_over_every_other_hand():
    draw = random.Random(3)
    for deal in range(90):
        deck = range(52) if deal % 2 else [card for card in range(52) if card % 4 < 2]  # flushes
        first, second, *board = draw.sample(deck, 5 + deal % 3)
        unseen = set(range(52)) - {first, second, *board}
        theirs = evaluate(np.array([[*it, *board] for it in itertools.combinations(unseen, 2)]))
        mine = evaluate([first, second, *board])
        expected = np.mean(theirs < mine) + np.mean(theirs == mine) / 2
        assert make_spot(cards_text([first, second]), cards_text(board)).ahead == pytest.approx(
            expected
        )


@pytest.mark.parametrize(
    ("hole", "board", "count"),
    [
        ("AhKh", "7h2h9c", 9),
        ("9s8d", "7h6c2c", 8),
        ("9s8d", "Jh7c2c", 4),
        ("9h8h", "7h6h2c", 15),
        ("AsAd", "9h8c7s6d", 0),  # a ten or a five is the board's straight
        ("AhKh", "7h2h9h", 0),
        ("AhKh", "", 0),
        ("AhKh", "7h2h9c3d4s", 0),
    ],
)
def test_outs(hole, board, count):
    assert make_spot(hole, board).outs == count


@inline
def outs_one_by_one(hole, board):
    if category_of(strength(hole | board)) >= Category.STRAIGHT:
        return 0
    count = 0
    for card in range(52):
        made = category_of(strength(with_card(hole | board, card)))
        if Category.STRAIGHT <= made <= Category.FLUSH or made == Category.STRAIGHT_FLUSH:
            count += count_bits(board) == 3 or made > category_of(strength(with_card(board, card)))
    return count


@kernel
def wrong_outs(boards):
    wrong = 0
    for board in boards:
        for hole in HOLES:
            if not hole & board:
                wrong += count_outs(hole, board) != outs_one_by_one(hole, board)
    return wrong


@pytest.mark.slow
@pytest.mark.parametrize("size", [3, 4])
def test_outs_of_every_hand_on_every_board_but_for_the_names_of_the_suits(size):
    boards = {}
    for cards in itertools.combinations(range(52), size):
        board = hand_of(cards)
        boards[tuple(sorted(board >> 16 * suit & 0xFFFF for suit in range(4)))] = board
    assert len(boards) == {3: 1755, 4: 16432}[size]
    assert wrong_outs(np.array(list(boards.values()))) == 0


def equity_card_by_card(hole, board, opponents, trials):
    stream = np.uint64((hand_of(hole) * 0xD1342543DE82EF95 + hand_of(board)) % 2**64)

    def draw(seen, count):
        nonlocal stream
        before = len(seen)
        while len(seen) < before + count:
            stream, card = below(stream, 52)
            seen += [] if card in seen else [card]
        return seen[before:]

    won = 0.0
    for _ in range(trials):
        seen = [*hole, *board]
        full_board = [*board, *draw(seen, 5 - len(board))]
        shown = [evaluate([*hole, *full_board])]
        while len(shown) <= opponents and max(shown) == shown[0]:
            shown.append(evaluate([*draw(seen, 2), *full_board]))
        won += (max(shown) == shown[0]) / shown.count(shown[0])
    return won / trials


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("opponents", [1, 2, 9])
@pytest.mark.parametrize("size", [0, 3, 4, 5])
def test_sampled_equity_deals_the_cards_of_its_stream_in_order(size, opponents):
    draw = random.Random(size)
    for trials in (1, 2, 15, 16, 17, 400, 1500):
        first, second, *board = draw.sample(range(52), 2 + size)
        sampled = odds.sampled_equity(hand_of([first, second]), hand_of(board), opponents, trials)
        assert sampled == equity_card_by_card([first, second], board, opponents, trials)


def unscrambled(bits):
    for shift, factor in ((31, 0x94D049BB133111EB), (27, 0xBF58476D1CE4E5B9), (30, 1)):
        bits = (bits ^ bits >> shift ^ bits >> 2 * shift) * pow(factor, -1, 2**64) % 2**64
    return bits


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(("rest", "drawn"), [(0, False), (44, False), (48, True)])
def test_bulk_draws_skip_the_rare_number_that_would_bias_them(rest, drawn):
    high_half = rest // 4 * pow(13, -1, 2**30) % 2**30  # so that 52 times it leaves this rest
    stream = np.uint64(unscrambled(high_half << 32)) - STEP
    assert scrambled(stream + STEP) >> 32 == high_half
    cards = np.zeros(odds.LANES, np.int64)
    kernel(lambda stream, cards: odds._draw_cards(stream, -1, cards))(stream.view(np.int64), cards)
    assert bool(cards[0]) == drawn
    assert cards[cards != 0][0] == hand_of([below(stream, 52)[1]])


def test_a_spots_class_is_that_of_its_cards():
    for cards in itertools.permutations(range(0, 52, 3), 2):
        assert make_spot(cards).hand_class == hand_class(*cards)


def test_top_counts_the_hands_that_are_at_least_as_good():
    assert [CLASS_NAMES[it] for it in np.argsort(TOP_SHARE)[:4]] == ["AA", "KK", "QQ", "JJ"]
    for top in TOP_SHARE:
        assert CLASS_COMBINATIONS[top >= TOP_SHARE].sum() / 1326 == pytest.approx(top)


def test_before_the_flop_a_spot_ranks_its_starting_hand():
    aces = make_spot("AsAd")
    assert (aces.top_share, aces.ahead) == pytest.approx((6 / 1326, 1320 / 1326))
