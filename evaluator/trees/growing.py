"""The one builder of betting trees. `grow` runs it in Python, and a kernel may call `walk`.

A *menu* is a function from a hand at a decision to the actions to try there, as `encode` makes
them. Each is played as the nearest legal action, so a fold checks where that is free.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from evaluator.jit.kernels import inline
from evaluator.jit.records import new_record
from evaluator.rules.actions import FOLD, RAISE, encode, unpack_turn
from evaluator.rules.betting import apply_action, give_turn, nearest_legal
from evaluator.rules.hand import NO_SEAT, RIVER, Hand
from evaluator.rules.posting import place_button, post_forced_bets, use_stakes
from evaluator.rules.stakes import Stakes
from evaluator.rules.streets import clear_hand, deal_on

Menu = Callable[[Hand], Sequence[int]]


class Node(NamedTuple):
    """A decision, or with no children an ending. Cards are no part of a tree."""

    seat: int  # whose turn it is, or NO_SEAT
    street: int  # RIVER once nobody is left to bet against
    pot: int
    live: int
    paid: list[int]
    high_bet: int
    to_call: int
    children: dict[tuple[int, int], "Node"]  # by (kind, amount), in the order of the menu


@inline
def shove_or_fold(hand: Hand) -> tuple[int, int]:
    return encode(FOLD, 0), encode(RAISE, hand.max_raise_to)


@inline
def next_turn(hand: Hand) -> None:
    """Go on to the next decision. If there is none, nobody is `waiting` and the pot is unpaid."""
    if deal_on(hand):
        give_turn(hand)
    else:
        hand.waiting = 0


@inline
def walk(hands: Any, copy: Any, offer: Any, last_street: int, visit: Any, notes: Any) -> None:
    """Call `visit(notes, hand)` at each node, depth first. At an ending its `seat` is NO_SEAT.

    `offer(notes, hand)` gives a menu's actions, and how many of them count. `hands[0]` is the root,
    as `next_turn` leaves it. The other `hands` are room for the branches that are still to be
    walked, which `copy(target, source)` fills.
    """
    top = 0
    while top >= 0:
        hand = hands[top]
        if not hand.waiting or hand.street > last_street:
            hand.seat = NO_SEAT
        visit(notes, hand)
        if hand.seat != NO_SEAT:
            actions, count = offer(notes, hand)
            for place in range(count):  # the first lands on top, and the last on `hand` itself
                child = hands[top + count - 1 - place]
                if place < count - 1:
                    copy(child, hand)
                kind, amount = nearest_legal(child, actions[place])
                apply_action(child, child.seat, kind, amount)
                next_turn(child)
            top += count
        top -= 1


def grow(start: Hand, menu: Menu, last_street: int = RIVER) -> Node:
    """The tree from a `posted_hand`, or from the `plain_hand` of any hand at a decision.

    The rules run as plain Python here, so nothing is compiled and a menu may be any function.
    """
    hands, path = defaultdict[int, Hand](Hand), dict[int, Node]()
    _copy(hands[0], start)
    walk(hands, _copy, lambda _, hand: (it := menu(hand), len(it)), last_street, _add_node, path)
    return path[min(path)]


def plain_hand(record: Any) -> Hand:
    """A `Hand` record as Python's own numbers and lists, on which the rules run many times faster.

    It deals its deck as it lies.
    """
    hand = Hand()
    vars(hand).update({name: record[name].tolist() for name in record.dtype.names})
    hand.hole, hand.stacked = record["hole"].copy(), True
    hand.actions = dict(enumerate(hand.actions[: hand.action_count]))  # so that a copy is short
    return hand


def posted_hand(stacks: Sequence[int], stakes: Stakes, button: int) -> Hand:
    """A plain hand at its first decision. `stacks` are before posting, with 0 for an empty seat."""
    hand = plain_hand(new_record(Hand))
    hand.seats, hand.stack[: len(stacks)] = len(stacks), stacks
    hand.dealt = sum(1 << seat for seat, chips in enumerate(stacks) if chips)
    use_stakes(hand, stakes)
    place_button(hand, button)
    clear_hand(hand)
    post_forced_bets(hand)
    next_turn(hand)
    return hand


def _copy(target: Hand, source: Hand) -> None:
    target.__dict__ = vars(source).copy()
    target.stack, target.bet, target.paid = source.stack[:], source.bet[:], source.paid[:]
    target.actions = source.actions.copy()


def _add_node(path: dict[int, Node], hand: Hand) -> None:
    """`path` has the latest node after each number of actions."""
    depth, paid = hand.actions_dropped + hand.action_count, hand.paid[: hand.seats]
    node = Node(hand.seat, hand.street, hand.pot, hand.live, paid, hand.high_bet, hand.to_call, {})
    if depth - 1 in path:
        turn = unpack_turn(hand.actions[hand.action_count - 1])
        path[depth - 1].children[turn.kind, turn.amount] = node
    path[depth] = node
