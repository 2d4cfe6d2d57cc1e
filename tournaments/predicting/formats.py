"""A run's predictions, for each format that has any. Its standings set them beside the results.

Formats are told apart by name, so that a run need not import those that it does not play.
"""

import collections
import functools
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.bot.base import Bot
from harness.bot.pushfold import PushFoldBot
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats import Format, Predictions
from tournaments.contests.games.contest import Contest
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.games.mtt.tournaments import Tournaments
from tournaments.predicting.brackets import is_exact, title_chances
from tournaments.predicting.predictions import RUN_PATIENCE, Setup
from tournaments.predicting.refusals import Attempts, NoPrediction, is_predictable, predictable
from tournaments.predicting.shortstack import payoffs, read_chances
from tournaments.predicting.tables import MOST_BOTS, PredictedPlaces, predict_places, predict_rates

if TYPE_CHECKING:
    from tournaments.contests.formats.bracket import Bracket
    from tournaments.contests.formats.cash import Cash
    from tournaments.contests.formats.field import Field
    from tournaments.contests.formats.league import League
    from tournaments.contests.formats.match import Match
    from tournaments.contests.formats.mtt import Mtt
    from tournaments.contests.formats.parts.contenders import Contenders
    from tournaments.contests.formats.shortstack import Shortstack

_OUT_OF_REACH = {
    "cash": "Cash is predicted at two or three seats.",
    "mtt": "A tournament is predicted only with two or three entries at one table.",
}


def may_predict(format: Any) -> bool:
    """Whether `predict` is worth a process. This must be quick."""
    able = np.array([is_predictable(entrant.bot) for entrant in format.entrants])
    match format.name:
        case "match" | "bracket":
            return all(able)
        case "cash" | "mtt":
            small = len(format.bot_of) <= min(MOST_BOTS, format.table_size)
            return (small and all(able)) or (format.name == "mtt" and _all_alike(format))
        case "field":
            return bool(able[0]) and any(able[1:])
        case "league":  # chosen pairings are a part of a ladder, which shows no predictions
            return not format.chosen and any(able[format.pairings].all(axis=1))
        case "compare" | "sweep":
            groups = format.bot_of[format.groups]
            return groups.shape[1] == 2 and any(able[groups].all(axis=1))
    return bool(format.name == "shortstack")


def why_unpredicted(format: Any) -> str:
    """Where `may_predict` is false. Only push/fold bots are owed a reason."""
    bots = [entrant.bot for entrant in format.entrants]
    on_a_ladder = format.name == "league" and format.chosen
    if on_a_ladder or not all(isinstance(bot, PushFoldBot) for bot in bots):
        return ""
    try:
        for bot in bots:
            predictable(bot)
    except NoPrediction as why:
        return str(why)
    return _OUT_OF_REACH.get(format.name, "Only heads-up games are predicted in this format.")


def predict(format: Format) -> Predictions:
    """Where `may_predict`. The key `why_not` has the reason for the first that is missing."""
    attempts = Attempts()
    return _PREDICTORS[format.name](format, attempts) | attempts.why_not


def despite_faults(format: Any, predictions: Predictions, faulty: set[int]) -> Predictions:
    """What is left once these entrants have faults: only a league's other pairings."""
    if format.name != "league":
        return {}
    known = zip(format.pairings, predictions["pairings"], strict=True)
    kept = [exact if faulty.isdisjoint(pair) else None for pair, exact in known]
    return {"pairings": kept} if any(it is not None for it in kept) else {}


def _match(match: "Match", attempts: Attempts) -> Predictions:
    wins = _scores(match.contest, match.entrants, attempts)(*match.bot_of)
    return {} if wins is None else {"wins": [wins, 1 - wins]}


def _cash(cash: "Cash", attempts: Attempts) -> Predictions:
    solve = functools.partial(predict_rates, stack=cash.stack, stakes=cash.stakes)
    rates = attempts.answer(solve, *(cash.entrants[bot] for bot in cash.bot_of))
    return {} if rates is None else rates._asdict()


def _mtt(mtt: "Mtt", attempts: Attempts) -> Predictions:
    """`wins` has each bot's chance that one of its entries wins. The rest is by entry."""
    if _all_alike(mtt):
        return {"wins": [entrant.entries / mtt.size for entrant in mtt.entrants]}
    solve = functools.partial(_places, mtt.contest)
    if (found := attempts.answer(solve, *(mtt.entrants[bot] for bot in mtt.bot_of))) is None:
        return {}
    wins = np.bincount(mtt.bot_of, [places[0] for places in found.places])
    return {"wins": wins.tolist()} | found._asdict()


