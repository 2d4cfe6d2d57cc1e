"""The Python calls behind `predict` and `exploit`. Bots and options are given as for a match."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evaluator.support.errors import InputError
from harness.processes.limits import Limits
from harness.processes.supervisor import Lost
from harness.rules.stakes import Stakes
from tournaments.entrants.entrant import Entrant, Given, read_entrants
from tournaments.entrants.readings import range_readings
from tournaments.entrants.supervising import ask_apart
from tournaments.options import declared
from tournaments.options.reading import Options
from tournaments.predicting.exploits import Exploit, exploit_cash, exploit_freezeout
from tournaments.predicting.predictions import cash_prediction, freezeout_prediction
from tournaments.predicting.refusals import Answer, NoPrediction


@dataclass(frozen=True)
class HeadsUp:
    """The game that is asked about."""

    stack: int
    stakes: Stakes
    cash: bool

    @classmethod
    def read(cls, options: Options) -> "HeadsUp":
        stakes = options.stakes()
        return cls(options.stack(stakes.unit, 2), stakes, options.flag(declared.PREDICT_CASH))


@dataclass(frozen=True)
class Prediction:
    """A freezeout has the win chances and the mean length; cash has `first_bb_per_100`."""

    first: str
    second: str
    game: HeadsUp
    first_wins: float | None = None
    second_wins: float | None = None
    hands: float | None = None
    first_bb_per_100: float | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Exploitation:
    bot: str
    game: HeadsUp
    response: Exploit
    notes: tuple[str, ...] = ()


def predict(first: Given, second: Given, **given: Any) -> Prediction:
    """The exact result of two push/fold bots' freezeout, or with `cash` of their cash game.

    Raises NoPrediction, which says why, where there is none.
    """
    options = Options(given)
    game = HeadsUp.read(options)
    capped = not game.cash and options.has(declared.PREDICT_MAX_HANDS)
    max_hands = options.count(declared.PREDICT_MAX_HANDS) if capped else None
    limits = options.limits()
    options.refuse_the_rest("predict in cash" if game.cash else "predict")
    one, other = entrants = _single_entries(first, second)
    notes = tuple(range_readings(entrants))
    if game.cash:
        rate = _ask(cash_prediction, entrants, limits, stack=game.stack, stakes=game.stakes)
        return Prediction(one.name, other.name, game, first_bb_per_100=rate, notes=notes)
    result = _ask(
        freezeout_prediction,
        entrants,
        limits,
        stack=game.stack,
        stakes=game.stakes,
        max_hands=max_hands,
    )
    return Prediction(one.name, other.name, game, **vars(result), notes=notes)


def exploit(bot: Given, **given: Any) -> Exploitation:
    """The best push/fold response to a bot in a freezeout, or with `cash` in heads-up cash."""
    options = Options(given)
    game, limits = HeadsUp.read(options), options.limits()
    options.refuse_the_rest("exploit")
    entrants = _single_entries(bot)
    find = exploit_cash if game.cash else exploit_freezeout
    response = _ask(find, entrants, limits, stack=game.stack, stakes=game.stakes)
    return Exploitation(entrants[0].name, game, response, tuple(range_readings(entrants)))


def _ask(
    solve: Callable[..., Answer], entrants: list[Entrant], limits: Limits, **game: Any
) -> Answer:
    answer = ask_apart(functools.partial(solve, **game), entrants, limits)
    if isinstance(answer, Lost):
        who = entrants[answer.fault.bot].name if answer.fault else "The solver's process"
        raise NoPrediction(f"{who} failed, so there is no answer: {answer.cause}.")
    return answer


def _single_entries(*bots: Given) -> list[Entrant]:
    entrants = read_entrants(bots)
    for entrant in entrants:
        if entrant.entries != 1:
            raise InputError(f"The game is heads-up, so {entrant.name} can have only one entry.")
    return entrants
