"""A betting tree as arrays, and where each of its decisions lies in a table.

On each round a hand is known by the board's *texture* and its own *bucket*, and by nothing from
earlier rounds. A table is rows of WIDTH buckets. A decision has one row for each of its actions,
and then the same again for each further block of buckets.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from evaluator.jit.kernels import inline

WIDTH = 32
DECISION, DEAL, FOLDED, SHOWDOWN = range(4)

State = TypeVar("State")

NODE = np.dtype(
    [
        ("kind", np.int32),
        ("round", np.int32),
        ("player", np.int32),  # who decides, or who has folded
        ("first", np.int32),  # its first child; the others follow
        ("children", np.int32),
        ("row", np.int32),  # of the first texture
        ("stride", np.int32),  # the rows from one texture to the next
        ("stake", np.float32),  # what the loser pays if the hand ends here
    ]
)


class Bucketing(NamedTuple):
    """On the last round, a higher bucket is a better hand, and there are at most WIDTH."""

    textures: int
    buckets: int

    @property
    def blocks(self) -> int:
        return -(-self.buckets // WIDTH)


class Fork(NamedTuple):
    """What a game says of one of its states. A DEAL has one child, on the next round."""

    kind: int
    player: int = 0
    stake: float = 0.0
    children: Sequence[Any] = ()


def flatten(root: State, fork_of: Callable[[State], Fork]) -> tuple[Any, list[State]]:
    """(the nodes, the state at each). The root is node 0, and a child comes after its parent."""
    states, rounds, nodes, waiting = [root], [0], {}, [0]
    while waiting:
        node = waiting.pop()
        kind, player, stake, children = fork_of(states[node])
        nodes[node] = kind, rounds[node], player, len(states), len(children), 0, 0, stake
        waiting += reversed(range(len(states), len(states) + len(children)))
        states += children
        rounds += [rounds[node] + (kind == DEAL)] * len(children)
    return np.array([nodes[node] for node in range(len(states))], NODE), states


def lay_out(nodes: Any, rounds: Sequence[Bucketing]) -> int:
    """Set each decision's `row` and `stride`, and return the rows of a table."""
    total = 0
    for number, each in enumerate(rounds):
        decisions = np.flatnonzero((nodes["round"] == number) & (nodes["kind"] == DECISION))
        decisions = decisions[np.argsort(nodes["first"][decisions])]  # as a walk meets them
        rows = nodes["children"][decisions].astype(np.int64) * each.blocks
        nodes["row"][decisions] = total + np.cumsum(rows) - rows
        nodes["stride"][decisions] = rows.sum()
        total += int(rows.sum()) * each.textures
    return total


@inline
def row_of(node: Any, texture: int, bucket: int) -> int:
    """Of the first action. The bucket's place in the row is `bucket % WIDTH`."""
    return int(node["row"] + texture * node["stride"] + bucket // WIDTH * node["children"])


def rows_by_action(nodes: Any, rounds: Sequence[Bucketing]) -> dict[int, Any]:
    """For each number of actions, the rows of all decisions with so many, as [any, action]."""
    found: dict[int, list[Any]] = {}
    for number, each in enumerate(rounds):
        here = nodes[(nodes["round"] == number) & (nodes["kind"] == DECISION)]
        for count in np.unique(here["children"]).tolist():
            alike = here[here["children"] == count]
            starts = alike["row"] + np.arange(each.textures)[:, None] * alike["stride"]
            rows = starts.reshape(-1, 1) + np.arange(each.blocks * count)
            found.setdefault(count, []).append(rows.reshape(-1, count))
    return {count: np.concatenate(rows) for count, rows in found.items()}
