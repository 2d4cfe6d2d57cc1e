"""The betting of one hand in which every player moves in or passes, as arrays for kernels.

Seats are numbered in order of action. To pass is to fold, or to check where that is free. A seat
that has checked may be asked once more, and no seat is asked a third time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.jit.masks import only
from evaluator.preflop import TOP_SHARE
from evaluator.rules.hand import PREFLOP
from evaluator.rules.stakes import Stakes
from evaluator.trees.growing import Node, grow, posted_hand, shove_or_fold

PASS, MOVE_IN = range(2)
NO_NODE = -1


class HandTree(NamedTuple):
    """A node is a seat's decision. A link is a node's number, or ~number for an ending.

    A strategy for the whole table is an array [node, class] of chances of moving in.
    """

    stacks: Integers  # before posting
    button: int
    dead_money: int  # a big-blind ante, which nobody has to match
    root: int  # a link, since the blinds may leave nobody a decision

    seat: Integers  # by node
    against: Integers  # the mask of the seats that have moved in; with `seat`, it names the node
    checked_at: Integers  # the node at which this seat has already checked, or NO_NODE
    links: Integers  # [node, PASS or MOVE_IN]

    paid: Integers  # [ending, seat], without dead money or a bet that nobody matched
    live: Integers  # the mask of the seats still in
    contenders: Integers  # [ending, turn]: those seats first, from the one that paid most
    first_outcome: Integers  # see outcomes.py; one longer than the list of endings


def hand_tree(stacks: Sequence[int], stakes: Stakes) -> HandTree:
    """Nodes are numbered so that each comes after all that lead to it."""
    # With antes alone the button acts last. Heads-up it posts the small blind.
    button = max(len(stacks) - 3, 0) if stakes.big_blind else len(stacks) - 1
    start = posted_hand(stacks, stakes, button)
    rows: list[list[int]] = []
    endings: dict[tuple[int, tuple[int, ...]], int] = {}

    def link(node: Node, moved_in: int, passed_at: dict[int, int]) -> int:
        if not node.children:
            matched = sorted(node.paid)[-2]
            ending = node.live, tuple(min(chips, matched) for chips in node.paid)
            return ~endings.setdefault(ending, len(endings))
        number, (passed, moved) = len(rows), node.children.values()
        rows.append(row := [node.seat, moved_in, passed_at.get(node.seat, NO_NODE)])
        row.append(link(passed, moved_in, passed_at | {node.seat: number}))
        row.append(link(moved, moved_in | only(node.seat), passed_at))
        return number

    root = link(grow(start, shove_or_fold, PREFLOP), 0, {})
    nodes = np.array(rows, np.int64).reshape(-1, 5)
    seat, against, checked_at = np.ascontiguousarray(nodes[:, :3].T)
    live, paid = map(np.array, zip(*endings, strict=True))
    still_in = live[:, None] >> np.arange(len(stacks)) & 1
    return HandTree(
        stacks=np.array(stacks),
        button=button,
        dead_money=start.dead_money,
        root=root,
        seat=seat,
        against=against,
        checked_at=checked_at,
        links=nodes[:, 3:].copy(),
        paid=paid,
        live=live,
        contenders=np.argsort(np.where(still_in, -paid, 1), axis=1, kind="stable"),
        first_outcome=np.append(0, np.cumsum(3 ** (still_in.sum(axis=1) - 1))),
    )


def opening_strategy(tree: HandTree) -> Floats:
    """Where solvers start: the best quarter of hands, and fewer against each all-in."""
    all_ins = np.bitwise_count(tree.against)[:, None]
    return np.asarray(np.less(TOP_SHARE, 0.25 / (1 + all_ins)), float)


def overall_chances(tree: HandTree, strategy: Floats) -> Floats:
    """The chance that a class moves in at each node, counting the seat's own check on the way.

    A seat's value is linear in these.
    """
    shoved_before = np.where(tree.checked_at[:, None] == NO_NODE, 0, strategy[tree.checked_at])
    return np.asarray(strategy * (1 - shoved_before))
