"""What sits at the table for an isolated bot."""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import Any, TypeVar

from evaluator.errors import InputError, on_one_line
from evaluator.jit.masks import each
from evaluator.rules.stakes import Stakes
from harness.bot.base import Bot
from harness.bot.facts import FACTS
from harness.bot.payouts import payouts_at
from harness.bot.pushfold import PushFoldBot, PushFoldSpot
from harness.engine.faults import Strike
from harness.processes.process import supervision
from harness.programs.conversation import members
from harness.programs.isolation.driver import HostedDriver, raise_fault
from harness.programs.isolation.host import Host
from harness.seats.driver import Context, Driver, RemoteBot

StandIn = TypeVar("StandIn", bound=Bot)

_PURITY_SECONDS = 2.0
_MOST_CHARTS, _LONGEST_NAME = 4096, 100
_MARKS = "listens", "in_batches", "awaits", "concurrent", "extends_push_fold", "self_contained"


class Isolated:
    """Marks both kinds of stand-in. `isolated` sets the host."""

    host: Host


class IsolatedBot(RemoteBot, Isolated):
    concurrent = extends_push_fold = self_contained = False

    def prepare(self) -> None:
        """A bot with no `prepare` would have `host` as a required parameter."""

    def driver(self, context: Context, plain: bool) -> Driver:
        if plain:
            self.host.close()  # it has compiled the bot
        return HostedDriver(self, context, plain)

    def close(self) -> None:
        self.host.close()


class IsolatedPushFold(PushFoldBot, Isolated):
    """The host is asked about all 169 classes at once, so it never learns which one is held.

    The numbers are drawn here, so it plays at compiled speed and keeps its exact predictions.
    """

    def prepare(self) -> None:
        # By the mask of the facts that a chart depends on, and then by those facts.
        self._charts: dict[int, dict[tuple[int, ...], dict[str, Any]]] = {}

    def shove_chance(self, spot: PushFoldSpot) -> float:
        chart = self._chart(list(spot._all_facts()))
        spot._read |= chart["reads"][spot.hand_class]
        if (chance := chart["chances"][spot.hand_class]) is None:
            raise_fault(chart["faults"][str(spot.hand_class)])
        return float(chance)

    def _chart(self, facts: list[int]) -> dict[str, Any]:
        for mask, charts in self._charts.items():
            if (key := _among(facts, mask)) in charts:
                return charts[key]
        payouts = payouts_at(facts[FACTS.index("payouts")])
        chart, mask = self.host.ask(members(type="chart", facts=facts, payouts=payouts)), 0
        for read in chart["reads"]:
            mask |= read
        if sum(map(len, self._charts.values())) >= _MOST_CHARTS:
            self._charts.clear()
        self._charts.setdefault(mask, {})[_among(facts, mask)] = chart
        return chart


def _among(facts: Sequence[int], mask: int) -> tuple[int, ...]:
    return tuple(facts[place] for place in each(mask))


def _named(kind: type[StandIn], about: dict[str, Any], **marks: Any) -> type[StandIn]:
    """Messages call a bot by its class, which must be the one that its author wrote."""
    return type(on_one_line(str(about["class"]))[:_LONGEST_NAME], (kind,), marks)


def isolated(host: Host, stack: int, stakes: Stakes) -> Bot:
    """A stand-in. A bot that would be refused in this process is refused."""
    about = host.start()
    bot: IsolatedBot | IsolatedPushFold
    if about["push_fold"]:
        bot = _named(IsolatedPushFold, about)()
        question = members(type="check", stack=stack, stakes=dataclasses.asdict(stakes))
        # One that hangs or crashes here is left to the games, where that is a fault.
        with contextlib.suppress(Strike):
            if refusal := host.ask(question, _PURITY_SECONDS).get("refusal"):
                host.close()
                raise InputError(str(refusal))
    else:
        marks = {it: bool(about.get(it)) for it in _MARKS}
        bot = _named(IsolatedBot, about, hooks=int(about["hooks"]), **marks)()
    if not supervision.supervised:  # where nothing else would end it
        host.close()
    bot.host = host
    return bot
