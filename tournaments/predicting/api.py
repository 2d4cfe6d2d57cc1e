"""The Python calls behind `predict` and `exploit`. Bots and options are given as for a match."""

from dataclasses import dataclass
from typing import Any

from evaluator.support.errors import InputError
from harness.rules.stakes import Stakes
from tournaments.entrants.entrant import Entrant, Given, read_entrants
from tournaments.options import declared
from tournaments.options.reading import Options
from tournaments.predicting.exploits import Exploit, exploit_cash, exploit_freezeout
from tournaments.predicting.predictions import cash_prediction, freezeout_prediction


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


@dataclass(frozen=True)
class Exploitation:
    bot: str
    game: HeadsUp
    response: Exploit


def predict(first: Given, second: Given, **given: Any) -> Prediction:
    """The exact result of two push/fold bots' freezeout, or with `cash` of their cash game.

    Raises NoPrediction, which says why, where there is none.
    """
    options = Options(given)
    game = HeadsUp.read(options)
    capped = not game.cash and options.has(declared.PREDICT_MAX_HANDS)
    max_hands = options.count(declared.PREDICT_MAX_HANDS) if capped else None
    options.refuse_the_rest("predict in cash" if game.cash else "predict")
    one, other = _single_entries(first, second)
    if game.cash:
        rate = cash_prediction(one.bot, other.bot, game.stack, game.stakes)
        return Prediction(one.name, other.name, game, first_bb_per_100=rate)
    result = freezeout_prediction(one.bot, other.bot, game.stack, game.stakes, max_hands)
    return Prediction(one.name, other.name, game, **vars(result))


def exploit(bot: Given, **given: Any) -> Exploitation:
    """The best push/fold response to a bot in a freezeout, or with `cash` in heads-up cash."""
    options = Options(given)
    game = HeadsUp.read(options)
    options.refuse_the_rest("exploit")
    (entrant,) = _single_entries(bot)
    find = exploit_cash if game.cash else exploit_freezeout
    return Exploitation(entrant.name, game, find(entrant.bot, game.stack, game.stakes))


def _single_entries(*bots: Given) -> list[Entrant]:
    entrants = read_entrants(bots)
    for entrant in entrants:
        if entrant.entries != 1:
            raise InputError(f"The game is heads-up, so {entrant.name} can have only one entry.")
    return entrants
