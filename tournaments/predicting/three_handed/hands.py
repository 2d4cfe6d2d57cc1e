"""How one hand ends, with three bots at the table or with two of them left."""

from collections.abc import Sequence

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.three_handed.showdowns import ORDERINGS
from evaluator.solvers.remembering import Watch
from harness.bot.pushfold import PushFoldBot
from tournaments.predicting import trees
from tournaments.predicting.lines import LineTrees, play_lines
from tournaments.predicting.policies import Asker, Policy, distinct_rows, ending_chances, possible
from tournaments.predicting.three_handed.showdowns import RangeShowdowns


class HandEndings:
    """With no payouts the game is cash."""

    def __init__(
        self,
        bots: Sequence[PushFoldBot],
        stakes: Stakes,
        payouts: Sequence[float],
        patience: float,
        watch: Watch,
    ) -> None:
        askers = {id(bot): Asker(bot, patience) for bot in bots}
        self._askers = [askers[id(bot)] for bot in bots]
        self._stakes, self._payouts = stakes, payouts
        self._showdowns = RangeShowdowns(watch)
        # Each seat that can check before a shove may have a second turn.
        checks = 2 if not stakes.big_blind else int(stakes.small_blind == stakes.big_blind)
        self._turns = 3 + checks

    def endings(self, stacks: Integers, bots: Integers) -> tuple[Integers, Floats]:
        """(the stacks after the hand as [state, ending, seat], their chances as [state, ending]).

        `stacks` and `bots` are [state, seat], for two seats or three. Seat 0 has the button.
        """
        states, seats = stacks.shape
        ranks, turns = (trees.ORDERINGS, trees.TURNS) if seats == 2 else (ORDERINGS, self._turns)
        buttons = np.zeros(states, np.int64)
        lines = play_lines(stacks, buttons, self._stakes, ranks, turns, 3, self._payouts)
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
            policy = asker.policy(lines.facts, own)
            used, numbers = np.unique(policy.chart_at[own], return_inverse=True)
            chart_at[own] = numbers + sum(map(len, charts))
            charts.append(policy.charts[used])
        shared, seats = np.vstack(charts), range(bots.shape[1])
        return [Policy(shared, np.where(lines.seats == seat, chart_at, -1)) for seat in seats]

    def _chances(self, lines: LineTrees, policies: list[Policy]) -> Floats:
        """As [state, line, ordering]."""
        self._showdowns.forget_if_full()
        states, count = lines.seats.shape
        ranges, exists = np.zeros((states, count, 3), np.int64), np.zeros((states, count), bool)
        for line in range(count):
            exists[possible(lines, np.arange(states), count + line), line] = True
        for seat, policy in enumerate(policies):
            examples, kind_of = distinct_rows(policy.chart_at)
            for line in np.flatnonzero(exists.any(axis=0)).tolist():
                reach = policy.reach(examples, count + line)
                ranges[:, line, seat] = self._showdowns.numbered(reach)[kind_of]
                exists[:, line] &= (reach.max(axis=1) > 0)[kind_of]
        chances = np.zeros((states, count, len(ORDERINGS)))
        chances[exists] = self._showdowns.chances(ranges[exists])
        return chances
