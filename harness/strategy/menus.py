"""The betting tree that a strategy is trained on: the real rules, with a few bet sizes."""

from typing import Any, NamedTuple

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import Menu
from evaluator.jit.intrinsics import lowest_bit
from evaluator.jit.masks import several
from evaluator.rules.actions import CALL, FOLD, RAISE, encode
from evaluator.rules.hand import PREFLOP, Hand
from evaluator.rules.stakes import Stakes
from evaluator.solvers.blueprint.tree import DEAL, DECISION, FOLDED, SHOWDOWN, Fork, flatten
from evaluator.solvers.blueprint.walk import MAX_DEPTH
from evaluator.trees.growing import Node, grow, posted_hand

FOLDS, CALLS = -1.0, 0.0  # the sizes of the actions that are no raise
MAX_NODES = 1_000_000
_SCALE = 100  # chips in the tree for each real one, so that no size is much rounded
_LEAST_BEHIND = 0.25  # a raise that leaves less than this share of the pot is left to the all-in


class _Point(NamedTuple):
    """`street` is behind the node's own while cards are still to be dealt."""

    node: Node
    street: int = PREFLOP
    size: float = CALLS  # of the action that led here
    depth: int = 0


def betting_tree(stack: int, stakes: Stakes, menus: tuple[Menu, ...]) -> tuple[Any, Any]:
    """(the nodes, the size of the action that leads to each). Player 0 has the button.

    Stakes are shares of one stack. A decision's actions are in order of size.
    """
    chips, forced = stack * _SCALE, (stakes.small_blind, stakes.big_blind, stakes.ante)
    small, big, ante = (it * _SCALE for it in forced)
    start = posted_hand([chips] * 2, Stakes(small, big, ante, stakes.big_blind_ante), 0)
    if not start.waiting:
        raise InputError(f"With {stack:,} chips at {stakes}, nobody has a decision to make.")
    offered = 0

    def menu(hand: Hand) -> list[int]:
        nonlocal offered
        actions = _actions(hand, menus[hand.street])
        offered += len(actions)
        _check_size(offered, hand.action_count)
        return actions

    nodes, points = flatten(_Point(grow(start, menu)), lambda point: _fork(point, chips))
    _check_size(len(nodes), max(point.depth for point in points))
    return nodes, np.array([point.size for point in points], np.float32)


def _check_size(nodes: int, depth: int) -> None:
    if nodes > MAX_NODES or depth >= MAX_DEPTH - 1:
        raise InputError("These menus make too large a tree. Give fewer sizes or raises.")


def _actions(hand: Hand, menu: Menu) -> list[int]:
    """A size is rounded down, and lifted to the minimum raise. All in is always on offer."""
    actions = [FOLD, CALL] if hand.to_call else [CALL]
    if not hand.can_raise:
        return actions
    pot = hand.pot + hand.to_call
    for size in menu[hand.raises] if hand.raises < len(menu) else ():
        total = int(min(max(hand.high_bet + size * pot, hand.min_raise_to), hand.max_raise_to))
        if hand.max_raise_to - total >= _LEAST_BEHIND * (pot + 2 * (total - hand.high_bet)):
            actions.append(encode(RAISE, total))
    return [*dict.fromkeys(actions), encode(RAISE, hand.max_raise_to)]


def _fork(point: _Point, stack: int) -> Fork:
    """The stake is half the matched pot. So a big-blind ante counts as half from each, which
    moves every outcome alike and changes no decision."""
    node, street, _, depth = point
    stake = (node.pot - abs(node.paid[0] - node.paid[1])) / 2 / stack
    if not several(node.live):
        return Fork(FOLDED, 1 - lowest_bit(node.live), stake)
    if street < node.street:
        return Fork(DEAL, 0, stake, [_Point(node, street + 1, CALLS, depth + 1)])
    if not node.children:
        return Fork(SHOWDOWN, 0, stake)
    children = []
    for (kind, total), child in node.children.items():
        size = FOLDS if kind == FOLD else CALLS
        if kind == RAISE:
            size = (total - node.high_bet) / (node.pot + node.to_call)
        children.append(_Point(child, street, size, depth + 1))
    return Fork(DECISION, node.seat, stake, children)
