"""The Python calls behind `predict` and `exploit`. Bots and options are given as for a match."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from evaluator.solvers.remembering import Watch, unwatched
from harness.bot.base import Bot
from tournaments.contests.entrants.entrant import Entrant, Given, confine, read_entrants
from tournaments.contests.entrants.readings import range_readings
from tournaments.contests.entrants.supervising import ask_apart
from tournaments.contests.options import declared
from tournaments.contests.options.payouts import read_payouts
from tournaments.contests.options.reading import Options
from tournaments.contests.options.structures import read_structure
from tournaments.predicting.exploits import ExactResponse, exploit_cash, exploit_freezeout
from tournaments.predicting.predictions import Setup
from tournaments.predicting.refusals import NoPrediction, is_predictable
from tournaments.predicting.tables import MOST_BOTS, predict_places, predict_rates

_ask = functools.partial(ask_apart, refusal=NoPrediction)


@dataclass(frozen=True)
class HeadsUp:
    stack: int
    stakes: Stakes
    cash: bool


@dataclass(frozen=True)
class BotFigures:
    """One bot's figures: `places` and `roi`, or in cash `bb_per_100`."""

    bot: str
    stack: int
    places: tuple[float, ...] = ()  # its chance of each, from first
    roi: float | None = None
    bb_per_100: float | None = None


@dataclass(frozen=True)
class Prediction:
    """A freezeout has the win chances and the mean length; cash has `first_bb_per_100`.

    `players` has every bot's figures, each within `error`, which is 0 where they are exact.
    """

    first: str
    second: str
    game: HeadsUp  # with the first's stack, and the first hand's stakes
    first_wins: float | None = None
    second_wins: float | None = None
    hands: float | None = None
    first_bb_per_100: float | None = None
    notes: tuple[str, ...] = ()
    players: tuple[BotFigures, ...] = ()
    error: float = 0.0
    setup: Setup | None = None  # None in cash


@dataclass(frozen=True)
class Exploitation:
    bot: str
    game: HeadsUp
    response: ExactResponse
    notes: tuple[str, ...] = ()


def predict(
    first: Given,
    second: "Given | None" = None,
    *more: Given,
    watch: Watch = unwatched,
    **given: Any,
) -> Prediction:
    """The result of two or three push/fold bots' game to the last chip, or with `cash` of cash.

    Raises NoPrediction, which says why, where there is none.
    """
    entrants = read_entrants([first, *([] if second is None else [second]), *more])
    if not 2 <= (size := sum(entrant.entries for entrant in entrants)) <= MOST_BOTS:
        raise NoPrediction(f"bots: predict takes two or three entries, not {size:,}.")
    options = Options(given)
    setup = None if options.flag(declared.PREDICT_CASH) else _read_setup(options, size)
    stakes = setup.structure.first if setup else options.stakes()
    stack = setup.stacks[0] if setup else options.stack(stakes.unit, size)
    limits = options.limits()
    _confine(entrants, options, stack, stakes)
    options.refuse_the_rest("predict" if setup else "predict in cash")

    bot_of = [bot for bot, entrant in enumerate(entrants) for _ in range(entrant.entries)]
    names, notes = [entrants[bot].name for bot in bot_of], tuple(range_readings(entrants))
    game = HeadsUp(stack, stakes, not setup)
    answer = functools.partial(Prediction, names[0], names[1], game, notes=notes, setup=setup)
    if setup is None:
        solve = functools.partial(_by_entry, predict_rates, bot_of, stack=stack, stakes=stakes)
        rates, error = _ask(solve, entrants, limits, watch)
        players = (
            BotFigures(it, stack, bb_per_100=at) for it, at in zip(names, rates, strict=True)
        )
        return answer(first_bb_per_100=rates[0], players=tuple(players), error=error)
    solve = functools.partial(_by_entry, predict_places, bot_of, setup=setup)
    places, returns, hands, error = _ask(solve, entrants, limits, watch)
    finishes = tuple(map(BotFigures, names, setup.stacks, map(tuple, places), returns))
    return answer(places[0][0], places[1][0], hands, players=finishes, error=error)


def _read_setup(options: Options, size: int) -> Setup:
    structure = read_structure(options)
    stacks = options.stacks(structure.first.unit, size)
    capped = options.has(declared.PREDICT_MAX_HANDS)
    max_hands = options.count(declared.PREDICT_MAX_HANDS) if capped else None
    return Setup(stacks, structure, max_hands, tuple(read_payouts(options, size)))


def _by_entry(solve: Callable[..., Any], bot_of: list[int], *bots: Bot, **game: Any) -> Any:
    return solve(*(bots[bot] for bot in bot_of), **game)


def exact_response(bot: Given, **given: Any) -> Exploitation | None:
    """The best push/fold response to a bot in a freezeout, or with `cash` in heads-up cash.

    There is none for a bot that does more than push or fold.
    """
    options = Options(given)
    stakes, limits = options.stakes(), options.limits()
    game = HeadsUp(options.stack(stakes.unit, 2), stakes, options.flag(declared.PREDICT_CASH))
    if (entrants := read_entrants([bot]))[0].entries != 1:
        raise InputError(f"The game is heads-up, so {entrants[0].name} can have only one entry.")
    _confine(entrants, options, game.stack, game.stakes)
    options.refuse_the_rest("exploit")
    if entrants[0].bot_name.is_program:
        return None
    response = _ask(functools.partial(_respond, game=game), entrants, limits)
    notes = tuple(range_readings(entrants))
    return None if response is None else Exploitation(entrants[0].name, game, response, notes)


def _respond(bot: Bot, game: HeadsUp) -> ExactResponse | None:
    find = exploit_cash if game.cash else exploit_freezeout
    return find(bot, stack=game.stack, stakes=game.stakes) if is_predictable(bot) else None


def _confine(entrants: list[Entrant], options: Options, stack: int, stakes: Stakes) -> None:
    confinement = options.confinement(may_isolate=False)
    confine(entrants, confinement, (stack, stakes))
    confinement.check()
