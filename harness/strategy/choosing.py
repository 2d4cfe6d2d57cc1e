"""A book's mix at a real heads-up decision. Released bots play by this code, so it is frozen.

The hand is followed down the book's tree afresh each time. A bet that is not on the menu counts as
one of the sizes on either side of it, with a check or call as the size 0, by the pseudo-harmonic
rule of Ganzfried and Sandholm (2013).
"""

from typing import Any, NamedTuple

from numpy import uint64

from evaluator.ahead import count_outs, share_beaten
from evaluator.buckets import bucket_of, texture_of
from evaluator.cards import hand_class
from evaluator.holdings import cannot_lose
from evaluator.jit.intrinsics import count_bits, highest_bit, lowest_bit
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.streams import STEP, scrambled
from evaluator.preflop import TOP_SHARE
from evaluator.ranking import CARDS, NO_CARDS
from evaluator.rules.actions import RAISE, unpack_turn
from evaluator.rules.chance import uniform
from evaluator.rules.hand import PREFLOP, RIVER, Hand, hand_at
from evaluator.solvers.blueprint.tree import DEAL, DECISION, WIDTH
from evaluator.solvers.blueprint.walk import MAX_ACTIONS
from harness.strategy.book import (
    BIG_BLINDS,
    CHILDREN,
    FIRST,
    KEEPS_NUTS,
    KIND,
    LINE,
    OPENINGS,
    PLAYER,
    ROW,
    SIZE,
    STAKE,
    STREET,
    STRIDE,
    Playbook,
    nearest_depth,
)
from harness.strategy.file import WHOLE
from harness.strategy.menus import CALLS, FOLDS

MAX_MIX = MAX_ACTIONS
FOLD_BET, CALL_BET = -1, 0  # in place of a raise's amount
_FAR_DEEPER = 2  # times the strategy's own depth, from where its all-ins are only bets

LOST = -1  # in place of a node, where the tree has the players in another order
NO_DICE = uint64(0)  # in place of dice, for the likelier size each time
# As factors on how far a stake is from the real one: the most that is let pass, and the cost of
# another last raiser on each earlier street, from the latest back.
_DRIFT = 1.5
_OTHER_RAISER = 2.0, 1.3, 1.2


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


class Bets(NamedTuple):
    """A street's betting, without what the shorter stack could not match."""

    pot: int
    high: int  # the bet to match,
    low: int  # and the other player's
    most: int  # the largest bet that can be matched


@inline
def player_of(hand: Hand, seat: int) -> int:
    return int(seat == hand.big_blind_seat)


@inline
def effective_stack(hand: Hand) -> int:
    first, second = lowest_bit(hand.dealt), highest_bit(hand.dealt)
    return int(min(hand.starting_stack[first], hand.starting_stack[second]))


@inline
def raise_of(chips: Bets, size: float) -> int:
    """What a raise of this share of the pot comes to."""
    return chips.high + int(size * (chips.pot + chips.high - chips.low) + 0.5)


@inline
def follow(book: Playbook, hand: Hand, own_seat: int, dice: Any) -> tuple[int, Bets]:
    """(the node that the hand has come to, its chips). The node is no decision if the tree's street
    is over before the real one. `own_seat` has played by the book."""
    stack = effective_stack(hand)
    depth = nearest_depth(book, stack / hand.min_bet)
    node, chips = book.openings[int(book.depths[depth, OPENINGS])], _forced_bets(hand)
    street, line = PREFLOP, 0
    for number in range(hand.action_count + 1):
        turn = unpack_turn(hand.actions[min(number, hand.action_count - 1)])
        now = turn.street if number < hand.action_count else hand.street
        if now != street:
            street, chips = now, Bets(chips.pot, 0, 0, chips.most - chips.high)
            node = _opening(book, depth, node, street, chips.pot / 2 / stack, line)
        if number == hand.action_count:
            break
        player = player_of(hand, turn.seat)
        bet = max(min(turn.amount, chips.most), chips.high) if turn.kind == RAISE else chips.high
        if node != LOST and book.nodes[node, KIND] == DECISION:
            luck = 0.5 if dice == NO_DICE else uniform(dice + uint64(number) * STEP)
            if book.nodes[node, PLAYER] != player:
                node = LOST
            else:
                node = _child(book, node, chips, bet, turn.seat == own_seat, luck)
        if bet > chips.high:
            line = line & ~(3 << 2 * street) | 1 + player << 2 * street
        chips = Bets(chips.pot + bet - chips.low, bet, chips.high, chips.most)
    return int(node), chips


@inline
def _forced_bets(hand: Hand) -> Bets:
    antes = hand.ante if hand.big_blind_ante else 2 * hand.ante
    most = effective_stack(hand) - hand.ante
    if hand.big_blind_ante:
        most = min(effective_stack(hand), hand.starting_stack[hand.big_blind_seat] - hand.ante)
    high, low = hand.big_blind, hand.small_blind
    return Bets(antes + high + low, high, low, max(most, high))


@inline
def _child(book: Playbook, node: int, chips: Bets, bet: int, is_own: bool, luck: float) -> int:
    """The action that stands for bringing one's bet to `bet`."""
    first = book.nodes[node, FIRST]
    call = first + (book.measures[first, SIZE] == FOLDS)
    last = first + book.nodes[node, CHILDREN] - 1
    if bet == chips.high or call == last:
        return int(call)
    size, above = (bet - chips.high) / (chips.pot + chips.high - chips.low), call + 1
    while above < last and book.measures[above, SIZE] < size:
        above += 1
    smaller, larger = float(book.measures[above - 1, SIZE]), float(book.measures[above, SIZE])
    if raise_of(chips, larger) == bet or (is_own and smaller == CALLS):
        return int(above)
    if raise_of(chips, smaller) == bet:
        return int(above - 1)
    if is_own or bet == chips.most:
        luck = 0.5
    chance_of_smaller = (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size))
    return int(above - (luck < chance_of_smaller))


@inline
def _opening(book: Playbook, depth: int, node: int, street: int, stake: float, line: int) -> int:
    """Where the next street starts. That is below `node`, unless the real pot has drifted far from
    the tree's. Then it is wherever the pot and the line are most alike."""
    found, least = LOST, 1e300
    if node != LOST and book.nodes[node, KIND] == DEAL:
        below = book.nodes[node, FIRST]
        if book.nodes[below, KIND] == DECISION and book.nodes[below, STREET] == street:
            found, least = below, _ratio(book.measures[below, STAKE], stake) / _DRIFT
    start, end = book.depths[depth, OPENINGS + street], book.depths[depth, OPENINGS + street + 1]
    for place in range(int(start), int(end) if least > 1 else 0):
        other = book.openings[place]
        theirs = float(book.measures[other, STAKE])
        if theirs >= stake * least:
            break
        if theirs * least > stake:
            cost, unlike = _ratio(theirs, stake), book.nodes[other, LINE] ^ line
            for back in range(street):
                if unlike >> 2 * (street - 1 - back) & 3:
                    cost *= _OTHER_RAISER[back]
            if cost < least:
                found, least = other, cost
    return int(found)


@inline
def _ratio(first: float, second: float) -> float:
    return max(first, second) / min(first, second)
