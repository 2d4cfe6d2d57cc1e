"""From a real heads-up hand to a node of a book's tree. It keeps nothing between decisions.

A bet that is not on the menu counts as one of the sizes on either side of it, with a check or call
as the size 0, by the pseudo-harmonic rule of Ganzfried and Sandholm (2013). Released bots play by
this code, so it is frozen.
"""

from typing import Any, NamedTuple

from numpy import uint64

from evaluator.jit.intrinsics import highest_bit, lowest_bit
from evaluator.jit.kernels import inline
from evaluator.jit.streams import STEP
from evaluator.rules.actions import RAISE, unpack_turn
from evaluator.rules.chance import uniform
from evaluator.rules.hand import PREFLOP, Hand
from evaluator.solvers.blueprint.tree import DEAL, DECISION
from harness.strategy.book import (
    CHILDREN,
    FIRST,
    KIND,
    LINE,
    OPENINGS,
    PLAYER,
    SIZE,
    STAKE,
    STREET,
    Playbook,
    nearest_depth,
)
from harness.strategy.menus import CALLS, FOLDS

LOST = -1  # in place of a node, where the tree has the players in another order
NO_DICE = uint64(0)  # in place of dice, for the likelier size each time
# As factors on how far a stake is from the real one: the most that is let pass, and the cost of
# another last raiser on each earlier street, from the latest back.
_DRIFT = 1.5
_OTHER_RAISER = 2.0, 1.3, 1.2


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
