"""A hand's equity against random hands, quickly enough to ask at every decision.

`hole` and `board` are sets of cards, as in `evaluator.ranking`.
"""

from typing import Any

import numpy as np
from numpy import int64, uint64

from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.jit.vectors import vectorised
from evaluator.ranking import CARDS, strength
from evaluator.rules.chance import below
from evaluator.showdowns import LANES, net_wins, orders_of, suits_of

_STEPS = np.arange(1, LANES + 1, dtype=uint64) * STEP
_DRAWS_AT_ONCE = 1024


@inline
def stream_of(hole: int, board: int) -> uint64:
    """The cards seed the sampling, so an answer repeats."""
    return uint64(hole) * uint64(0xD1342543DE82EF95) + uint64(board)


@kernel
def sampled_equity(hole: int, board: int, opponents: int, trials: int) -> float:
    stream = stream_of(hole, board)
    if opponents == 1:
        return _won_against_one(int64(stream), hole, board, trials) / trials
    return _won_against(stream, hole, board, opponents, trials) / trials


@inline
def _won_against(stream: uint64, hole: int, board: int, opponents: int, trials: int) -> float:
    won = 0.0
    for _ in range(trials):
        stream, seen = drawn_up_to(stream, hole | board, 7)
        mine, full_board, share = strength(seen), seen ^ hole, 1
        for _ in range(opponents):
            before = seen
            stream, seen = drawn_up_to(stream, seen, count_bits(seen) + 2)
            theirs = strength(seen ^ before | full_board)
            if theirs > mine:
                break
            share += theirs == mine
        else:
            won += 1 / share
    return won


@inline
def drawn_up_to(stream: uint64, cards: int, size: int) -> tuple[uint64, int]:
    while count_bits(cards) < size:
        stream, card = below(stream, 52)
        cards |= CARDS[card]
    return stream, cards


@inline
def _won_against_one(stream: int64, hole: int, board: int, trials: int) -> float:
    """`_won_against` one, from the same cards, but drawn and ranked in bulk and with no branch."""
    drawn, boards, theirs = scratch(), scratch(), scratch()
    cards = full_board = board
    lead, left = 0, trials
    while left > 0:
        rounds = min(left * (7 - count_bits(board)) + LANES, _DRAWS_AT_ONCE) // LANES
        for number in range(rounds):
            stream = _draw_cards(stream, ~hole, drawn[number * LANES :])
        done = 0
        for place in range(rounds * LANES):
            cards |= drawn[place]
            size = count_bits(cards)
            full_board = cards if size <= 5 else full_board
            boards[uint64(done)], theirs[uint64(done)] = full_board, cards
            done += size == 7
            cards = board if size == 7 else cards
        done = min(done, left)
        for start in range(0, done, LANES):
            lead += _net_wins(hole, boards[start:], theirs[start:], done - start)
        left -= done
    return (trials + lead) / 2


@vectorised
def _draw_cards(stream: Any, deck: Any, cards: Any) -> Any:
    """Set `cards` to the next LANES draws of `below(stream, 52)`, and return the stream moved on.

    Each is a set, which is empty if its card is not in `deck` or `below` would draw again.
    """
    product = (scrambled(stream.view(uint64) + _STEPS) >> 32) * 52
    card, accepted = product >> 32, product & 0xFFFFFFFF >= 2**32 % 52
    cards[:LANES] = accepted.astype(uint64) << ((card & 3) << 4 | card >> 2) & deck.view(uint64)
    return stream + _STEPS[-1:].view(int64)


@vectorised
def _net_wins(hole: Any, boards: Any, theirs: Any, count: Any) -> Any:
    mine = orders_of(suits_of(boards[:LANES] | hole))
    return net_wins(mine, orders_of(suits_of(theirs[:LANES])), count)
