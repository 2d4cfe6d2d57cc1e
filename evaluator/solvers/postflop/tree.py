"""A spot's betting, grown through the rules and laid out a street at a time.

A street's lines are all walked together, once for each board. There each player has a *row* for
every action of theirs, and after those one for each *opening*, where a line comes into the street.
Each ending has a *lane*. Those that go on to more cards or a showdown come first, and the lane of
such an ending is the number of the next street's opening.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from evaluator.jit.intrinsics import lowest_bit
from evaluator.jit.kernels import allocating_kernel, inline, kernel
from evaluator.jit.masks import next_seat, only, several
from evaluator.jit.records import Ints, copy_bytes, layout
from evaluator.rules.actions import CALL, FOLD, RAISE, encode, unpack_turn
from evaluator.rules.hand import PUBLIC_AT, RIVER, Hand, copy_hand, hand_at, public_size
from evaluator.solvers.blueprint.tree import DEAL, DECISION, FOLDED, SHOWDOWN
from evaluator.solvers.postflop.rows import MAX_ACTIONS, WIDTH, blocks_of
from evaluator.trees.growing import walk

MAX_NODES = 200_000
NO_NODE = -1
_ROUNDING = 1e-9  # so that a half which floating point makes a little less still rounds up


class SpotNode:
    """Nodes lie depth first. Player 0 is the one to act at the root."""

    kind: int
    depth: int  # how many cards have come since the root
    player: int  # who decides, or who has folded
    stake: float  # half of the pot that both have matched
    parent: int
    place: int  # among its parent's children
    action: int  # the code of what led here, or 0 for a card
    children: int
    first: int  # a decision's first row, or an ending's place among those of its kind
    last_rows: Annotated[Ints, 2]  # each player's latest action on this street, or the opening


class StreetSize:
    openings: int
    carried: int  # the endings that are no fold
    folds: int
    rows: Annotated[Ints, 2]
    decisions: Annotated[Ints, 2]


class SpotTree(NamedTuple):
    """All but `nodes` and `streets` are by depth and player."""

    nodes: Any
    streets: Any
    decisions: Any
    endings: Any  # for each lane: the row that leads to it
    payoffs: Any  # for each group of lanes: what a showdown is for, then what a fold wins


class _Growth(NamedTuple):
    menus: Any
    all_in: bool
    actions: Any
    nodes: Any
    path: Any  # the nodes so far, and then the latest after each number of actions
    root: Hand


_NODE, _STREET, _HAND = layout(SpotNode), layout(StreetSize), layout(Hand)
# The row that leads to a decision, its first row, how many it has, and its node.
_DECISION = np.dtype([(name, np.uint32) for name in ("above", "first", "count", "node")])


@allocating_kernel
def grow_spot(address: int, menus: Any, all_in: bool) -> SpotTree:
    """From the public part of a hand at a decision, with two players left after the flop.

    `menus` has shares of the pot as [street, bets so far, size], with 0 for no size.
    """
    longest = RIVER * (menus.shape[1] + 4)
    hands, path = np.empty(longest * MAX_ACTIONS, _HAND), np.empty(longest + 2, np.int64)
    nodes, actions = np.empty(0, _NODE), np.empty(MAX_ACTIONS, np.int64)
    path[0] = 200
    while path[0] > len(nodes):  # a first walk counts them
        nodes = np.zeros(path[0], _NODE)
        _grow(address, hands, _Growth(menus, all_in, actions, nodes, path, hand_at(address)))
    nodes, streets = nodes[: path[0]], np.zeros(RIVER + 1 - hand_at(address).street, _STREET)
    decisions, groups = _count(nodes, streets)
    tree = SpotTree(
        nodes,
        streets,
        np.zeros((len(streets), 2, decisions), _DECISION),
        np.zeros((len(streets), 2, groups, WIDTH), np.int32),
        np.zeros((len(streets), 2, groups, 2 * WIDTH), np.float32),
    )
    _lay_out(tree)
    return tree


@kernel
def _grow(address: int, hands: Any, notes: _Growth) -> None:
    copy_bytes(hands.ctypes.data + PUBLIC_AT, address + PUBLIC_AT, public_size(notes.root))
    hands[0].stacked, notes.path[0] = 1, 0
    walk(hands, copy_hand, _offer, RIVER, _visit, notes)


@inline
def most_matched(hand: Hand) -> int:
    """The largest bet on this street that both players can make."""
    rival = next_seat(hand.live, hand.seat)
    return int(min(hand.max_raise_to, hand.bet[rival] + hand.stack[rival]))


@inline
def _offer(notes: _Growth, hand: Hand) -> tuple[Any, int]:
    actions, count = notes.actions, 1 + (hand.to_call > 0)
    actions[0], actions[1] = FOLD, CALL  # where it is free, a fold is a check
    if not hand.can_raise:
        return actions, count
    menu, all_in = notes.menus[hand.street], notes.all_in
    for share in menu[min(hand.raises, len(menu) - 1)]:
        if share and hand.raises < len(menu):
            chips = min(share * (hand.pot + hand.to_call) + 0.5 + _ROUNDING, hand.max_raise_to)
            total = max(hand.high_bet + int(chips), hand.min_raise_to)
            if total >= most_matched(hand):
                all_in = True
            elif encode(RAISE, total) != actions[count - 1]:
                actions[count], count = encode(RAISE, total), count + 1
    actions[count] = encode(RAISE, hand.max_raise_to)
    return actions, count + int(all_in)


@inline
def _visit(notes: _Growth, hand: Hand) -> None:
    root, path = notes.root, notes.path
    turns = hand.actions_dropped + hand.action_count - root.actions_dropped - root.action_count
    parent, action, street = NO_NODE, 0, root.street
    if turns:
        turn = unpack_turn(hand.actions[hand.action_count - 1])
        parent, action, street = path[turns], encode(turn.kind, turn.amount), turn.street
    rival = lowest_bit(root.live & ~only(root.seat))
    stake = (hand.pot - abs(hand.paid[root.seat] - hand.paid[rival])) / 2
    for now in range(street, hand.street + 1):
        number, path[0] = path[0], path[0] + 1
        if number == MAX_NODES:
            raise ValueError("these sizes make too large a tree")
        if number < len(notes.nodes):
            node = notes.nodes[number]
            node.kind = DEAL if now < hand.street else DECISION if hand.waiting else SHOWDOWN
            node.player = hand.seat == rival
            if not several(hand.live):
                node.kind, node.player = FOLDED, hand.live != only(rival)
            node.depth, node.stake = now - root.street, stake
            node.parent, node.action = parent, action
        parent, action = number, 0
    path[turns + 1] = parent


@kernel
def _count(nodes: Any, streets: Any) -> tuple[int, int]:
    """Returns the most decisions that a player has on a street, and the most groups of lanes."""
    for node in nodes[1:]:
        node.place = nodes[node.parent].children
        nodes[node.parent].children += 1
    streets[0].openings, decisions, groups = 1, 0, 0
    for node in nodes:
        street = streets[node.depth]
        if node.kind == DECISION:
            node.first = street.rows[node.player]
            street.rows[node.player] += node.children
            decisions += 1
        elif node.kind == FOLDED:
            node.first, street.folds = street.folds, street.folds + 1
        else:
            node.first, street.carried = street.carried, street.carried + 1
            if node.kind == DEAL:
                streets[node.depth + 1].openings += 1
        groups = max(groups, groups_of(street))
    return decisions, groups


@inline
def groups_of(street: StreetSize) -> int:
    return blocks_of(street.carried + street.folds)


@kernel
def _lay_out(tree: SpotTree) -> None:
    """Payoffs are in stakes of the root, so that their size does not depend on the chips."""
    for number, node in enumerate(tree.nodes):
        depth, street, above = node.depth, tree.streets[node.depth], tree.nodes[node.parent]
        lane = node.first + street.carried * (node.kind == FOLDED)
        for player in range(2):
            row = above.last_rows[player]
            if number == 0 or above.kind == DEAL:
                row = street.rows[player] + (above.first if number else 0)
            elif above.player == player:
                row = above.first + node.place
            node.last_rows[player] = row
            if node.kind != DECISION:
                tree.endings[depth, player, lane // WIDTH, lane % WIDTH] = row
                payoffs = tree.payoffs[depth, player, lane // WIDTH]
                stake = node.stake / tree.nodes[0].stake
                if node.kind == SHOWDOWN:
                    payoffs[lane % WIDTH] = stake
                elif node.kind == FOLDED:
                    payoffs[WIDTH + lane % WIDTH] = -stake if node.player == player else stake
            elif node.player == player:
                entry = tree.decisions[depth, player, street.decisions[player]]
                entry.above, entry.node = row, number
                entry.first, entry.count = node.first, node.children
                street.decisions[player] += 1
