"""A grid of a bot's parameters on common cards, with the winner confirmed on fresh deals.

The best of many noisy results is partly the luckiest. So every third game is held back: it has no
part in the standings, which choose the winner, and measures that winner without the bias.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np

from evaluator.errors import InputError
from tournaments.contests.entrants.entrant import Entrant, read_entrants
from tournaments.contests.formats import Outcomes, Predictions
from tournaments.contests.formats.parts.contenders import Contenders, filling_a_table, read_field
from tournaments.contests.formats.parts.grid import SweptBot, read_values
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Estimate, Firsts, Raw, Role, WinLoss
from tournaments.contests.results.standings import Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally, mirrored, samples, summed

HELD_BACK = 3  # one game in this many


class Lead(NamedTuple):
    over: str
    value: float
    low: float
    high: float


class Winner(NamedTuple):
    """As measured on the games that were held back."""

    bot: str
    name: str
    parameters: dict[str, Any]
    games: int
    value: float
    low: float
    high: float
    predicted: float | None
    beside: WinLoss | Raw | Firsts
    leads: list[Lead]
    confirmed: bool
    withheld: str | None = None  # why it is not confirmed, whatever its leads


class Grid(NamedTuple):
    values: dict[str, list[Any]]
    candidates: dict[str, dict[str, Any]]
    winner: Winner


class Sweep(Contenders):
    fewest_games = 2 * HELD_BACK

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        """A stored spec lists the candidates and then the field, with `values` by name."""
        bots = options.read(declared.BOTS, lambda given: given)
        first = bots[0] if isinstance(bots, list | tuple) and bots else None
        values = options.read(declared.VALUES, lambda given: given)
        field = read_field(options)
        if swept := SweptBot.read(first, options.folder):
            if len(bots) > 1:
                raise InputError("bots: sweep takes one bot. Its opponents go under against.")
            lists = read_values(values, swept.parameters)
            values = options.resolved["values"] = dict(zip(swept.parameters, lists, strict=True))
            field = field or [filling_a_table(Entrant.of(swept.base), options)]
            return read_entrants([*map(swept.candidate, _settings(values)), *field])
        entrants = super().read_bots(options) if isinstance(first, dict | Entrant) else []
        if field or not _lists_its_candidates(entrants, values):
            raise InputError(
                "bots: sweep takes a bot's name with name=? for each parameter to vary, as in "
                "'mine.py(threshold=?)'."
            )
        return entrants

    def read(self, options: Options) -> None:
        self.values: dict[str, list[Any]] = options.resolved["values"]
        self.settings = _settings(self.values)
        self.read_contest(options, len(self.settings), declared.SWEEP_HANDS, declared.SWEEP_GAMES)
        self._pairs = np.triu_indices(self.contenders, 1)
        self._field_last = options.resolved["play_version"] > 2  # stored standings keep their order

    def check_length(self) -> None:
        if self.games < self.fewest_games:
            fix = "more hands, or fewer game_hands" if self.cash else "more"
            raise InputError(
                f"{self.length_option}: a sweep needs {self.fewest_games} games, as it holds some "
                f"back, and this one has {self.games}. Give {fix}."
            )

    def tally(self, outcomes: Outcomes) -> Tally:
        held_back = outcomes["game"] % HELD_BACK == HELD_BACK - 1
        fresh, (one, other) = outcomes[held_back], self._pairs
        leads = fresh["scores"][:, one] - fresh["scores"][:, other]
        weights = fresh["weight"][:, None] * self.seats_of[0]
        return (
            self.tally_bots(outcomes[~held_back], len(self.entrants))
            | self.tally_bots(fresh, self.contenders, "fresh ")
            | summed("lead", len(one), np.arange(len(one)), leads, weights)
        )

    def merit(self, standing: Standing) -> tuple[float, ...]:
        return not (self._field_last and standing.part(Role).role == "field"), standing.value

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        names = self.names[: self.contenders]
        means = [totals.get(f"scores {bot}", Sample()).mean for bot in range(len(names))]
        winner, *others = sorted(range(len(names)), key=lambda bot: -means[bot])
        fresh = self.standing(winner, totals, predictions, watched, "fresh ")
        held_back: Sample = totals.get(f"fresh scores {winner}", Sample())
        watched = self.needs_sequence(held_back, watched)
        bounds = -self.greatest_lead, self.greatest_lead
        leads = [
            Lead(names[other], *Estimate.of(it, bounds, watched))
            for other, it in zip(others, self._leads(totals, winner, others), strict=True)
        ]
        # To beat them all it must beat each, so this claim errs no more often than one lead does.
        confirmed = all(lead.low > 0 for lead in leads)
        who = names[winner], str(self.entrants[winner].bot_name), self.settings[winner]
        games, figures = held_back.count, (fresh.value, fresh.low, fresh.high)
        best = Winner(*who, games, *figures, fresh.predicted, fresh.parts[0], leads, confirmed)
        return [Grid(self.values, dict(zip(names, self.settings, strict=True)), best)]

    def withhold_claims(self, parts: list[Any], standings: list[Standing], hands: int) -> list[Any]:
        (grid,), unfit = parts, self.unfit(standings, hands).items()
        involved = {self.names.index(grid.winner.bot), *range(self.contenders, len(self.names))}
        if not (why := " and ".join(it for bot, it in unfit if bot in involved)):
            return parts
        return [grid._replace(winner=grid.winner._replace(confirmed=False, withheld=why))]

    def _leads(self, totals: Tally, winner: int, others: list[int]) -> list[Sample]:
        place = {pair: at for at, pair in enumerate(zip(*map(list, self._pairs), strict=True))}
        places = [place[min(winner, other), max(winner, other)] for other in others]
        found = zip(others, samples(totals, "lead", places), strict=True)
        return [lead if winner < other else mirrored(lead, 0) for other, lead in found]


def _settings(values: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(values, point, strict=True)) for point in itertools.product(*values.values())]


def _lists_its_candidates(entrants: list[Entrant], values: Any) -> bool:
    if not (values and isinstance(values, dict)):
        return False
    if read_values(values, list(values)) != list(values.values()):
        return False
    settings = _settings(values)
    return len(entrants) > len(settings) and all(
        entrant.bot_name.keywords | setting == entrant.bot_name.keywords
        for entrant, setting in zip(entrants, settings, strict=False)
    )
