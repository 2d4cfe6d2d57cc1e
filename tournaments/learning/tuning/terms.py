"""What a tuning is asked to do: the bot, the ends of its parameters, the game and the budget."""

import functools
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from evaluator.errors import InputError, suggestion
from evaluator.inputs import parse_number
from harness.bot.base import Bot, declared_type, parameters
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.supervising import ask_apart
from tournaments.contests.formats.parts.contenders import filling_a_table
from tournaments.contests.formats.parts.grid import SweptBot
from tournaments.contests.options.declared import GAME_HANDS
from tournaments.contests.options.reading import MAX_GAMES, Options
from tournaments.learning.learner.practice import usual_hands
from tournaments.learning.tuning.search import population_of
from tournaments.learning.tuning.trials import Setting
from tournaments.running.keys import refuse_keys_in
from tournaments.running.spec import Spec

MOST_PARAMETERS = 40
_WANTED_GAMES = 3000  # cash games are shortened to make so many
_FEWEST_GAMES = 12  # for each place in the population
_NOT_OFFERED = "isolate", "sandbox", "cluster", "record", "strict", "styles", "alpha", "beta"


class TuningTerms(NamedTuple):
    options: dict[str, Any]  # of a comparison of the bot's defaults with themselves, with no end
    ends: dict[str, list[Any]]  # ints, for a parameter that takes whole numbers
    defaults: Setting
    games: int  # the budget. In each, one setting meets the field


def read_terms(bot: Any, between: Any, given: dict[str, Any]) -> tuple[TuningTerms, Spec]:
    for name in given.keys() & _NOT_OFFERED:
        raise InputError(f"tune has no option '{name}'.")
    base, between = _read_bot(bot, between)
    field = [] if "against" in given else [filling_a_table(base, Options(given))]
    bots = [base.renamed("candidate"), base.renamed("candidate"), *field]
    spec = Spec(given | {"format": "compare", "bots": bots, "margin": 0})
    refuse_keys_in(spec.entrants)
    unloaded = [it.renamed(it.name) for it in spec.entrants[1:]]
    defaults, usual = ask_apart(functools.partial(_look, list(between)), unloaded, spec.limits)
    format = cast(Any, spec.format)
    unit, options = format.length_option, dict(spec.options)
    cost = len(format.groups) // 2 * getattr(format.contest, "rotations", 1)  # of one deal or game
    if given.keys() & {"hands", "games"}:
        budget = options[unit]
    elif not (budget := usual * cost * options.get("game_hands", 1) // format.hands_per_game):
        raise InputError(f"A bot waits for its answers, which may cost money. Give --{unit}.")
    if unit == "hands" and not (given.keys() & {"game_hands", "games"} or format.contest.carries):
        options["game_hands"] = min(max(budget // cost // _WANTED_GAMES, 1), GAME_HANDS.default)
    cost *= options.get("game_hands", 1)
    if budget < (least := cost * _FEWEST_GAMES * population_of(len(between))):
        raise InputError(f"{unit}: this tuning needs at least {least:,} in all, not {budget:,}.")
    ends = {name: _ends(between[name], name, type(it)) for name, it in defaults.items()}
    options[unit] = MAX_GAMES
    return TuningTerms(options, ends, defaults, budget // cost), Spec(
        options | {"bots": spec.entrants}
    )


def _read_bot(bot: Any, between: Any) -> tuple[Entrant, dict[str, Any]]:
    swept = SweptBot.read(bot, Path())
    if not swept and not (between and isinstance(between, dict)):
        raise InputError("tune takes a bot with name=? for each parameter, as 'mine.py(bluffs=?)'.")
    base, names = (swept.base, swept.parameters) if swept else (Entrant.of(bot), list(between))
    if len(names) > MOST_PARAMETERS:
        raise InputError(f"tune takes up to {MOST_PARAMETERS} parameters, not {len(names)}.")
    if not isinstance(between, dict):
        listed = [between] if isinstance(between, str) else list(between or ())
        between = dict(zip(names, listed, strict=True)) if len(listed) == len(names) else {}
    if sorted(between) != sorted(names):
        raise InputError(f"between: give low:high for each of {', '.join(names)}, in that order.")
    return base, between


def _look(names: list[str], bot: Bot, *field: Bot) -> tuple[Setting, int]:
    """The defaults, and the `usual_hands` of these bots."""
    defaults, kind = {}, type(bot)
    for name in names:
        value = getattr(bot, name, None)
        if isinstance(value, bool) or not isinstance(value, int | float | np.number):
            raise InputError(
                f"{kind.__name__} has no parameter '{name}' with a number for its default."
                + suggestion(name, parameters(kind).keys() - {name})
            )
        is_real = declared_type(kind, name) == "float" or isinstance(value, float | np.floating)
        defaults[name] = float(value) if is_real else int(value)
    return defaults, usual_hands(bot, *field)


def _ends(given: Any, name: str, kind: type) -> list[Any]:
    both = given.split(":") if isinstance(given, str) else given
    if isinstance(both, list | tuple) and len(both) == 2:
        low, high = (parse_number(it, f"between, for {name},") for it in both)
        if kind(low) == low < high == kind(high):
            return [kind(low), kind(high)]
    example = "whole numbers, as 1:10" if kind is int else "as 0.5:3"
    raise InputError(f"between: {name} takes low:high with low first, {example}, not {given!r}.")
