"""How one hand ends, with three bots at the table or with two of them left."""

from collections.abc import Sequence

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.three_handed.showdowns import (
    ORDERINGS,
    against_ranges,
    three_way_showdowns,
)
from evaluator.solvers.remembering import Watch
from tournaments.predicting.policies import Asker, Policy, distinct_rows, ending_chances, possible
from tournaments.predicting.trees import LineTrees, play_lines

_AT_ONCE = 2048
_MOST_KEPT = 200_000  # in answers, of which a range weighs as much as ten


class HandEndings:
    """With no payouts the game is cash. Ranges are numbered, and each three are counted once."""

    def __init__(
        self, askers: Sequence[Asker], stakes: Stakes, payouts: Sequence[float], watch: Watch
    ) -> None:
        self._askers, self._stakes, self._payouts = askers, stakes, payouts
        self._numbers: dict[bytes, int] = {}
        self._ranges: list[Floats] = []
        self._answers: dict[bytes, Floats] = {}
        three_way_showdowns(watch)  # so that any wait for the table is shown

    def endings(self, stacks: Integers, bots: Integers) -> tuple[Integers, Floats]:
        """(the stacks after the hand as [state, ending, seat], their chances as [state, ending]).

        `stacks` and `bots` are [state, seat], for two seats or three. Seat 0 has the button.
        """
        states, seats = stacks.shape
        lines = play_lines(stacks, np.zeros(states, np.int64), self._stakes, 3, self._payouts)
        policies = self._policies(lines, bots)
        found = ending_chances(lines, *policies) if seats == 2 else self._chances(lines, policies)
        chances = found.reshape(states, -1)
        return lines.endings.reshape(states, -1, seats), chances / chances.sum(1, keepdims=True)

    def _policies(self, lines: LineTrees, bots: Integers) -> list[Policy]:
        """One for each seat, whichever bot has it."""
        asked = np.take_along_axis(bots, lines.seats.clip(0), axis=1)
        charts, chart_at = list[Floats](), np.full(lines.seats.shape, -1)
        for bot, asker in enumerate(self._askers):
            own = (asked == bot) & (lines.seats >= 0)
            policy = asker.policy(lines, own)
            used, numbers = np.unique(policy.chart_at[own], return_inverse=True)
            chart_at[own] = numbers + sum(map(len, charts))
            charts.append(policy.charts[used])
        shared, seats = np.vstack(charts), range(bots.shape[1])
        return [Policy(shared, np.where(lines.seats == seat, chart_at, -1)) for seat in seats]

    def _chances(self, lines: LineTrees, policies: list[Policy]) -> Floats:
        """As [state, line, ordering]."""
        if len(self._answers) + 10 * len(self._ranges) > _MOST_KEPT:
            self._numbers, self._ranges, self._answers = {}, [], {}
        states, count = lines.seats.shape
        ranges, exists = np.zeros((states, count, 3), np.int64), np.zeros((states, count), bool)
        for line in range(count):
            exists[possible(lines, np.arange(states), count + line), line] = True
        for seat, policy in enumerate(policies):
            examples, kind_of = distinct_rows(policy.chart_at)
            for line in np.flatnonzero(exists.any(axis=0)).tolist():
                reach = policy.reach(examples, count + line)
                ranges[:, line, seat] = self._numbered(reach)[kind_of]
                exists[:, line] &= (reach.max(axis=1) > 0)[kind_of]
        chances = np.zeros((states, count, len(ORDERINGS)))
        chances[exists] = self._showdowns(ranges[exists])
        return chances

    def _numbered(self, ranges: Floats) -> Integers:
        """`ranges` is [range, class]."""
        numbers = []
        for key in map(np.ndarray.tobytes, ranges):
            numbers.append(self._numbers.setdefault(key, len(self._ranges)))
            if numbers[-1] == len(self._ranges):
                self._ranges.append(np.frombuffer(key))
        return np.array(numbers, np.int64)

    def _showdowns(self, triples: Integers) -> Floats:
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
            by_class = against_ranges(list(zip(first, second, strict=True)))
            found = np.einsum("roc,rc->ro", by_class, np.array(third))
            self._answers.update(zip(map(np.ndarray.tobytes, block), found.clip(0), strict=True))
