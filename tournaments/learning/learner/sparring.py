"""The workers that play the learner's games, under the same limits as a run's."""

import functools
from multiprocessing.connection import wait
from typing import Any, NamedTuple

import numpy as np

from evaluator.nets import INPUTS
from harness.engine.faults import Fault
from harness.processes.supervisor import Lost
from tournaments.learning.learner.any_table import play_any_tables
from tournaments.learning.learner.experience import Experience
from tournaments.learning.learner.gradient import gradient_of
from tournaments.learning.learner.methods import FOLD_CHARGE, SHORT_CHARGE
from tournaments.running.errors import RunError
from tournaments.running.loading import first_worker, ready_worker, unless_broken
from tournaments.running.spec import Spec
from tournaments.running.worker import Seated, Worker, WorkerSetup, finish

LEARNER = 0  # the place of its bot, whose entries it takes over
_EXPLORATION, _MOST_EXPLORATION = 0.4, 0.01  # of its actions, the first in times its curiosity


class Drill(NamedTuple):
    """Some games, and what is wanted of them."""

    first: int
    games: int
    curiosities: tuple[float, ...]  # of each net that plays. A second one takes the first entry
    keeps_decisions: bool
    any_table: bool


class Lesson(NamedTuple):
    """What a drill has taught."""

    gradient: Any
    hands: int  # that the learner's seats were dealt into,
    won: float  # and the big blinds that they won there
    decisions: Any = None  # if they are kept,
    inputs: Any = None  # and what the net was told at each


Lessons = list[Lesson]  # one for each net that played


class PracticePool:
    """The first bot of the spec is the learner. Close it when done."""

    def __init__(self, spec: Spec, workers: int) -> None:
        self._spec, self._setup = spec, WorkerSetup(spec)
        self._workers, self._most = [first_worker(self._setup)], workers
        self.sources = self._setup.sources
        self._forced: list[Fault] = []  # the calls that have cost a worker

    def close(self) -> None:
        finish(self._workers)

    def play(self, weights: Any, drills: list[Drill]) -> list[Lessons]:
        """The same whichever worker plays a drill. `weights` are those of each net."""
        while len(self._workers) < min(self._most, len(drills)):
            self._workers.append(self._new_worker())
        shares = [drills[place :: len(self._workers)] for place in range(len(self._workers))]
        for worker, share in zip(self._workers, shares, strict=True):
            worker.submit(functools.partial(_play, weights, share, self._forced))
        lessons: dict[Drill, Lessons] = {}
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


def _play(weights: Any, drills: list[Drill], forced: list[Fault], seated: Seated) -> list[Lessons]:
    lineup, format_, taught = seated.lineup, seated.spec.format, []
    experiences = seated.kept = seated.kept or [Experience() for _ in weights]
    for experience, own in zip(experiences, weights, strict=True):
        experience.diary.weights[:] = own
    if len(experiences) > 1:
        learner, challenger = (it.diary for it in experiences)
        learner.short_charge, challenger.fold_charge = SHORT_CHARGE, FOLD_CHARGE
    for first, count, curiosities, keeps_decisions, any_table in drills:
        playing = list(zip(experiences, curiosities, strict=False))
        for experience, curiosity in playing:
            experience.diary.exploration = min(_EXPLORATION * curiosity, _MOST_EXPLORATION)
        for entry in np.flatnonzero(lineup.bot_of == LEARNER):
            experiences[0 if entry else len(playing) - 1].take_over(lineup.players[entry])
        faults = [fault for fault in forced if first <= fault.game < first + count]
        lineup.force(faults, [0] * len(lineup.bots))
        if any_table:
            play_any_tables(lineup, first, seated.spec.options["game_hands"])
        else:
            format_.play(lineup, first, count)
        taught.append([_lesson_of(*each, keeps_decisions) for each in playing])
    return taught


def _lesson_of(experience: Experience, curiosity: float, keeps_decisions: bool) -> Lesson:
    decisions, values, hands, won = experience.take()
    gradient = gradient_of(experience.diary.weights, decisions, values, curiosity)
    kept = (decisions.copy(), values[:, :INPUTS].copy()) if keeps_decisions else ()
    return Lesson(gradient, hands, won, *kept)
