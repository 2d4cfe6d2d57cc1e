"""Opponents' ranges inside a decision: dealing from them, and equity against them.

In kernels the ranges are rows of 1,326 weights: one for all who have not folded, one for each of
those in the order of their seats, or one for each seat.
"""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy import float64

from evaluator.cards import combination_index
from evaluator.holdings import HANDS, LANES, pick, showdown_weights, weigh
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, only
from evaluator.jit.streams import STEP
from evaluator.ranges import Range
from evaluator.ranking import CARDS, HOLES, strength, with_card
from evaluator.rules.chance import below, uniform
from evaluator.rules.hand import MAX_SEATS, TURN, Hand, hand_at
from harness.bot.odds import drawn_up_to, stream_of

_MOST_TRIES, _LAPS = 1000, 10
_ANY_HAND = np.ones(HANDS)
_weights_of_text = functools.lru_cache(maxsize=256)(lambda text: Range(text).weights)
_ROOM = LANES + 1  # for each seat's lanes and their total


def rows_of(ranges: Any, seats: int) -> Any:
    """From Python, a range may also be a `Range`, its text or None, and several a dict by seat."""
    if isinstance(ranges, Mapping):
        for seat in ranges.keys() - range(seats):
            raise ValueError(f"the ranges name seat {seat!r}, and the seats are 0 to {seats - 1}")
        ranges = [ranges.get(seat) for seat in range(seats)]
    if isinstance(ranges, list | tuple) and 0 < len(ranges) <= MAX_SEATS:
        ranges = [_weights(it) for it in ranges]
    weights = np.ascontiguousarray(_weights(ranges), float64)
    if weights.ndim > 2 or weights.shape[-1] != HANDS:
        raise ValueError("a range has 1,326 weights, in the order of evaluator.COMBOS")
    return weights.reshape(-1, HANDS)


def _weights(given: Any) -> Any:
    if isinstance(given, str):
        return _weights_of_text(given)
    return _ANY_HAND if given is None else given.weights if isinstance(given, Range) else given


@inline
def seen_cards(hand: Hand) -> tuple[int, int]:
    """(the viewer's own cards, the board), as sets."""
    board = 0
    for place in range(hand.board_size):
        board = with_card(board, hand.board[place])
    return CARDS[hand.first_card] | CARDS[hand.second_card], board


@inline
def rivals_of(hand: Hand) -> int:
    return int(hand.live & ~only(hand.seat))


@inline
def _row(hand: Hand, rows: Any, seat: int) -> int:
    if len(rows) == hand.seats:
        return seat
    return count_bits(rivals_of(hand) & only(seat) - 1) if len(rows) > 1 else 0


@kernel
def weigh_ranges(hand: Hand, rows: Any, seen: int, room: Any) -> None:
    """Check the ranges, and fill `room` for `deal_from_ranges`."""
    if len(rows) != 1 and len(rows) != hand.seats and len(rows) != count_bits(rivals_of(hand)):
        raise ValueError("give one range, one for each opponent still in, or one for each seat")
    for seat in each(rivals_of(hand)):
        lanes = room[seat * _ROOM :]
        lanes[LANES] = weigh(rows[_row(hand, rows, seat)], seen, lanes)
        if not 0 < lanes[LANES] < np.inf:
            raise ValueError("a range has no hand left, with your cards and the board taken out")


@kernel
def deal_from_ranges(hand: Hand, rows: Any, seen: int, room: Any, stream: Any, held: Any) -> Any:
    """Set `held` by seat to each rival's hand, as a row of COMBINATIONS. Gives the stream moved on.

    A clash starts the whole deal again. Drawing only the later seat again would favour the earlier.
    """
    for _ in range(_MOST_TRIES):
        taken = 0
        for seat in each(rivals_of(hand)):
            stream += STEP
            weights, lanes = rows[_row(hand, rows, seat)], room[seat * _ROOM :]
            held[seat] = pick(weights, seen, lanes, uniform(stream) * lanes[LANES])
            if taken & HOLES[held[seat]]:
                break
            taken |= HOLES[held[seat]]
        else:
            return stream
    return _deal_in_turn(hand, rows, seen, stream, held)


@kernel
def _deal_in_turn(hand: Hand, rows: Any, seen: int, stream: Any, held: Any) -> Any:
    """For ranges that nearly always clash. Each seat draws from the cards that the others have
    left, round after round, which comes close to a joint deal (Gibbs sampling)."""
    lanes, order = scratch().view(float64), scratch()
    for _ in range(_MOST_TRIES):
        taken, stuck, count = seen, False, 0
        for seat in each(rivals_of(hand)):  # shuffled, since the first to draw has most choice
            stream, place = below(stream, count + 1)
            order[count], count = order[place], count + 1
            order[place] = seat
        for lap in range(_LAPS):
            for seat in order[:count]:
                taken ^= HOLES[held[seat]] if lap else 0
                weights = rows[_row(hand, rows, seat)]
                total = weigh(weights, taken, lanes)
                stream, stuck = stream + STEP, stuck | (total == 0)
                held[seat] = pick(weights, taken, lanes, uniform(stream) * total)
                taken |= HOLES[held[seat]]
            if stuck:
                break
        else:
            return stream
    raise ValueError("the ranges need the same cards, so they cannot all be dealt")


@kernel
def equity_against(address: int, rows: Any, trials: int) -> float:
    """`address` is of a hand, of which only the public part is read."""
    hand, room = hand_at(address), scratch().view(float64)
    hole, board = seen_cards(hand)
    weigh_ranges(hand, rows, hole | board, room)
    if hand.street < TURN or count_bits(rivals_of(hand)) > 1:
        return _sampled(hand, rows, room, trials)
    own, beaten, met = combination_index(hand.first_card, hand.second_card), 0.0, 0.0
    for seat in each(rivals_of(hand)):
        if hand.street > TURN:
            beaten, met = showdown_weights(own, board, rows[_row(hand, rows, seat)])
        else:
            for river in CARDS:
                if not river & (hole | board):
                    won, weight = showdown_weights(own, board | river, rows[_row(hand, rows, seat)])
                    beaten, met = beaten + won, met + weight
    return beaten / met


@inline
def _sampled(hand: Hand, rows: Any, room: Any, trials: int) -> float:
    (hole, board), held, won = seen_cards(hand), scratch(), 0.0
    stream = stream_of(hole, board)
    for _ in range(trials):
        stream, out = deal_from_ranges(hand, rows, hole | board, room, stream, held), hole
        for seat in each(rivals_of(hand)):
            out |= HOLES[held[seat]]
        stream, cards = drawn_up_to(stream, out | board, count_bits(out) + 5)
        mine, best, tied = strength(cards ^ out | hole), 0, 1
        for seat in each(rivals_of(hand)):
            theirs = strength(cards ^ out | HOLES[held[seat]])
            best, tied = max(best, theirs), tied + (theirs == mine)
        won += (mine >= best) / tied
    return won / trials
