"""Solving the spot that a bot is in."""

from typing import Any

import numpy as np

from evaluator.cards import combination_index
from evaluator.holdings import HANDS
from evaluator.inputs import MAX_SIZES
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import allocating_kernel
from evaluator.jit.masks import next_seat
from evaluator.ranking import HOLES
from evaluator.rules.hand import PREFLOP, RIVER, hand_at
from evaluator.solvers.postflop import subgame
from evaluator.solvers.postflop.boards import deal_boards
from evaluator.solvers.postflop.tree import grow_spot
from harness.bot.modelling import scale_to_one
from harness.bot.ranges import seen_cards, weigh_ranges

_MOST_ROWS = 2**24  # in a table, of which two then take 2 GB
_UNEXPECTED = 1e-3  # the weight of the bot's own hand, if its range has none for it


@allocating_kernel
def subgame_at(address: int, ranges: Any, menus: Any) -> Any:
    """The first range is that of the seat to act. Only the public part of the hand is read."""
    tree = grow_spot(address, menus, True)
    boards = deal_boards(seen_cards(hand_at(address))[1], ranges, ranges[:0])
    rows = subgame.place_tables(tree, boards)
    if rows > _MOST_ROWS:
        raise ValueError("this spot needs over 2 GB: give fewer sizes or narrower ranges")
    return subgame.new_subgame(tree, boards, ranges, subgame.new_rows(rows), subgame.new_rows(rows))


@allocating_kernel
def solve_here(address: int, rows: Any, iterations: int, bets: Any, raises: Any) -> Any:
    """(the codes of the actions on offer, their chances with the seat's own hand)."""
    hand, ranges = hand_at(address), np.zeros((2, HANDS))
    if hand.street == PREFLOP or count_bits(hand.live) != 2:
        raise ValueError("solve is for two players after the flop")
    if len(rows) != 1 and len(rows) != hand.seats:
        raise ValueError("solve takes one range for both players, or one for each seat")
    menus = np.zeros((RIVER + 1, hand.raises + 2, MAX_SIZES))
    for level in range(hand.raises + 2):
        sizes = raises if level else bets
        if len(sizes) > MAX_SIZES or iterations < 1:
            raise ValueError("solve takes at least one iteration, and up to seven sizes")
        for place, size in enumerate(sizes):
            menus[:, level, place] = size
    (hole, board), own = seen_cards(hand), combination_index(hand.first_card, hand.second_card)
    weigh_ranges(hand, rows, hole | board, np.empty(HANDS))
    for player, seat in enumerate((hand.seat, next_seat(hand.live, hand.seat))):
        for held in range(HANDS):
            weight = rows[min(seat, len(rows) - 1), held]
            ranges[player, held] = weight if weight > 0 and not HOLES[held] & board else 0.0
        scale_to_one(ranges[player])
    ranges[0, own] = ranges[0, own] if ranges[0, own] else _UNEXPECTED
    game = subgame_at(address, ranges, menus)
    subgame.iterate(game, subgame.new_room(game.tree, game.boards), 0, iterations)
    actions = subgame.actions_at(game.tree.nodes, 0)
    return actions, subgame.chances_on(game, 0, 0)[: len(actions), own].copy()
