"""The learner's practice: rounds of games, each followed by a step, from or to a checkpoint.

Workers play the games, under the same limits as a run's.
"""

import contextlib
import functools
import hashlib
import json
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from evaluator.nets import INPUTS
from harness.bot.base import Bot, has_memory
from harness.engine.faults import Fault
from harness.processes.supervisor import Lost
from harness.programs.guests.guest import Guest
from harness.seats.driver import RemoteBot
from harness.seats.lineup import runs_natively, waits
from harness.seats.survey import solves
from tournaments.learning.checkpoints import CHECKPOINT_SECONDS, read_arrays, save_arrays
from tournaments.learning.learner.any_table import play_any_tables
from tournaments.learning.learner.experience import Experience
from tournaments.learning.learner.gradient import Optimiser, gradient_of, methods_for
from tournaments.running.errors import RunError
from tournaments.running.pool import TaskPool, fault_behind
from tournaments.running.spec import Spec
from tournaments.running.worker import Seated

DRILLS = 8  # in a round, and so the most workers that it can use
_CHALLENGED = 2  # of those, in self-play, have the challenger in a seat
_FEWEST_ROUNDS, _WANTED_STEPS, _MOST_PASSES = 40, 1000, 4
_WARMING_STEPS = 30
_FIRST_GAME = 2**24  # past those of a run that measures it, whose deals must be fresh
_PARTS = 10  # of the practice, for each of which its rate of winning is kept

LEARNER = 0  # the place of its bot, whose entries it takes over
_EXPLORATION, _MOST_EXPLORATION = 0.4, 0.01  # of its actions, the first in times its curiosity
# In self-play, in big blinds. The learner pays the first, so that a short stack moves in or folds
# as the solvers do. The challenger pays the second, or it would soon play as tightly as the other.
SHORT_CHARGE, FOLD_CHARGE = 0.3, 1.5


class Practised(NamedTuple):
    weights: Any
    hands: int
    resumed_at: int  # of those
    rates: list[float]  # its bb/100 in each tenth of the practice, random actions and all

    @property
    def was_improving(self) -> bool:
        """Whether the last fifth won a tenth more than the fifth before it."""
        before, last = np.mean(self.rates[-4:-2]), np.mean(self.rates[-2:])
        return bool(last > before + 0.1 * abs(last) + 1)


# Is told the hands played, all that there will be, and the bb/100 that it has won lately.
PracticeWatch = Callable[[int, int, float], object]


class Drill(NamedTuple):
    """Some games, and what is wanted of them."""

    first: int
    games: int
    curiosities: tuple[float, ...]  # of each net that plays. A second one takes the first entry
    keeps_decisions: bool
    any_table: bool


class Lesson(NamedTuple):
    gradient: Any
    hands: int  # that the learner's seats were dealt into,
    won: float  # and the big blinds that they won there
    decisions: Any = None  # if they are kept,
    inputs: Any = None  # and what the net was told at each


Lessons = list[Lesson]  # one for each net that played


def usual_hands(*rivals: Bot) -> int:
    """Times the seats, as many as take a minute or so on two cores. 0 if a rival may cost money."""
    if any(map(waits, rivals)):
        return 0
    if any(isinstance(it, RemoteBot | Guest) or solves(it) for it in rivals):
        return 400_000
    if all(map(runs_natively, rivals)):
        return 40_000_000
    return 4_000_000 if any(has_memory(type(it)) for it in rivals) else 8_000_000


