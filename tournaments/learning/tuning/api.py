"""`tune`: what it is asked to do, its folder, and the measuring of its winner."""

import contextlib
import functools
import json
import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from threadpoolctl import threadpool_limits

from evaluator.errors import InputError, suggestion
from evaluator.inputs import parse_number
from evaluator.machine import MAX_WORKERS, all_cores, write_whole
from harness.bot.base import Bot, declared_type, parameters
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.supervising import ask_apart
from tournaments.contests.formats.parts.contenders import MENDED, filling_a_table
from tournaments.contests.formats.parts.grid import SweptBot
from tournaments.contests.formats.sweep import Lead, Winner
from tournaments.contests.options.declared import GAME_HANDS, TUNING_FILE, WORKERS
from tournaments.contests.options.reading import MAX_GAMES, Options
from tournaments.contests.results.parts import Estimate, plain
from tournaments.learning.learner.practice import usual_hands
from tournaments.learning.tuning.search import Generation, ParameterSearch, population_of
from tournaments.learning.tuning.trials import Setting, Trial, TrialPool
from tournaments.running.errors import RunError
from tournaments.running.folder import check_unused, holding, new_folder
from tournaments.running.runs import refuse_keys_in
from tournaments.running.spec import Spec
from tournaments.stats import Sample

# Is told the games done, all that there will be, and the search so far.
TuningWatch = Callable[[int, int, ParameterSearch], object]

MOST_PARAMETERS = 40
_WANTED_GAMES = 3000  # cash games are shortened to make so many
_FEWEST_GAMES = 12  # for each place in the population
_NOT_OFFERED = "isolate", "sandbox", "cluster", "record", "strict", "styles", "alpha", "beta"

_FRESH = 0.1  # of the budget, for measuring the gain. As much again is for the effects
_SAVE_SECONDS = 1.0


class TuningTerms(NamedTuple):
    options: dict[str, Any]  # of a comparison of the bot's defaults with themselves, with no end
    ends: dict[str, list[Any]]  # ints, for a parameter that takes whole numbers
    defaults: Setting
    games: int  # the budget. In each, one setting meets the field


class Effect(NamedTuple):
    """What the winner loses when this parameter alone goes back to its default."""

    parameter: str
    default: float
    value: float
    low: float
    high: float
    mattered: bool


@dataclass(frozen=True)
class Tuning:
    """All its figures are in the `metric`, from deals that had no part in the search."""

    run: Path
    seed: int
    metric: str
    winner: Winner
    gain: Lead  # over the defaults
    effects: list[Effect]  # the largest first
    generations: int
    hands: int
    seconds: float  # of this call, by the clock
    play_seconds: float  # of the processors' time, that its games took

    def to_json(self) -> dict[str, Any]:
        return {key: plain(it) for key, it in vars(self).items()} | {"run": str(self.run)}


def tune(
    bot: Any = None,
    *,
    between: Any = None,
    out: str | Path | None = None,
    workers: int | str | None = None,
    watch: TuningWatch | None = None,
    **given: Any,
) -> Tuning:
    """Search for the best values of a bot's parameters, in any game that `sweep` plays.

    Either the bot's name has `name=?` for each parameter, with a list of (low, high) in `between`,
    or `between` is a dict by name. `hands` or `games` is the whole budget. If `out` holds a tuning
    that was stopped, it goes on; the other arguments may then be left out.
    """
    started, folder = time.monotonic(), None if out is None else Path(out)
    given = {key: it for key, it in given.items() if it not in (None, [], ())}
    cores = WORKERS.but(default=all_cores())
    workers = Options({"workers": workers}).count(cores, high=MAX_WORKERS)
    if not (saved := _saved_in(folder)):
        check_unused(folder)
    if saved and bot is None:
        for name in given:
            raise InputError(f"A tuning goes on as it began, so leave out {name}.")
        terms, spec = TuningTerms(**saved["terms"]), Spec(saved["terms"]["options"])
    else:
        seed = {"seed": saved["terms"]["options"]["seed"]} if saved else {}
        terms, spec = read_terms(bot, between, seed | given)
    if saved and saved["terms"] != json.loads(json.dumps(terms._asdict())):
        raise InputError(f"out: {folder} holds a tuning with other options. Name another folder.")
    with contextlib.ExitStack() as held:
        held.enter_context(threadpool_limits(1))
        pool = held.enter_context(contextlib.closing(TrialPool(spec, workers)))
        held.enter_context(holding(folder := new_folder(folder, "tune")))
        if saved:
            pool.sources.match(saved["sources"], spec.entrants, folder)
        try:
            search = _search(terms, pool, folder, saved, watch)
            found = _measure(terms, pool, search)
        except (KeyboardInterrupt, RunError) as stop:
            stop.add_note(f"To go on: railbird resume {shlex.quote(str(folder))}")
            raise
    about = len(search.generations), pool.hands, time.monotonic() - started, pool.play_seconds
    return Tuning(folder, spec.seed, *found, *about)


