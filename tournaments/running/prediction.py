"""A run's prediction, made in a worker of its own under the same limits as play."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from harness.bot.pushfold import plays_from_table
from harness.engine.table import Table
from tournaments.formats import Predictions
from tournaments.running.spec import Spec


@dataclass(frozen=True)
class Predict:
    """The task. A `barred` entrant has cost the solver a process, and is not asked again."""

    barred: frozenset[int] = frozenset()

    def answer(self, spec: Spec, table: Table) -> Predictions:
        """This leaves the bots changed, so the process must play nothing afterwards."""
        for place, entrant in enumerate(spec.entrants):
            if entrant.is_built_in:
                continue
            bot = entrant.bot
            # A push/fold bot is asked as it is; any other, through new instances.
            asked = plays_from_table(type(bot))
            owner, names = (bot, ("shove_chance", "chart")) if asked else (type(bot), ("act",))
            for name in names:
                if callable(method := getattr(owner, name, None)):
                    setattr(owner, name, self._supervised(method, place, table))
        return spec.format.predict()

    def _supervised(self, method: Callable[..., Any], bot: int, table: Table) -> Callable[..., Any]:
        """The call shows on the table, where the parent times it as it does a decision."""

        @functools.wraps(method)
        def call(*arguments: Any, **keywords: Any) -> Any:
            if bot in self.barred:
                raise RuntimeError("it hung or crashed when it was asked")
            table.calls += 1
            outer, table.called = table.called, bot
            try:
                return method(*arguments, **keywords)
            finally:
                table.called = outer

        return call
