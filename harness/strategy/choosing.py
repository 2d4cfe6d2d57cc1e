"""A book's mix at a real decision. Released bots play by this code, so it is frozen."""

from typing import Any

from numpy import uint64

from evaluator.ahead import share_beaten
from evaluator.buckets import bucket_of, texture_of
from evaluator.cards import hand_class
from evaluator.holdings import cannot_lose
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.outs import count_outs
from evaluator.preflop import TOP_SHARE
from evaluator.ranking import CARDS, NO_CARDS
from evaluator.rules.hand import PREFLOP, RIVER, Hand, hand_at
from evaluator.solvers.blueprint.tree import DECISION, WIDTH
from evaluator.solvers.blueprint.walk import MAX_ACTIONS
from harness.strategy.book import (
    BIG_BLINDS,
    CHILDREN,
    FIRST,
    KEEPS_NUTS,
    KIND,
    PLAYER,
    ROW,
    SIZE,
    STRIDE,
    Playbook,
    nearest_depth,
)
from harness.strategy.file import WHOLE
from harness.strategy.menus import CALLS, FOLDS
from harness.strategy.translation import (
    LOST,
    effective_stack,
    follow,
    player_of,
    raise_of,
)

MAX_MIX = MAX_ACTIONS
FOLD_BET, CALL_BET = -1, 0  # in place of a raise's amount
_FAR_DEEPER = 2  # times the strategy's own depth, from where its all-ins are only bets


@kernel
def choose(book: Playbook, address: int, first: int, second: int, bets: Any, chances: Any) -> int:
    """Fill in the mix for the seat to act, if it held these two cards, and return its length.

    Only the hand's public part is read. The length is 0 where the book has nothing to say.
    """
    count, folds = _book_mix(book, hand_at(address), first, second, bets, chances), False
    for place in range(count):
        folds |= bets[place] == FOLD_BET
    if not (folds and keeps(book, address, first, second)):
        return count
    length, count = count, 0
    for place in range(length):
        count = _add(bets, chances, count, max(bets[place], CALL_BET), chances[place])
    return count


@kernel
def keeps(book: Playbook, address: int, first: int, second: int) -> bool:
    """Whether to call with these cards in place of a fold, since they cannot lose."""
    hand = hand_at(address)
    if hand.street == PREFLOP or not book.depths[0, KEEPS_NUTS]:
        return False
    return cannot_lose(CARDS[first] | CARDS[second], board_of(hand.board, hand.street))


@inline
def _book_mix(book: Playbook, hand: Hand, first: int, second: int, bets: Any, chances: Any) -> int:
    hole = CARDS[first] | CARDS[second]
    if count_bits(hand.dealt) != 2 or hand.actions_dropped:
        return 0
    # The same at each decision of a hand, and hidden from the other player.
    dice = scrambled(scrambled(uint64(hole)) + uint64(hand.hand_number) * STEP) | uint64(1)
    node, chips = follow(book, hand, hand.seat, dice)
    if node == LOST:
        return 0
    if book.nodes[node, KIND] != DECISION:
        return _add(bets, chances, 0, _unplanned_call(hand, first, second), 1.0)
    if book.nodes[node, PLAYER] != player_of(hand, hand.seat):
        return 0
    row, place = entry_of(book, node, hand.board, hand.street, first, second)
    child, actions = book.nodes[node, FIRST], book.nodes[node, CHILDREN]
    blinds = effective_stack(hand) / hand.min_bet
    commits = blinds <= _FAR_DEEPER * book.depths[nearest_depth(book, blinds), BIG_BLINDS]
    others, count = 0, 0
    for action in range(1, actions):
        others += book.weights[row + action, place]
    total = max(others, WHOLE)
    for action in range(actions):
        size, is_last = book.measures[child + action, SIZE], action == actions - 1
        weight = int(book.weights[row + action, place]) if action else total - others
        if weight == 0:
            continue
        if size == FOLDS:
            bet = FOLD_BET if hand.to_call else CALL_BET
        elif size == CALLS and action == 0 and hand.to_call:  # the bet has counted as a check
            bet = _unplanned_call(hand, first, second)
        elif size == CALLS:  # to call what has counted as an all-in is to go all in
            bet = hand.max_raise_to if is_last and commits and hand.street < RIVER else CALL_BET
        else:
            bet = hand.max_raise_to if is_last and commits else raise_of(chips, size)
        if bet > CALL_BET:
            can_raise = hand.can_raise and chips.high < chips.most
            bet = min(max(bet, hand.min_raise_to), hand.max_raise_to) if can_raise else CALL_BET
        count = _add(bets, chances, count, bet, weight / total)
    return count


@inline
def board_of(cards: Any, street: int) -> int:
    board = NO_CARDS
    for place in range(street + 2 if street else 0):
        board |= CARDS[cards[place]]
    return board


@inline
def entry_of(
    book: Playbook, node: int, cards: Any, street: int, first: int, second: int
) -> tuple[int, int]:
    """(the row of a decision's first action, the place in it) for two cards on a board."""
    texture, bucket = 0, hand_class(first, second)
    if street:
        board = board_of(cards, street)
        texture = texture_of(board, CARDS[cards[street + 1]])
        bucket = bucket_of(CARDS[first] | CARDS[second], board)
    row = book.nodes[node, ROW] + texture * book.nodes[node, STRIDE]
    return int(row + bucket // WIDTH * book.nodes[node, CHILDREN]), bucket % WIDTH


@inline
def _unplanned_call(hand: Hand, first: int, second: int) -> int:
    """Against a bet that the tree has taken for none. It calls unless the price is too high even
    against any two cards, counting one such rival for each raise on this street."""
    hole, board = CARDS[first] | CARDS[second], board_of(hand.board, hand.street)
    ahead, best = 1 - TOP_SHARE[hand_class(first, second)], 1.0
    if hand.street != PREFLOP:
        ahead = share_beaten(hole, board)
    for _ in range(hand.raises):
        best *= ahead
    if PREFLOP < hand.street < RIVER:
        best += 0.02 * (3 + count_outs(hole, board)) * (RIVER - hand.street)
    unmatched = hand.high_bet - hand.bet[hand.seat] - hand.to_call
    return CALL_BET if best * (hand.pot - unmatched + hand.to_call) >= hand.to_call else FOLD_BET


@inline
def _add(bets: Any, chances: Any, count: int, bet: int, chance: float) -> int:
    """Two of the tree's actions may be the same real one."""
    for place in range(count):
        if bets[place] == bet:
            chances[place] += chance
            return count
    bets[count], chances[count] = bet, chance
    return count + 1