def _saved_in(folder: Path | None) -> Any:
    if not (folder and (folder / TUNING_FILE).is_file()):
        return None
    try:
        saved = json.loads((folder / TUNING_FILE).read_bytes())
        TuningTerms(**saved["terms"])
        return saved | {"generations": [Generation(*it) for it in saved["generations"]]}
    except (OSError, ValueError, TypeError, KeyError):
        raise InputError(f"{folder / TUNING_FILE} is damaged. Name another folder.") from None


def _search(
    terms: TuningTerms, pool: TrialPool, folder: Path, saved: Any, watch: TuningWatch | None
) -> ParameterSearch:
    def save() -> float:
        state = {"terms": terms._asdict(), "sources": pool.sources.to_json(pool.spec.entrants)}
        text = json.dumps(state | {"hands": pool.hands, "generations": search.generations})
        write_whole(folder / TUNING_FILE, lambda file: file.write(text.encode()))
        return time.monotonic() + _SAVE_SECONDS

    size = population_of(len(terms.ends))
    games = int(terms.games * (1 - 2 * _FRESH)) // size
    search = ParameterSearch(terms.ends, terms.defaults, games, pool.spec.seed)
    for generation in saved["generations"] if saved else ():
        search.tell(generation)
    pool.hands = saved["hands"] if saved else 0
    due = save()
    while search.next_games:
        trials = pool.play(search.candidates, search.next_games)
        search.tell(Generation.of(search.points, np.array([it.scores for it in trials])))
        if time.monotonic() > due or not search.next_games:
            due = save()
        if watch:
            watch(search.played * size, terms.games, search)
    return search


def _measure(
    terms: TuningTerms, pool: TrialPool, search: ParameterSearch
) -> tuple[str, Winner, Lead, list[Effect]]:
    format, best = cast(Any, pool.spec.format), search.winner
    fresh = range(search.played, search.played + int(_FRESH * terms.games) // 2)
    own, usual = pool.play([best, terms.defaults], fresh)

    def lead_over(other: Trial) -> Estimate:
        weights = other.outcomes["weight"] * format.seats_of[0]
        lead = Sample.of(own.scores[: len(weights)] - other.scores, weights)
        return Estimate.of(lead, format.bounds, format.needs_sequence(lead, False))

    undone = [best | {name: default} for name, default in terms.defaults.items()]
    leads = map(lead_over, pool.play(undone, fresh[: max(2 * len(fresh) // (len(undone) + 1), 1)]))
    effects = [
        Effect(*it, *lead, lead.low > 0)
        for it, lead in zip(terms.defaults.items(), leads, strict=True)
    ]
    gain = Lead("defaults", *lead_over(usual))
    names = ["the winner", "the defaults", *(it.name for it in pool.spec.entrants[2:])]
    failures = [it for it in {*own.faults, *usual.faults} if it.kind not in MENDED]
    faults = sorted(f"{names[it.bot]} had faults: {it.kind}: {it.message}" for it in failures)
    row = format.standing(0, format.tally_bots(own.outcomes, 1), {}, False)
    base = pool.spec.entrants[0].bot_name
    name = str(replace(base, keywords=base.keywords | best))
    who = name.removeprefix(f"{Path.cwd()}/"), name, best, len(fresh)
    claims = [gain], gain.low > 0 and not faults, "; ".join(faults) or None
    winner = Winner(*who, row.value, row.low, row.high, None, row.parts[0], *claims)
    return row.metric, winner, gain, sorted(effects, key=lambda it: -it.value)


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
    terms = TuningTerms(options, ends, defaults, budget // cost)
    return terms, Spec(options | {"bots": spec.entrants})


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
