"""Shares of one pot over the boards to come: counted, or sampled without bias."""

import numpy as np

from evaluator.preflop import matchup_equity
from evaluator.ranking import hand_of, strength
from evaluator.support.intrinsics import count_bits, highest_bit, lowest_bit
from evaluator.support.jit import inline, kernel
from evaluator.support.masks import each
from harness.rules.chance import below
from harness.rules.hand import Hand
from tournaments.luck.terms import Luck

EVERY_BOARD = 1 << 30
_CARDS = np.array([hand_of([card]) for card in range(52)])
_DECK = hand_of(range(52))


@inline
def with_random_cards(luck: Luck, board: int, size: int) -> int:
    """The board, filled up to `size` from the cards that nobody was dealt."""
    stream = luck.stream
    while count_bits(board) < size:
        stream, card = below(stream, 52)
        board |= _CARDS[card] & ~luck.dealt_cards
    luck.stream = stream
    return board


@inline
def best_hands(luck: Luck, contenders: int, board: int) -> int:
    best = winners = 0
    for seat in each(contenders):
        held = strength(luck.holes[seat] | board)
        winners = winners * (held <= best) | (held >= best) << seat
        best = max(best, held)
    return winners


@inline
def _award(luck: Luck, contenders: int, board: int) -> None:
    winners = best_hands(luck, contenders, board)
    share = 1 / count_bits(winners)
    for seat in each(contenders):
        luck.shares[seat] += share * (winners >> seat & 1)


@kernel
def find_shares(hand: Hand, luck: Luck, contenders: int, board: int, most_boards: int) -> None:
    """Set `luck.shares`, exactly if there are at most `most_boards` or two seats before a flop."""
    missing = 5 - count_bits(board)
    first, last = lowest_bit(contenders), highest_bit(contenders)
    if missing == 5 and hand.seats == 2:
        hole = hand.hole
        luck.shares[0] = matchup_equity(hole[0, 0], hole[0, 1], hole[1, 0], hole[1, 1])
        luck.shares[1] = 1 - luck.shares[0]
        return
    for seat in each(contenders):
        luck.shares[seat] = 0.0
    unseen = _DECK & ~(board | luck.dealt_cards)
    left = count_bits(unseen)
    boards = (1, left, left * (left - 1) // 2)[missing] if missing <= 2 else EVERY_BOARD
    sampled, two_hands = boards > most_boards, count_bits(contenders) == 2
    boards, lead = min(boards, most_boards), 0
    turns, rivers = unseen, unseen if missing == 1 else 0
    turn = 0
    for _ in range(boards):
        if sampled or not missing:
            full_board = with_random_cards(luck, board, 5)
        else:
            if not rivers:
                turn = turns & -turns
                rivers = turns = turns ^ turn
            full_board, rivers = board | turn | rivers & -rivers, rivers & rivers - 1
        if two_hands:  # the usual case, at twice the speed
            one, other = luck.holes[first] | full_board, luck.holes[last] | full_board
            lead += min(max(strength(one) - strength(other), -1), 1)
        else:
            _award(luck, contenders, full_board)
    if two_hands:
        luck.shares[first], luck.shares[last] = (boards + lead) / 2, (boards - lead) / 2
    for seat in each(contenders):
        luck.shares[seat] /= boards
