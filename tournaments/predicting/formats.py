"""A run's predictions, for each format that has any. Its standings set them beside the results.

Formats are told apart by name, so that a run need not import those that it does not play.
"""

import collections
import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from harness.bot.base import Bot
from harness.bot.pushfold import PushFoldBot
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats import Predictions
from tournaments.contests.results.standings import BB_PER_100, ROI
from tournaments.predicting.brackets import is_exact, title_chances
from tournaments.predicting.predictions import RUN_PATIENCE, Setup
from tournaments.predicting.refusals import NoPrediction, is_predictable, predictable
from tournaments.predicting.shortstack import payoffs, read_chances
from tournaments.predicting.tables import MOST_BOTS, predict_places, predict_rates

Score = Callable[[int, int], float | None]  # from two entrants' numbers, where it is exact

_MOST_TABLES = 20
_OUT_OF_REACH = {
    "cash": "Cash is predicted at two or three seats.",
    "mtt": "A tournament is predicted only with two or three entries at one table.",
}


def may_predict(format: Any) -> bool:
    """Whether `predict` is worth a process. This must be quick."""
    able = np.array([is_predictable(entrant.bot) for entrant in format.entrants])
    match format.name:
        case _ if _carries(format):
            return False
        case "league" if format.contest.rivals:
            small = format.table_size <= MOST_BOTS and format.every_table(_MOST_TABLES)
            return bool(small) and all(able)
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
            return (
                groups.shape[1] == 2 and not format.contest.rivals and any(able[groups].all(axis=1))
            )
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
    if _carries(format):
        return "Cash is predicted only where the stacks are reset."
    if format.name in ("league", "compare", "sweep") and format.contest.rivals:
        return f"It needs a league with up to {_MOST_TABLES} possible tables, of two or three."
    return _OUT_OF_REACH.get(format.name, "Only heads-up games are predicted in this format.")


def _carries(format: Any) -> bool:
    return hasattr(format, "contest") and format.contest.carries


def despite_faults(format: Any, predictions: Predictions, faulty: set[int]) -> Predictions:
    """What is left once these entrants have faults: only a league's other pairings."""
    if "pairings" not in predictions:
        return {}
    known = zip(format.pairings, predictions["pairings"], strict=True)
    kept = [exact if faulty.isdisjoint(pair) else None for pair, exact in known]
    return {"pairings": kept} if any(it is not None for it in kept) else {}


def predict(format: Any) -> Predictions:
    """Where `may_predict`. The key `why_not` has the reason for the first that is missing."""
    why_not: dict[str, str] = {}

    @functools.cache
    def solved(*bots: int) -> Any:
        """The format's contest among the entrants with these numbers, or None."""
        entrants = [format.entrants[bot] for bot in bots]
        if not all(is_predictable(it.bot) for it in entrants):
            return None
        try:
            return _solve(format.contest, [it.bot for it in entrants])
        except NoPrediction as why:
            first, *others = (it.name for it in entrants)
            note = f"There is no prediction for {first} against {' and '.join(others)}. {why}"
            why_not.setdefault("why_not", note)
            return None

    return _from_solutions(format, solved) | why_not


def _from_solutions(format: Any, solved: Callable[..., Any]) -> Predictions:
    def score(first: int, second: int) -> Any:
        """The first's, heads-up, in the contest's metric."""
        if (found := solved(first, second)) is None:
            return None
        if format.contest.metric == BB_PER_100:
            return found.bb_per_100[0]
        return found.returns[0] if format.contest.metric == ROI else found.places[0][0]

    match format.name:
        case "match" if (wins := score(*format.bot_of)) is not None:
            return {"wins": [wins, 1 - wins]}
        case "cash" if rates := solved(*format.bot_of):
            return dict(rates._asdict())
        # `wins` has each bot's chance that one of its entries wins. The rest is by entry.
        case "mtt" if _all_alike(format):
            return {"wins": [entrant.entries / format.size for entrant in format.entrants]}
        case "mtt" if found := solved(*format.bot_of):
            wins = np.bincount(format.bot_of, [places[0] for places in found.places])
            return {"wins": wins.tolist(), **found._asdict()}
        case "field":
            games = [solved(0, bot) for bot in range(1, len(format.entrants))]
            return {"heads_up": [it and it.places[0][0] for it in games]}
        case "league" if format.contest.rivals:
            return _drawn(format.every_table(_MOST_TABLES), solved)
        case "league":
            kinds = _kinds(format.entrants)
            return {"pairings": [score(kinds[one], kinds[other]) for one, other in format.pairings]}
        case "compare" | "sweep":
            return _contenders(format, score)
        case "bracket":
            return _bracket(format, score)
        case "shortstack":
            return _shortstack(format)
    return {}


def _drawn(tables: list[tuple[int, ...]], solved: Callable[..., Any]) -> Predictions:
    """Each bot's mean over its seats at all the tables, which are equally likely."""
    if None in (found := [solved(*table) for table in tables]):
        return {}
    seats, rates = np.ravel(tables), np.ravel([it.bb_per_100 for it in found])
    means = np.bincount(seats, rates) / np.bincount(seats)
    return {"bots": means.tolist(), "error": max(it.error for it in found)}


def _contenders(format: Any, score: Score) -> Predictions:
    totals = np.zeros(len(format.entrants))
    for first, second in format.bot_of[format.groups].tolist():
        exact = np.nan if (found := score(first, second)) is None else found
        totals[first] += exact
        totals[second] += 2 * format.contest.even - exact
    return {"bots": [None if np.isnan(it) else it for it in (totals / format.seats_of).tolist()]}


def _bracket(bracket: Any, score: Score) -> Predictions:
    """One bot under several names is one kind, and an even match for itself."""
    kinds = _kinds(bracket.entrants)
    counts = collections.Counter(kinds[bot] for bot in bracket.bot_of)
    beats = np.full((len(counts), len(counts)), 0.5)
    for (one, first), (other, second) in itertools.combinations(enumerate(counts), 2):
        if (wins := score(first, second)) is None:
            return {}
        beats[one, other], beats[other, one] = wins, 1 - wins
    sizes = list(counts.values())
    chances = dict(zip(counts, title_chances(beats, sizes).tolist(), strict=True))
    return {"titles": [chances[kind] for kind in kinds], "exact": is_exact(sizes)}


def _shortstack(game: Any) -> Predictions:
    cutoff, button, _blinds = game.entrants
    try:
        chances = read_chances(game.table, cutoff.bot, button.bot)
    except NoPrediction as why:
        return {"why_not": str(why)}
    return {"payoffs": payoffs(game.table, chances), "chances": chances.tolist()}


def _solve(game: Any, bots: list[Bot]) -> Any:
    if game.metric == BB_PER_100:
        return predict_rates(*bots, stack=game.stack, stakes=game.stakes)
    setup = Setup(game.stacks[: len(bots)], game.structure, game.max_hands, tuple(game.payouts))
    return predict_places(*bots, setup=setup, patience=RUN_PATIENCE)


def _all_alike(mtt: Any) -> bool:
    level = len(set(mtt.contest.stacks)) == 1
    return level and len(mtt.entrants) > 1 and not any(_kinds(mtt.entrants))


def _kinds(entrants: list[Entrant]) -> list[int]:
    """For each entrant, the first that has its class and arguments."""
    firsts: dict[tuple[object, str], int] = {}
    return [
        firsts.setdefault((it.handed_over and type(it.bot), str(it.bot_name)), place)
        for place, it in enumerate(entrants)
    ]
