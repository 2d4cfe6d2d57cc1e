"""A run in words: its title, and the sentences that stand under its standings.

Formats are told apart by name, so that a run need not import those that it does not play.
"""

import math
from collections.abc import Iterator
from typing import Any

from tournaments.contests.formats import Predictions
from tournaments.contests.games.cash import CashGame
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.games.mtt.tournaments import Tournaments
from tournaments.contests.luck.scoring import AIVAT
from tournaments.contests.options.payouts import payouts_text
from tournaments.contests.options.reading import stacks_text
from tournaments.predicting.brackets import SAMPLED_DRAWS
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

_FEW_GAMES, _ENOUGH_GAMES = 5, 20
_AIVAT_PAYS = 1000  # hands a second, below which it saves more time than it takes


def title_of(format: Any) -> str:
    cash = f"{format.stack:,} chips each hand, {format.stakes}"
    match format.name:
        case "match":
            return f"Heads-up freezeouts, {_terms(format.contest)}"
        case "cash":
            name = "Duplicate cash" if format.contest.rotations > 1 else "Cash"
            cash = _cash_terms(format.contest) if format.contest.carries else cash
            return f"{name}, {format.table_size} seats, {cash}"
        case "mtt":
            words = describe(format.contest)
            return words[0].upper() + words[1:]
        case "field":
            return f"{format.entrants[0].name} heads-up, {_terms(format.contest)}"
        case "league":
            kind = "Gauntlet" if format.gauntlet else "Pairings" if format.chosen else "Round robin"
            kind = "League" if format.contest.rivals and not format.gauntlet else kind
            return f"{kind} of {describe(format.contest)}"
        case "compare":
            return f"Comparison in {describe(format.contest)}"
        case "sweep":
            of = f" of ({', '.join(format.values)})" if len(format.values) > 1 else ""
            return f"Sweep{of} in {describe(format.contest)}"
        case "bracket":
            byes = format.slots.tolist().count(1)
            with_byes = f" ({byes:,} bye{'s' * (byes > 1)})" if byes else ""
            return f"Knockouts of {len(format.bot_of):,}{with_byes}, {_terms(format.contest)}"
        case "shortstack":
            game = format.table.game
            sizes = f"{game.stack:g} bb deep, raise to {game.raise_to:g} bb"
            return f"The shortstack game, {sizes}, {format.stakes}"
        case "exploit":
            (bets, street), *others = format.settings
            how = f"{len(format.settings)} settings" if others else f"{bets} from {street}"
            return f"Local best response ({how}), cash, {cash}"
    return str(format.name.title())


def describe(contest: Any) -> str:
    """A contest, for the middle of a sentence."""
    if isinstance(contest, Tournaments):
        if contest.tables == 1:
            return f"sit-and-gos of {contest.size}, {_terms(contest)}"
        return f"tournaments of {contest.size:,}, {contest.seats} seats, {_terms(contest)}"
    duplicate = "duplicate " * (contest.rotations > 1)
    if isinstance(contest, Freezeouts):
        return f"{duplicate}freezeouts, {_terms(contest)}"
    drawn = f" at drawn tables of {contest.table_size}" * bool(contest.rivals)
    return f"{duplicate}cash{drawn}, {_cash_terms(contest)}"


def _cash_terms(game: Any) -> str:
    carried = f" carried for {game.game_hands:,} hands" * game.carries
    return f"{game.stack:,} chips{carried}, {game.stakes}"


def _terms(contest: Freezeouts | Tournaments) -> str:
    each = " each" * isinstance(contest, Freezeouts)
    return f"{stacks_text(contest.stacks, each)}, {contest.structure}"


