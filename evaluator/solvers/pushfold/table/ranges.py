"""A table's strategy for one hand, looked up by seat and by who has moved in."""

from collections.abc import Iterable

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASSES
from evaluator.errors import InputError
from evaluator.jit.masks import each, only
from evaluator.rules.stakes import whole_number
from evaluator.solvers.pushfold.deals import RangeLike, class_chances
from evaluator.solvers.pushfold.table.tree import NO_NODE, HandTree

Seats = int | Iterable[int]


class TableRanges:
    """Seats count from 0 in order of action. A seat that posting puts all in has not moved in."""

    def __init__(self, tree: HandTree, strategy: Floats) -> None:
        self._tree, self._strategy = tree, strategy

    def spots(self, seat: int) -> list[tuple[int, ...]]:
        """For each turn that the seat may get, the seats that have moved in by then."""
        masks = self._tree.against[self._tree.seat == self._seat(seat)].tolist()
        return sorted((tuple(each(it)) for it in masks), key=lambda seats: (len(seats), seats))

    def shoves(self, seat: int) -> Floats:
        """The 169 chances of moving in first. All are 1 if the seat is not asked."""
        return self.calls(seat, ())

    def calls(self, seat: int, against: Seats) -> Floats:
        """The 169 chances of staying in once just these seats have moved in.

        After a check of the seat's own, they apply to the hands that checked. All are 1 if the seat
        is not asked.
        """
        node = self._node(seat, against)
        return np.ones(CLASSES) if node == NO_NODE else np.array(self._strategy[node])

    def _replaced(
        self, seat: int, shoves: RangeLike | None, calls: RangeLike | None, against: Seats | None
    ) -> Floats:
        """The whole strategy by [node, class], with some of one seat's ranges changed."""
        strategy, first_in = self._strategy.copy(), self._node(seat, ())
        if shoves is not None:
            if first_in == NO_NODE:
                raise InputError("This seat is never first in, so it has no shoving range.")
            strategy[first_in] = class_chances(shoves, "shoves")
        if calls is not None:
            rivals = range(len(self._tree.stacks)) if against is None else [against]
            nodes = {self._node(seat, it) for it in rivals} - {NO_NODE, first_in}
            if not nodes:
                whom = "a shove" if against is None else "just those seats"
                raise InputError(f"This seat is never asked to call {whom}.")
            strategy[list(nodes)] = class_chances(calls, "calls")
        return strategy

    def _node(self, seat: int, against: Seats) -> int:
        rivals = set(map(self._seat, against if isinstance(against, Iterable) else [against]))
        same = (self._tree.seat == self._seat(seat)) & (
            self._tree.against == sum(map(only, rivals))
        )
        return int(same.argmax()) if same.any() else NO_NODE

    def _seat(self, seat: int) -> int:
        last = len(self._tree.stacks) - 1
        if (seat := whole_number(seat, "seat", low=0)) > last:
            raise InputError(f"The seat must be from 0 to {last}, not {seat}.")
        return seat
