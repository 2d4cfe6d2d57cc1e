"""The chance that three hands are in three ranges, and of how they then rank."""

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.solvers.pushfold.three_handed.counting import against_ranges
from evaluator.solvers.pushfold.three_handed.showdowns import ORDERINGS, three_way_showdowns
from evaluator.solvers.remembering import Watch
from tournaments.predicting.policies import distinct_rows

_AT_ONCE = 2048
_MOST_KEPT = 200_000  # in answers, of which a range weighs as much as ten


class RangeShowdowns:
    """Ranges are known by number, and each three of them are counted once."""

    def __init__(self, watch: Watch) -> None:
        self._table = three_way_showdowns(watch)
        self._numbers: dict[bytes, int] = {}
        self._ranges: list[Floats] = []
        self._answers: dict[bytes, Floats] = {}

    def forget_if_full(self) -> None:
        """Numbers given before this call may mean nothing after it."""
        if len(self._answers) + 10 * len(self._ranges) > _MOST_KEPT:
            self._numbers, self._ranges, self._answers = {}, [], {}

    def numbered(self, ranges: Floats) -> Integers:
        """`ranges` is [range, class]."""
        numbers = []
        for key in map(np.ndarray.tobytes, ranges):
            numbers.append(self._numbers.setdefault(key, len(self._ranges)))
            if numbers[-1] == len(self._ranges):
                self._ranges.append(np.frombuffer(key))
        return np.array(numbers, np.int64)

    def chances(self, triples: Integers) -> Floats:
        """For rows of three ranges' numbers, the chance of the deal and of each of `ORDERINGS`."""
        examples, kind_of = distinct_rows(triples)
        distinct = triples[examples]
        keys = [row.tobytes() for row in distinct]
        self._count(distinct[[key not in self._answers for key in keys]])
        return np.array([self._answers[key] for key in keys]).reshape(-1, len(ORDERINGS))[kind_of]

    def _count(self, triples: Integers) -> None:
        widths = [self._ranges[second].sum() for second in triples[:, 1]]
        triples = triples[np.lexsort((triples[:, 0], triples[:, 1], widths))]  # like beside like
        for start in range(0, len(triples), _AT_ONCE):
            block = triples[start : start + _AT_ONCE]
            first, second, third = ([self._ranges[it] for it in column] for column in block.T)
            by_class = against_ranges(self._table, list(zip(first, second, strict=True)))
            found = np.einsum("roc,rc->ro", by_class, np.array(third))
            self._answers.update(zip(map(np.ndarray.tobytes, block), found.clip(0), strict=True))
