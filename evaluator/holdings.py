"""All 1,326 two-card hands at once: their strengths, one's equity against each, and weighing them.

Arrays are in the order of COMBINATIONS. Boards and dead cards are sets, as in `ranking`. Sums are
kept in lanes, which fill the vectors and yet add up in one order on every machine.
"""

from typing import Any

import numpy as np
from numpy import float64, int16, uint64

from evaluator.cards import COMBINATIONS, DECK
from evaluator.jit.intrinsics import count_bits, lowest_bit, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.streams import STEP, scrambled
from evaluator.preflop import matchup_equity
from evaluator.ranking import (
    CARDS,
    EVERY_SUIT,
    HOLES,
    NO_CARDS,
    WHOLE_DECK,
    flush_strength,
    key_of,
    long_suit,
    ranks_of,
    strength,
    unsuited_strength,
)
from evaluator.tables import RANK_KEYS

HANDS = len(COMBINATIONS)
LANES = 32
_FULL_ROWS = HANDS // LANES
_RANK_PAIRS = (COMBINATIONS // 4 @ [13, 1]).astype(np.uint8)
# [suit, hand]: the ranks that it holds in the suit.
_IN_SUIT = (HOLES >> 16 * np.arange(4)[:, None] & 0x1FFF).astype(np.uint16)

_RIVERS = 4  # for each turn card, on the flop


@kernel
def fill_strengths(board: int, strengths: Any) -> None:
    """Of each hand with a board of 3 to 5 cards, or 0 if it holds one of them."""
    by_ranks, key = scratch().view(int16), key_of(board)
    for high in range(13):
        for low in range(high + 1):
            held = max(
                count_bits(board & EVERY_SUIT << high), count_bits(board & EVERY_SUIT << low)
            )
            possible = held + (high == low) < 4
            cards = key + (RANK_KEYS[high] + RANK_KEYS[low]) * possible
            by_ranks[13 * high + low] = unsuited_strength(cards)
    for hand in range(HANDS):
        strengths[hand] = by_ranks[_RANK_PAIRS[hand]]
    suit = long_suit(board, 3)
    if suit:
        on_board, in_suit = ranks_of(board & suit), _IN_SUIT[lowest_bit(suit) >> 4]
        for hand in range(HANDS):
            strengths[hand] = max(strengths[hand], flush_strength(on_board | in_suit[hand]))
    for hand in range(HANDS):
        strengths[hand] = 0 if HOLES[hand] & board else strengths[hand]


@kernel
def weigh(weights: Any, dead: int, lanes: Any) -> float:
    """The weight of the hands with no dead card. Lane i gets that of every LANES-th from hand i."""
    wrong = 0
    for hand in range(HANDS):
        wrong |= not (weights[hand] >= 0) & (weights[hand] < np.inf)
    if wrong:
        raise ValueError("a weight in a range is negative, infinite or not a number")
    lanes[:LANES] = 0.0
    for row in range(_FULL_ROWS):
        for lane in range(LANES):
            lanes[lane] += _alive(weights, uint64(row * LANES + lane), dead)
    for hand in range(_FULL_ROWS * LANES, HANDS):
        lanes[hand % LANES] += _alive(weights, uint64(hand), dead)
    return _total(lanes)


@inline
def pick(weights: Any, dead: int, lanes: Any, point: float) -> int:
    """The hand at a `point` from 0 up to the total that `weigh` gave with these `lanes`."""
    lane = 0
    for other in range(LANES):
        if lanes[other] > 0:
            lane = other
            if point < lanes[other]:
                break
            point -= lanes[other]
    picked = 0
    for hand in range(lane, HANDS, LANES):
        weight = _alive(weights, uint64(hand), dead)
        if weight > 0:
            picked, point = hand, point - weight
            if point < 0:
                break
    return picked


@kernel
def showdown_weights(hole_index: int, board: int, weights: Any) -> tuple[float, float]:
    """On a whole board, (the weight that this hand beats with ties as halves, all the weight)."""
    strengths, sums = scratch().view(int16), scratch().view(float64)
    fill_strengths(board, strengths)
    mine, dead = strengths[hole_index], HOLES[hole_index] | board
    beaten, met = sums[:LANES], sums[LANES : 2 * LANES]
    sums[: 2 * LANES] = 0.0
    for row in range(_FULL_ROWS):
        for lane in range(LANES):
            hand = uint64(row * LANES + lane)
            weight = _alive(weights, hand, dead)
            beaten[lane] += weight * _share(mine, strengths[hand])
            met[lane] += weight
    for last in range(_FULL_ROWS * LANES, HANDS):
        weight = _alive(weights, uint64(last), dead)
        beaten[0] += weight * _share(mine, strengths[last])
        met[0] += weight
    return _total(beaten), _total(met)


@kernel
def cannot_lose(hole: int, board: int) -> bool:
    """It wins or ties against every hand, whatever completes this board of 3 to 5 cards."""
    if _is_beaten(hole, board):  # nearly always, and then within a few hands
        return False
    missing, unseen = 5 - count_bits(board), WHOLE_DECK & ~(hole | board)
    for last in each(unseen if missing else 0):
        for other in each(unseen & (1 << last) - 1 if missing == 2 else 1 << last):
            if _is_beaten(hole, board | 1 << last | 1 << other):
                return False
    return True


@inline
def _is_beaten(hole: int, board: int) -> bool:
    own = strength(hole | board)
    for rival in HOLES[::-1]:
        if not rival & (hole | board) and strength(rival | board) > own:
            return True
    return False


@inline
def _alive(weights: Any, hand: Any, dead: int) -> float:
    weight: float = weights[hand]
    return 0.0 if HOLES[hand] & dead else weight


@inline
def _share(mine: int, theirs: int) -> float:
    return 1.0 if mine > theirs else 0.5 if mine == theirs else 0.0


@inline
def _total(lanes: Any) -> float:
    total = 0.0
    for lane in range(LANES):
        total += lanes[lane]
    return total


@kernel
def fill_equities(first: int, second: int, board: int, stream: Any, equities: Any) -> None:
    """Of the two cards against each hand. One that cannot be out gets 0.

    It is exact but on the flop. There `stream` picks a sixth of the run-outs, with each card in
    equally many, which is right on average.
    """
    own, cards = CARDS[first] | CARDS[second], count_bits(board)
    if not board:
        for hand in range(HANDS):
            third, fourth = COMBINATIONS[hand, 0], COMBINATIONS[hand, 1]
            is_out = HOLES[hand] & own
            equities[hand] = 0 if is_out else matchup_equity(first, second, third, fourth)
        return
    points, boards, deck = scratch().view(int16), scratch().view(int16), scratch()
    points[:HANDS], boards[:HANDS], unseen = 0, 0, 0
    for card in range(DECK):
        if not CARDS[card] & (own | board):
            stream += STEP
            place = scrambled(stream) % uint64(unseen + 1)
            deck[unseen] = deck[place]
            deck[place], unseen = CARDS[card], unseen + 1
    for turn in range(unseen if cards < 5 else 1):
        for step in range(1, 1 + (_RIVERS if cards == 3 else 1)):
            whole = board | (deck[turn] if cards < 5 else NO_CARDS)
            whole |= deck[(turn + step) % unseen] if cards == 3 else NO_CARDS
            _add_showdown(own, whole, points, boards)
    for hand in range(HANDS):
        equities[hand] = 0 if HOLES[hand] & own else points[hand] / max(2 * boards[hand], 1)


@inline
def _add_showdown(own: int, board: int, points: Any, boards: Any) -> None:
    strengths, mine = scratch().view(int16), int16(strength(own | board))
    fill_strengths(board, strengths)
    for hand in range(HANDS):
        theirs = strengths[hand]
        points[hand] += (theirs > 0) * ((mine > theirs) + (mine >= theirs))
        boards[hand] += theirs > 0
