"""Discounted CFR (Brown and Sandholm, 2019) over batches of deals, on several threads.

The first round's strategy is held still for a batch. The subtrees below its leaves share no row of
any table, so each is walked by a thread of its own, and the result is the same on any number.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy import float32

from evaluator.arrays import aligned
from evaluator.jit.records import layout, new_record
from evaluator.solvers.blueprint.deals import MAX_ROUNDS
from evaluator.solvers.blueprint.tree import DECISION, WIDTH, Bucketing, lay_out, rows_by_action
from evaluator.solvers.blueprint.walk import MAX_DEPTH, Frame, Room, Tables, Walker, walk_deals

# The built-in `map`, or a thread pool's.
Map = Callable[..., Any]


class Solver:
    """`tables` and `batches` are all its state. This sets the rows of `nodes`."""

    def __init__(self, nodes: Any, rounds: Sequence[Bucketing], each: Map = map) -> None:
        self.nodes, self.rounds, self._each = nodes, rounds, each
        self.shape = lay_out(nodes, rounds), WIDTH
        self.tables, self.batches = Tables(aligned(self.shape), aligned(self.shape)), 0
        first_round = nodes["round"] == 0
        self._decisions = np.flatnonzero(first_round & (nodes["kind"] == DECISION)).tolist()
        leaves = np.flatnonzero(first_round & (nodes["kind"] != DECISION)).tolist()
        # The smaller the pot, the larger the subtree, and the sooner it should start.
        leaves.sort(key=lambda leaf: nodes["stake"][leaf])
        self._rooms = {leaf: self._new_room() for leaf in leaves}

    def learn(self, deals: Any) -> None:
        """From one batch. Later batches count for more, and negative regrets fade."""
        self.batches += 1
        weights = np.sqrt(float32(self.batches)), float32(self.batches)
        for room in self._rooms.values():
            room.walker.weights[:] = weights
        reach, chances, sums = self._walk(deals, None)
        for node in self._decisions:
            actor, children = self.nodes["player"][node], self._children(node)
            gains = np.stack([sums[it][0, actor] - sums[node][0, actor] for it in children], 1)
            self._rows(self.tables.regrets, node)[:] += weights[0] * gains
            played = chances[node] * reach[node][actor][:, None]
            self._rows(self.tables.played, node)[:] += weights[1] * played
        # Each time that the batches have grown by about a twentieth.
        if self.batches % (1 << max(self.batches.bit_length() - 5, 0)) == 0:
            np.maximum(self.tables.regrets, self.tables.regrets / 2, out=self.tables.regrets)

    def average(self) -> Any:
        """The strategy that nears equilibrium. A bucket that never came has its latest chances."""
        chances = np.empty(self.shape, float32)
        for rows in rows_by_action(self.nodes, self.rounds).values():
            played = self.tables.played[rows]
            came = played.sum(axis=1, keepdims=True) > 0
            chances[rows] = _matched(np.where(came, played, self.tables.regrets[rows]))
        return chances

    def values(self, chances: Any, batches: Any) -> Any:
        """What each bucket wins from each decision on, when both play these `chances`.

        A player's value lies in the row of the action with its number. It is NaN where the other
        never came. This overwrites the regrets.
        """
        self.tables.regrets[:], worth = chances, aligned((2, *self.shape))
        for deals in batches:
            sums = self._walk(deals, worth)[2]
            for node in self._decisions:
                for part in range(2):
                    self._rows(worth[part], node)[:, :2] += sums[node][part].swapaxes(0, 1)
        with np.errstate(invalid="ignore"):
            return worth[0] / worth[1]

    def _walk(self, deals: Any, worth: Any) -> tuple[dict[int, Any], ...]:
        """For the first round's nodes: the reach, the chances, and `walk_deals`' sums."""
        shape = 2, self.rounds[0].blocks, WIDTH
        reach, chances = {0: np.ones(shape, float32)}, {}
        for node in self._decisions:
            chances[node] = _matched(self._rows(self.tables.regrets, node))
            for action, child in enumerate(self._children(node)):
                reach[child] = reach[node].copy()
                reach[child][self.nodes["player"][node]] *= chances[node][:, action]
        sums = {leaf: np.zeros((2, *shape), float32) for leaf in self._rooms}

        def walk(leaf: int) -> None:
            room = self._rooms[leaf]
            walk_deals(self.nodes, self.tables, worth, room, deals, leaf, reach[leaf], sums[leaf])

        list(self._each(walk, self._rooms))
        for node in reversed(self._decisions):
            sums[node] = np.zeros((2, *shape), float32)
            for action, child in enumerate(self._children(node)):
                weights = np.ones(shape, float32)
                weights[self.nodes["player"][node]] = chances[node][:, action]
                sums[node] += weights * sums[child]
        return reach, chances, sums

    def _children(self, node: int) -> range:
        return range(first := int(self.nodes["first"][node]), first + self.nodes["children"][node])

    def _rows(self, table: Any, node: int) -> Any:
        """Of a first-round decision, as [block, action, bucket]."""
        shape = self.rounds[0].blocks, self.nodes["children"][node], WIDTH
        return table[self.nodes["row"][node] :][: shape[0] * shape[1]].reshape(shape)

    def _new_room(self) -> Room:
        walker = new_record(Walker, aligned((layout(Walker).itemsize,), np.uint8))
        walker.ones[:] = 1
        walker.blocks[:] = [it.blocks for it in self.rounds] + [0] * (MAX_ROUNDS - len(self.rounds))
        return Room(walker, aligned((MAX_DEPTH,), layout(Frame)).view(np.recarray))


def _matched(regrets: Any) -> Any:
    """Chances in proportion to the positive regrets along axis 1, or even ones."""
    positive = np.maximum(regrets, 0)
    positive += ~positive.any(axis=1, keepdims=True)
    return positive / positive.sum(axis=1, keepdims=True)
