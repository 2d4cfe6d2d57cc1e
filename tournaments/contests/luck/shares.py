"""Shares of one pot over the boards to come: counted, or sampled without bias."""

from typing import Any

import numpy as np
from numpy import int64, uint64

from evaluator.jit.intrinsics import count_bits, highest_bit, lowest_bit, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.vectors import vectorised
from evaluator.preflop import matchup_equity
from evaluator.ranking import CARDS, WHOLE_DECK
from evaluator.rules.chance import below
from evaluator.rules.hand import Hand
from evaluator.showdowns import LANES, net_wins, orders_of, suits_of
from tournaments.contests.luck.terms import Luck

EVERY_BOARD = 1 << 30
_BOARDS_AT_ONCE = 1024  # enough for every way to complete a flop


@kernel
def draw_boards(luck: Luck, board: int, size: int, boards: Any, count: int) -> None:
    """Fill the board up to `size` so many times, from the cards that nobody was dealt.

    A card that is already out changes nothing, and so needs no branch.
    """
    stream, deck, cards, done = luck.stream, ~luck.dealt_cards, board, 0
    while done < count:
        stream, card = below(stream, 52)
        cards |= CARDS[card] & deck
        boards[uint64(done)] = cards
        full = count_bits(cards) == size
        done += full
        cards = board if full else cards
    luck.stream = stream


@inline
def _list_boards(board: int, unseen: int, boards: Any) -> None:
    """Every way to complete a flop, turn or river."""
    boards[0], count = board, 0
    for turn in each(unseen if count_bits(board) < 5 else 0):
        unseen ^= 1 << turn
        boards[uint64(count)] = board | 1 << turn
        if count_bits(board) == 4:
            count += 1
            continue
        for river in each(unseen):
            boards[uint64(count)] = board | 1 << turn | 1 << river
            count += 1


@vectorised
def _net_wins(boards: Any, count: Any, one: Any, other: Any) -> Any:
    first, second = (orders_of(suits_of(boards[:LANES] | hole)) for hole in (one, other))
    return net_wins(first, second, count)


@vectorised
def _contest(boards: Any, hole: Any, seat: Any, best: Any, winners: Any) -> None:
    """Let one more seat show its hand on each board."""
    orders, so_far = orders_of(suits_of(boards[:LANES] | hole)), best[:LANES]
    unbeaten, own_bit = winners[:LANES] * (orders <= so_far), (1 << seat).astype(np.uint32)
    winners[:LANES] = unbeaten | own_bit * (orders >= so_far)
    best[:LANES] = np.maximum(orders, so_far)


@inline
def _award(luck: Luck, contenders: int, boards: Any, count: int) -> None:
    if count_bits(contenders) == 2:  # the usual case, at twice the speed
        first, last, lead = lowest_bit(contenders), highest_bit(contenders), 0
        for start in range(0, count, LANES):
            lead += _net_wins(boards[start:], count - start, luck.holes[first], luck.holes[last])
        luck.shares[first] += (count + lead) / 2
        luck.shares[last] += (count - lead) / 2
        return
    for start in range(0, count, LANES):
        for lane in range(LANES):
            luck.best[lane] = 0
        for seat in each(contenders):
            _contest(boards[start:], luck.holes[seat], seat, luck.best, luck.winners)
        for lane in range(min(LANES, count - start)):
            winners = int(int64(luck.winners[lane]))
            share = 1 / count_bits(winners)
            for seat in each(winners):
                luck.shares[seat] += share


@kernel
def find_shares(hand: Hand, luck: Luck, contenders: int, board: int, most_boards: int) -> None:
    """Set `luck.shares`, exactly if there are at most `most_boards` or two seats before a flop."""
    missing = 5 - count_bits(board)
    if missing == 5 and hand.seats == 2:
        hole = hand.hole
        luck.shares[0] = matchup_equity(hole[0, 0], hole[0, 1], hole[1, 0], hole[1, 1])
        luck.shares[1] = 1 - luck.shares[0]
        return
    for seat in each(contenders):
        luck.shares[seat] = 0.0
    unseen, boards = WHOLE_DECK & ~(board | luck.dealt_cards), scratch()
    left = count_bits(unseen)
    possible = (1, left, left * (left - 1) // 2)[missing] if missing <= 2 else EVERY_BOARD
    total = to_go = min(possible, most_boards)
    while to_go:
        count = min(to_go, _BOARDS_AT_ONCE)
        if total < possible:
            draw_boards(luck, board, 5, boards, count)
        else:
            _list_boards(board, unseen, boards)
        _award(luck, contenders, boards, count)
        to_go -= count
    for seat in each(contenders):
        luck.shares[seat] /= total