def game_hands_for(hands: int, usual: int) -> int:
    """Short enough for some rounds of learning."""
    return max(min(hands // (DRILLS * _FEWEST_ROUNDS), usual), 1)


def practise(
    spec: Spec,
    start: Any,
    hands: int,
    workers: int,
    checkpoint: Path,
    watch: PracticeWatch,
    any_table: bool = False,
) -> Practised:
    """The spec's first bot learns, from the weights `start`. The `workers` change nothing."""
    in_a_game = max(2 * spec.format.hands_per_game // spec.format.table_size, 1)
    games = max(game_hands_for(hands, 1000) // in_a_game, 1)
    each = DRILLS * games * in_a_game
    rounds = max(round(hands / each), 1)
    # Where hands are few they are costly, so each round is learned from several times.
    passes = min(max(_WANTED_STEPS // rounds, 1), _MOST_PASSES)
    methods = methods_for(hands, self_play=not spec.entrants[1:])
    workers = min(workers, DRILLS)
    with threadpool_limits(1), contextlib.closing(PracticePool(spec, workers)) as sparring:
        nets = [Optimiser(start, it) for it in methods]
        tally = np.zeros((rounds, 2))  # hands and winnings
        state = {"tally": tally} | {f"net_{place}": it.state for place, it in enumerate(nets)}
        files, begun = sparring.sources.to_json(spec.entrants), hashlib.sha256(start).hexdigest()
        about = json.dumps([spec.options, any_table, hands, files, begun], sort_keys=True)
        done = read_arrays(checkpoint, functools.partial(_rounds_done, about), **state)
        saved = time.monotonic()
        for number in range(done, rounds):
            rates, curiosities = zip(*(it.pace(1 - number / rounds) for it in methods), strict=True)
            firsts = _FIRST_GAME + games * (DRILLS * number + np.arange(DRILLS))
            drills = [
                Drill(first, games, curiosities[: 1 + (at < _CHALLENGED)], passes > 1, any_table)
                for at, first in enumerate(firsts.tolist())
            ]
            taught = sparring.play([it.weights for it in nets], drills)
            steps = range(number * passes, (number + 1) * passes)
            for place, net in enumerate(nets):
                lessons = [it[place] for it in taught if place < len(it)]
                _learn(net, lessons, curiosities[place], rates[place], steps)
            tally[number] = np.sum([(own.hands, own.won) for own, *_ in taught], axis=0)
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                save_arrays(checkpoint, about=about, done=number + 1, **state)
                saved = time.monotonic()
            watch((number + 1) * each, rounds * each, _rate(tally[number * 9 // 10 : number + 1]))
    won = [_rate(part) for part in np.array_split(tally, _PARTS)]
    return Practised(nets[0].weights, rounds * each, done * each, won)


def _rounds_done(about: str, saved: Any) -> int | None:
    return int(saved["done"]) if saved["about"].tolist() == about else None


def _learn(
    optimiser: Optimiser, lessons: list[Lesson], curiosity: float, rate: float, steps: range
) -> None:
    for step in steps:
        gradients = [
            it.gradient
            if step == steps[0]
            else gradient_of(optimiser.weights, it.decisions, it.inputs, curiosity)
            for it in lessons
        ]
        share = min((step + 1) / _WARMING_STEPS, 1) / len(steps) ** 0.5
        optimiser.step(np.sum(gradients, axis=0), rate * share, step + 1)


def _rate(tally: Any) -> float:
    hands, won = tally.sum(axis=0)
    return float(100 * won / max(hands, 1))


class PracticePool(TaskPool):
    def __init__(self, spec: Spec, workers: int) -> None:
        super().__init__(spec, workers)
        self._forced: list[Fault] = []  # the calls that have cost a worker

    def play(self, weights: Any, drills: list[Drill]) -> list[Lessons]:
        """The same whichever worker plays a drill. `weights` are those of each net."""
        shares = [drills[place :: len(self._workers)] for place in range(len(self._workers))]
        tasks = [functools.partial(_play, weights, share, self._forced) for share in shares]
        answers = self.answers(tasks, self._force)
        taught = dict(zip(chain(*shares), chain(*answers), strict=True))
        return [taught[drill] for drill in drills]

    def _force(self, task: Any, lost: Lost) -> None:
        self._forced.append(fault := fault_behind(lost))
        if len(self._forced) >= self.spec.strikes:
            name = self.spec.entrants[fault.bot].name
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
