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
from harness.seats.survey import solves
from tournaments.learning.learner.gradient import gradient_of
from tournaments.learning.learner.methods import AGAINST_A_FIELD, in_self_play
from tournaments.learning.learner.optimiser import Optimiser
from tournaments.learning.learner.sparring import Drill, Lesson, PracticePool
from tournaments.learning.training.checkpoints import CHECKPOINT_SECONDS, read_arrays, save_arrays
from tournaments.running.spec import Spec

DRILLS = 8  # in a round, and so the most workers that it can use
_CHALLENGED = 2  # of those, in self-play, have the challenger in a seat
_FEWEST_ROUNDS, _WANTED_STEPS, _MOST_PASSES = 40, 1000, 4
_WARMING_STEPS = 30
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
    methods = [AGAINST_A_FIELD] if spec.entrants[1:] else in_self_play(hands)
    workers = min(workers, DRILLS)
    with threadpool_limits(1), contextlib.closing(PracticePool(spec, workers)) as sparring:
        nets = [Optimiser(start, it.momentum, it.last_layer) for it in methods]
        tally = np.zeros((rounds, 2))  # hands and winnings
        state = {"tally": tally} | {f"net_{place}": it.state for place, it in enumerate(nets)}
        files, begun = sparring.sources.to_json(spec.entrants), hashlib.sha256(start).hexdigest()
        about = json.dumps([spec.options, any_table, hands, files, begun], sort_keys=True)
        done, saved = read_arrays(checkpoint, about, **state), time.monotonic()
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
                save_arrays(checkpoint, about, number + 1, **state)
                saved = time.monotonic()
            watch((number + 1) * each, rounds * each, _rate(tally[number * 9 // 10 : number + 1]))
    won = [_rate(part) for part in np.array_split(tally, _PARTS)]
    return Practised(nets[0].weights, rounds * each, done * each, won)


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
