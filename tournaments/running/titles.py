"""A run's game in a line.

Formats are told apart by name, so that a run need not import those that it does not play.
"""

from typing import Any

from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.games.mtt.tournaments import Tournaments
from tournaments.contests.options.reading import stacks_text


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
