"""The workers that play the learner's games, under the same limits as a run's."""

import functools
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from evaluator.nets import INPUTS
from harness.engine.faults import Fault
from tournaments.learning.learner.any_table import play_any_tables
from tournaments.learning.learner.experience import Experience
from tournaments.learning.learner.gradient import gradient_of
from tournaments.learning.learner.methods import FOLD_CHARGE, SHORT_CHARGE
from tournaments.running.errors import RunError
from tournaments.running.loading import first_worker
from tournaments.running.pool import LocalPool
from tournaments.running.spec import Spec
from tournaments.running.worker import Seated, WorkerSetup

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


class PracticePool(LocalPool):
    """The first bot of the spec is the learner. Close it when done."""

    def __init__(self, spec: Spec, workers: int) -> None:
        setup = WorkerSetup(spec)
        super().__init__(setup, workers, first_worker(setup))
        self._spec, self.sources = spec, setup.sources
        self._forced: list[Fault] = []  # the calls that have cost a worker

    def play(self, weights: Any, drills: list[Drill]) -> list[Lessons]:
        """The same whichever worker plays a drill. `weights` are those of each net."""
        shares = [drills[place :: len(self._workers)] for place in range(len(self._workers))]
        tasks = [functools.partial(_play, weights, share, self._forced) for share in shares]
        answers = self.answers(tasks, self._force)
        taught = dict(zip(chain(*shares), chain(*answers), strict=True))
        return [taught[drill] for drill in drills]

    def _force(self, task: Any, fault: Fault) -> None:
        self._forced.append(fault)
        if len(self._forced) >= self._spec.strikes:
            name = self._spec.entrants[fault.bot].name
            raise RunError(
                f"{name} keeps failing, so it cannot be trained against: {fault.message}."
            )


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
