"""The workers that play the learner's games, under the same limits as a run's."""

import functools
from multiprocessing.connection import wait
from typing import Any, NamedTuple

import numpy as np

from harness.engine.faults import Fault
from harness.processes.supervisor import Lost
from tournaments.learning.learner.experience import Experience
from tournaments.learning.learner.gradient import gradient_of
from tournaments.running.errors import RunError
from tournaments.running.loading import first_worker, ready_worker, unless_broken
from tournaments.running.spec import Spec
from tournaments.running.worker import Seated, Worker, WorkerSetup, finish

LEARNER = 0  # the place of its bot, whose entries it takes over


class Drill(NamedTuple):
    """Some games, and what is wanted of them."""

    first: int
    games: int
    curiosity: float
    keeps_decisions: bool


class Lesson(NamedTuple):
    """What a drill has taught."""

    gradient: Any
    hands: int  # that the learner's seats were dealt into,
    won: float  # and the big blinds that they won there
    decisions: Any  # None unless they are kept


class PracticePool:
    """The first bot of the spec is the learner. Close it when done."""

    def __init__(self, spec: Spec, workers: int) -> None:
        self._spec, self._setup = spec, WorkerSetup(spec)
        self._workers, self._most = [first_worker(self._setup)], workers
        self.sources = self._setup.sources
        self._forced: list[Fault] = []  # the calls that have cost a worker

    def close(self) -> None:
        finish(self._workers)

    def play(self, weights: Any, drills: list[Drill]) -> list[Lesson]:
        """A lesson for each drill, whichever worker plays it."""
        while len(self._workers) < min(self._most, len(drills)):
            self._workers.append(self._new_worker())
        shares = [drills[place :: len(self._workers)] for place in range(len(self._workers))]
        for worker, share in zip(self._workers, shares, strict=True):
            worker.submit(functools.partial(_play, weights, share, self._forced))
        lessons: dict[Drill, Lesson] = {}
        while len(lessons) < len(drills):
            ends = [end for worker in self._workers for end in worker.ends]
            wait(ends, self._spec.limits.period)
            for place, share in enumerate(shares):
                for _, reply in list(self._workers[place].replies()):
                    if not isinstance(unless_broken(reply), Lost):
                        lessons.update(zip(share, reply, strict=True))
                        continue
                    self._replace(place, reply)
                    self._workers[place].submit(
                        functools.partial(_play, weights, share, self._forced)
                    )
        if change := self.sources.change:
            raise RunError(f"{change} since the training began.")
        return [lessons[drill] for drill in drills]

    def _new_worker(self) -> Worker:
        return ready_worker(self._setup, f"worker-{len(self._workers) + 1}")

    def _replace(self, place: int, lost: Lost) -> None:
        """The games are played again, with the call that failed counted as a fault."""
        self._workers[place].close()
        if not lost.fault:
            raise RunError(f"A worker was lost: {lost.cause}.")
        self._forced.append(lost.fault)
        if len(self._forced) >= self._spec.strikes:
            name = self._spec.entrants[lost.fault.bot].name
            raise RunError(f"{name} keeps failing, so it cannot be trained against: {lost.cause}.")
        self._workers[place] = self._new_worker()


def _play(weights: Any, drills: list[Drill], forced: list[Fault], seated: Seated) -> list[Lesson]:
    lineup, lessons = seated.lineup, []
    if seated.kept is None:
        entries = np.flatnonzero(lineup.bot_of == LEARNER)
        seated.kept = Experience([lineup.players[entry] for entry in entries])
    experience: Experience = seated.kept
    experience.diary.weights[:] = weights
    for first, count, curiosity, keeps_decisions in drills:
        own = [fault for fault in forced if first <= fault.game < first + count]
        lineup.force(own, [0] * len(lineup.bots))
        seated.spec.format.play(lineup, first, count)
        decisions, hands, won = experience.take()
        gradient = gradient_of(weights, decisions, curiosity)
        lessons.append(Lesson(gradient, hands, won, decisions.copy() if keeps_decisions else None))
    return lessons