def notes_on(format: Any, totals: Tally, predictions: Predictions) -> Iterator[str]:
    why_not = [predictions["why_not"]] if "why_not" in predictions else []
    match format.name:
        case "match":
            if draws := int(totals.get("draws", 0)):
                yield f"Draws, at the cap of {format.contest.max_hands:,} hands: {draws:,}."
            yield from why_not
        case "cash":
            yield from (*_saving(format, totals), *why_not, *seating(format.contest))
            yield from carrying(format.contest)
            if format.counts_deals(totals):
                yield "With so few games, the intervals are from the hands as they were played."
            yield from _error(predictions)
        case "mtt" | "field":
            if format.name == "mtt" and format.has_own_payouts:
                yield f"Payouts: {payouts_text(format.contest.payouts)}."
            if capped := int(totals.get("capped", 0)):
                cap = format.contest.max_hands
                yield f"Decided by chips, at the cap of {cap:,} hands a table: {capped:,}."
            if error := predictions.get("error"):
                yield f"The predictions are good to ±{100 * error:.2g} points."
            yield from why_not
        case "league" | "compare" | "sweep":
            yield from (*why_not, *_error(predictions))
            if format.cash:
                yield from _few_games(format.contest) or seating(format.contest)
                yield from carrying(format.contest)
            if format.name == "compare":
                yield from _no_difference(format, totals)
        case "bracket":
            yield from why_not
            if capped := int(totals.get("capped", 0)):
                cap = format.contest.max_hands
                yield f"Decided by chips or a coin at the cap of {cap:,} hands: {capped:,}."
            if not predictions.get("exact", True):
                yield f"The predictions average over a sample of {SAMPLED_DRAWS:,} draws."
        case "shortstack":
            if why := format.why_void(totals, predictions):
                yield f"There is no prediction. {why}"
        case "exploit" if "scores" in totals:
            yield from _lower_bound(format.entrants[0].name, totals)


def advice_on(format: Any, hands_a_second: float) -> list[str]:
    """For a finished run that went at this pace."""
    could = format.name == "cash" and format.contest.may_use_aivat
    if could and format.contest.method != AIVAT and hands_a_second < _AIVAT_PAYS:
        return ["At this pace, --adjust aivat would make each hand worth several of these."]
    return []


def shortened(hands: int, purpose: str) -> str:
    return (
        f"Games are shortened to {hands:,} hand{'s' * (hands > 1)}, to {purpose}. "
        "Bots start afresh in each: see --game-hands."
    )


def carrying(game: Any) -> Iterator[str]:
    if game.carries:
        hands = f"{game.game_hands:,} hands"
        yield f"bb/100 is over all {hands} of a game, even those after going bust."


def _error(predictions: Predictions) -> Iterator[str]:
    if error := predictions.get("error"):
        yield f"The predictions are good to ±{error:.2g} bb/100."


def seating(game: Any) -> Iterator[str]:
    if game.game_hands == game.game_hands_for_seating:
        yield shortened(
            game.game_hands, f"draw the seats{' and styles' * game.has_stranger} more often"
        )


def _few_games(game: CashGame) -> list[str]:
    if game.rounds >= _FEW_GAMES or game.deals < _ENOUGH_GAMES or game.carries:
        return []
    return [
        f"The intervals count games, and each {'entry' if game.rivals else 'table'} has only "
        f"{game.rounds}. The same hands would tell more with --game-hands "
        f"{game.deals // _ENOUGH_GAMES}, though bots start afresh in each game."
    ]


def _saving(cash: Any, totals: Tally) -> Iterator[str]:
    used = ["duplicate"] * (cash.contest.rotations > 1) + ["luck taken out"] * cash.contest.adjusts
    saving = cash.saving(totals, range(len(cash.entrants)))
    if used and not math.isnan(saving):
        worth = f"worth {saving:,.{1 if saving < 100 else 0}f} times as many hands"
        gain = "every game scores the same" if math.isinf(saving) else worth
        yield f"{', '.join(used).capitalize()}: {gain}."


def _no_difference(compare: Any, totals: Tally) -> Iterator[str]:
    leads = [totals.get(f"{key} difference", Sample()) for key in compare.contest.measures]
    if all(lead.count and not (lead.total or lead.rr) for lead in leads):
        new, old, *_ = compare.entrants
        yield (
            f"Warning: {new.name} and {old.name} had the same result in every game. If they should "
            "differ, see that they do not both load one helper module or data file."
        )


def _lower_bound(name: str, totals: Tally) -> Iterator[str]:
    if totals["scores"].mean <= 0:
        yield f"A result at or below 0 shows nothing: another opponent may beat {name}."
    else:
        yield f"This is a lower bound: the best possible opponent takes more from {name}."
    faults = (counts for key, counts in totals.items() if key.startswith("faults "))
    if any(of_the_exploiter for _, of_the_exploiter in faults):
        yield f"The exploiter's faults are those of its copy of {name}."
