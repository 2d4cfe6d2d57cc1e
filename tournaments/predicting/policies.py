"""What a bot does at each node of some trees, and the chances of the endings that follow."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Flags, Floats, Integers
from evaluator.cards import CLASSES
from evaluator.rules.hand import NO_SEAT
from evaluator.solvers.pushfold.deals import LOST, TIED, WON
from harness.bot.facts import FACTS
from harness.bot.pushfold import PushFoldBot, read_chart
from tournaments.predicting.refusals import NoPrediction
from tournaments.predicting.trees import LINES, LineTrees, Trees

# As [showdown, seat 0's class, seat 1's class], in the order of a tree's endings.
SHOWDOWNS: Floats = np.array([WON, LOST, TIED])

_BLOCK = 256
_TIMED = 256  # answers that are timed before the time for all of them is judged


@dataclass(frozen=True, eq=False)
class Policy:
    """`charts[chart_at[state, node]]` has 169 chances of a shove. Others' nodes have -1."""

    charts: Floats
    chart_at: Integers

    def reach(self, states: Integers, node: int) -> Floats:
        """The chance that this player's own choices lead to `node`, as [state, class].

        One number is drawn for the whole hand, so each choice narrows the span that it lies in.
        """
        low, high = np.zeros((len(states), CLASSES)), np.ones((len(states), CLASSES))
        while node > 1:
            node, shoved = divmod(node, 2)
            charts = self.chart_at[states, node]
            own = charts >= 0
            if shoved:
                high[own] = np.minimum(high[own], self.charts[charts[own]])
            else:
                low[own] = np.maximum(low[own], self.charts[charts[own]])
        return np.maximum(high - low, 0)


class Asker:
    """Asks a bot once for each set of spots that agree on all the facts that it reads.

    Unlike `mixes_of` it builds no `Spot`, since a prediction has thousands. It raises NoPrediction
    as soon as asking looks like taking over `patience` seconds of computing.
    """

    def __init__(self, bot: PushFoldBot, patience: float = math.inf) -> None:
        self.bot, self._patience = bot, patience
        self._read = 0  # the mask of all the facts that it has read
        self._asked: dict[bytes, int] = {}  # from those facts to the number of a chart
        self._numbers: dict[bytes, int] = {}
        self._charts = np.zeros((_BLOCK, CLASSES))

    def policy(self, trees: Trees | LineTrees, own: Flags) -> Policy:
        """At the turns that `own` marks. A chart keeps its number from one policy to the next."""
        spots = trees.facts[own]
        while True:
            read = self._read
            known = spots[:, [place for place in range(len(FACTS)) if read >> place & 1]]
            examples, kind_of = distinct_rows(known)
            keys = {known[example].tobytes(): example for example in examples.tolist()}
            for key in self._in_time([key for key in keys if key not in self._asked]):
                self._asked[key] = self._ask(spots[keys[key]].tolist())
                if self._read != read:
                    self._asked.clear()
                    break
            else:
                chart_at = np.full(own.shape, -1)
                chart_at[own] = np.array([self._asked[key] for key in keys], np.int64)[kind_of]
                return Policy(self._charts[: len(self._numbers)], chart_at)

    def _in_time(self, spots: list[bytes]) -> Iterator[bytes]:
        """The slowest answer is not counted, since a bot may solve its game once and keep that."""
        spent = slowest = 0.0
        for asked, spot in enumerate(spots, 1):
            started = time.thread_time()
            yield spot
            took = time.thread_time() - started
            spent, slowest = spent + took, max(slowest, took)
            left = (spent - slowest) / asked * (len(spots) - asked)
            if self._patience < 0 or (asked >= _TIMED and left > self._patience):
                raise NoPrediction(
                    f"Asking {type(self.bot).__name__} about every spot would keep a run "
                    "waiting. `railbird predict` takes the time that it needs."
                )
        self._patience -= spent - slowest

    def _ask(self, facts: list[int]) -> int:
        try:
            chart, read = read_chart(self.bot, facts)
        except (Exception, SystemExit) as error:
            raise NoPrediction(
                f"{type(self.bot).__name__}.shove_chance fails with a stack of "
                f"{facts[FACTS.index('starting_stack')]:,}: {type(error).__name__}: {error}"
            ) from error
        self._read |= read
        number = self._numbers.setdefault(chart.tobytes(), len(self._numbers))
        if number == len(self._charts):
            self._charts = np.vstack([self._charts, self._charts])
        self._charts[number] = chart
        return number


def distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """(the place of one row of each kind, the kind of every row)."""
    kinds = np.zeros(len(rows), np.int64)
    for column in rows.T:
        values, codes = np.unique(column, return_inverse=True)
        kinds = np.unique(kinds * len(values) + codes, return_inverse=True)[1]
    return np.unique(kinds, return_index=True)[1], kinds


def blocks(items: Integers) -> list[Integers]:
    """Pieces small enough that a figure for each class of each item takes little memory."""
    return [items[start : start + _BLOCK] for start in range(0, len(items), _BLOCK)]


def possible(trees: Trees | LineTrees, states: Integers, node: int) -> Integers:
    """The places in `states` of those whose tree has this node."""
    exists = np.ones(len(states), np.bool_)
    while node > 1:
        node, shoved = divmod(node, 2)
        if shoved:
            exists &= trees.seats[states, node] != NO_SEAT
    return np.flatnonzero(exists)


def ending_chances(trees: Trees | LineTrees, first: Policy, second: Policy) -> Floats:
    """The chance of each of `trees.endings`, with `first` in seat 0."""
    examples, kind_of = distinct_rows(np.hstack([first.chart_at, second.chart_at]))
    chances = np.zeros((len(examples), LINES, len(SHOWDOWNS)))
    for line in range(LINES):
        node = LINES + line
        for block in blocks(possible(trees, examples, node)):
            own, other = first.reach(examples[block], node), second.reach(examples[block], node)
            chances[block, line] = np.einsum("rsc,sc->sr", own @ SHOWDOWNS, other)
    return chances[kind_of]