def _field(field: "Field", attempts: Attempts) -> Predictions:
    first, *others = field.entrants
    solve = functools.partial(_places, field.contest)
    found = [attempts.answer(solve, first, it) if is_predictable(it.bot) else None for it in others]
    return {"heads_up": [it and it.places[0][0] for it in found]}


def _league(league: "League", attempts: Attempts) -> Predictions:
    score, kinds = _scores(league.contest, league.entrants, attempts), _kinds(league.entrants)
    return {"pairings": [score(kinds[first], kinds[second]) for first, second in league.pairings]}


def _contenders(format: "Contenders", attempts: Attempts) -> Predictions:
    score = _scores(format.contest, format.entrants, attempts)
    totals = np.zeros(len(format.entrants))
    for first, second in format.bot_of[format.groups].tolist():
        exact = np.nan if (found := score(first, second)) is None else found
        totals[first] += exact
        totals[second] += 2 * format.contest.even - exact
    return {"bots": [None if np.isnan(it) else it for it in (totals / format.seats_of).tolist()]}


def _bracket(bracket: "Bracket", attempts: Attempts) -> Predictions:
    """One bot under several names is one kind, and an even match for itself."""
    score, kinds = _scores(bracket.contest, bracket.entrants, attempts), _kinds(bracket.entrants)
    counts = collections.Counter(kinds[bot] for bot in bracket.bot_of)
    beats = np.full((len(counts), len(counts)), 0.5)
    for (one, first), (other, second) in itertools.combinations(enumerate(counts), 2):
        if (wins := score(first, second)) is None:
            return {}
        beats[one, other], beats[other, one] = wins, 1 - wins
    sizes = list(counts.values())
    chances = dict(zip(counts, title_chances(beats, sizes).tolist(), strict=True))
    return {"titles": [chances[kind] for kind in kinds], "exact": is_exact(sizes)}


def _shortstack(game: "Shortstack", _: Attempts) -> Predictions:
    cutoff, button, _blinds = game.entrants
    try:
        chances = read_chances(game.table, cutoff.bot, button.bot)
    except NoPrediction as why:
        return {"why_not": str(why)}
    return {"payoffs": payoffs(game.table, chances), "chances": chances.tolist()}


_PREDICTORS: dict[str, Callable[[Any, Attempts], Predictions]] = {
    "match": _match,
    "cash": _cash,
    "mtt": _mtt,
    "field": _field,
    "league": _league,
    "compare": _contenders,
    "sweep": _contenders,
    "bracket": _bracket,
    "shortstack": _shortstack,
}


def _scores(
    contest: Contest, entrants: list[Entrant], attempts: Attempts
) -> Callable[[int, int], float | None]:
    """From two entrants' numbers to the first's exact score heads-up, where there is one."""

    def solve(*bots: Bot) -> float:
        if isinstance(contest, Freezeouts):
            return _places(contest, *bots).places[0][0]
        if isinstance(contest, Tournaments):
            return _places(contest, *bots).returns[0]
        return predict_rates(*bots, stack=contest.stack, stakes=contest.stakes).bb_per_100[0]

    @functools.cache
    def score(first: int, second: int) -> float | None:
        pair = entrants[first], entrants[second]
        return attempts.answer(solve, *pair) if all(is_predictable(it.bot) for it in pair) else None

    return score


def _places(game: Freezeouts | Tournaments, *bots: Bot) -> PredictedPlaces:
    setup = Setup(game.stacks[: len(bots)], game.structure, game.max_hands, tuple(game.payouts))
    return predict_places(*bots, setup=setup, patience=RUN_PATIENCE)


def _all_alike(mtt: "Mtt") -> bool:
    level = len(set(mtt.contest.stacks)) == 1
    return level and len(mtt.entrants) > 1 and not any(_kinds(mtt.entrants))


def _kinds(entrants: list[Entrant]) -> list[int]:
    """For each entrant, the first that has its class and arguments."""
    firsts: dict[tuple[object, str], int] = {}
    return [
        firsts.setdefault((it.handed_over and type(it.bot), str(it.bot_name)), place)
        for place, it in enumerate(entrants)
    ]
