"""The learner's practice: rounds of games, each followed by a step, from or to a checkpoint."""

import contextlib
import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from harness.bot.base import Bot, has_memory
from harness.programs.guests.guest import Guest
from harness.seats.driver import RemoteBot
from harness.seats.lineup import runs_natively, waits
from tournaments.learning.learner.gradient import gradient_of
from tournaments.learning.learner.optimiser import Optimiser
from tournaments.learning.learner.sparring import Drill, Lesson, PracticePool
from tournaments.learning.training.checkpoints import CHECKPOINT_SECONDS, read_arrays, save_arrays
from tournaments.running.spec import Spec

DRILLS = 8  # in a round, and so the most workers that it can use
_FEWEST_ROUNDS, _WANTED_STEPS, _MOST_PASSES = 40, 1000, 4
_RATE, _WARMING_STEPS, _LAST_RATE = 0.015, 30, 0.03
_CURIOSITY, _LAST_IN_SELF_PLAY = 0.1, 0.2
_FIRST_GAME = 2**24  # past those of a run that measures it, whose deals must be fresh
_PARTS = 10  # of the practice, for each of which its rate of winning is kept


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


def usual_hands(*rivals: Bot) -> int:
    """Times the seats, as many as take a minute or so on two cores. 0 if a rival may cost money."""
    if any(map(waits, rivals)):
        return 0
    if all(map(runs_natively, rivals)):
        return 40_000_000
    if any(isinstance(it, RemoteBot | Guest) for it in rivals):
        return 400_000
    return 4_000_000 if any(has_memory(type(it)) for it in rivals) else 8_000_000


def game_hands_for(hands: int, usual: int) -> int:
    """Short enough for some rounds of learning."""
    return max(min(hands // (DRILLS * _FEWEST_ROUNDS), usual), 1)


def practise(
    spec: Spec, start: Any, hands: int, workers: int, checkpoint: Path, watch: PracticeWatch
) -> Practised:
    """The spec's first bot learns, from the weights `start`. The `workers` change nothing."""
    in_a_game = max(2 * spec.format.hands_per_game // spec.format.table_size, 1)
    games = max(game_hands_for(hands, 1000) // in_a_game, 1)
    each = DRILLS * games * in_a_game
    rounds = max(round(hands / each), 1)
    # Where hands are few they are costly, so each round is learned from several times.
    passes = min(max(_WANTED_STEPS // rounds, 1), _MOST_PASSES)
    floor = _LAST_IN_SELF_PLAY if len(spec.entrants) == 1 else 0.0
    with threadpool_limits(1), contextlib.closing(PracticePool(spec, workers)) as sparring:
        optimiser, tally = Optimiser(start), np.zeros((rounds, 2))  # hands and winnings
        files = sparring.sources.to_json(spec.entrants)
        about = json.dumps(
            [spec.options, hands, files, hashlib.sha256(start).hexdigest()], sort_keys=True
        )
        done = read_arrays(checkpoint, about, state=optimiser.state, tally=tally)
        saved = time.monotonic()
        for number in range(done, rounds):
            left = 1 - number / rounds
            curiosity = _CURIOSITY * (floor + (1 - floor) * left * left)
            firsts = _FIRST_GAME + games * (DRILLS * number + np.arange(DRILLS))
            drills = [Drill(int(first), games, curiosity, passes > 1) for first in firsts]
            lessons = sparring.play(optimiser.weights, drills)
            _learn(
                optimiser, lessons, curiosity, left, range(number * passes, (number + 1) * passes)
            )
            tally[number] = sum(it.hands for it in lessons), sum(it.won for it in lessons)
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                save_arrays(checkpoint, about, number + 1, state=optimiser.state, tally=tally)
                saved = time.monotonic()
            watch((number + 1) * each, rounds * each, _rate(tally[number * 9 // 10 : number + 1]))
    rates = [_rate(part) for part in np.array_split(tally, _PARTS)]
    return Practised(optimiser.weights, rounds * each, done * each, rates)


def _learn(
    optimiser: Optimiser, lessons: list[Lesson], curiosity: float, left: float, steps: range
) -> None:
    for step in steps:
        gradients = [
            it.gradient
            if step == steps[0]
            else gradient_of(optimiser.weights, it.decisions, curiosity)
            for it in lessons
        ]
        rate = _RATE * min((step + 1) / _WARMING_STEPS, 1) * (_LAST_RATE + left) / len(steps) ** 0.5
        optimiser.step(np.sum(gradients, axis=0), rate, step + 1)


def _rate(tally: Any) -> float:
    hands, won = tally.sum(axis=0)
    return float(100 * won / max(hands, 1))
