"""Playing settings of a bot against a field. The spec is a comparison's, and its two contenders
take the settings a pair at a time. A game's deals follow from its number, so all share them."""

import functools
import time
from dataclasses import replace
from typing import Any, NamedTuple

from harness.engine.faults import Fault
from harness.processes.supervisor import Lost
from tournaments.contests.entrants.building import build
from tournaments.contests.entrants.scopes import active
from tournaments.running.batches import Batch, BatchPart, play_part
from tournaments.running.pool import TaskPool, fault_behind
from tournaments.running.worker import Seated

Setting = dict[str, Any]
_TASK_HANDS = 200_000


class Trial(NamedTuple):
    """Of one setting. The outcomes are a comparison's, in which it is the contender `place`."""

    outcomes: Any
    place: int
    faults: list[Fault]  # the first of each kind, the field's too

    @property
    def scores(self) -> Any:
        return self.outcomes["scores"][:, self.place]


class TrialPool(TaskPool):
    hands, play_seconds = 0, 0.0

    def play(self, settings: list[Setting], games: range) -> list[Trial]:
        step = max(_TASK_HANDS // self.spec.format.hands_per_game, 1)
        strikes = (0,) * len(self.spec.entrants)
        batches = [Batch(0, it.start, len(it), strikes) for it in _pieces(games, step)]
        tasks = [
            functools.partial(_play, settings=(2 * pair)[:2], batch=batch)
            for pair in _pieces(settings, 2)
            for batch in batches
        ]
        parts, seconds = zip(*self.answers(tasks, _force), strict=True)
        self.play_seconds, trials = self.play_seconds + sum(seconds), []
        for played in map(BatchPart.joined, _pieces(parts, len(batches))):
            self.hands += played.hands
            for place in range(2):
                faults = [it for it in played.first_faults if it.bot != 1 - place]
                trials.append(Trial(played.outcomes, place, faults))
        return trials[: len(settings)]


def _force(task: Any, lost: Lost) -> None:
    """A call that costs a worker is a strike, as in a run."""
    batch = task.keywords["batch"]
    task.keywords["batch"] = replace(batch, forced=(*batch.forced, fault_behind(lost)))


def _pieces(whole: Any, size: int) -> list[Any]:
    return [whole[start : start + size] for start in range(0, len(whole), size)]


def _play(seated: Seated, settings: list[Setting], batch: Batch) -> tuple[BatchPart, float]:
    for place, setting in enumerate(settings):
        entrant = seated.spec.entrants[place]
        name = replace(entrant.bot_name, keywords=entrant.bot_name.keywords | setting)
        with active(entrant.scope):
            seated.lineup.reseat(place, build(type(entrant.bot), name))
    started = time.process_time()
    return play_part(seated.spec, seated.lineup, batch, False), time.process_time() - started
