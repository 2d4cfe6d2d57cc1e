"""One bot against fields of others: does it win a tournament of N as often as a knockout of N?

The first bot plays each other bot's copies, heads-up and at each size. Games take these pairings
in turn, and each ends when the first bot is out.
"""

import math
import re
from typing import Any, NamedTuple

import numpy as np

from evaluator.errors import InputError
from evaluator.inputs import parse_count
from evaluator.jit.kernels import kernel
from harness import Bot
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats._format import Format, Outcomes, Predictions, Winnings
from tournaments.contests.games.mtt.conditions import Conditions
from tournaments.contests.games.mtt.rounds import dismiss, play_round, register, start
from tournaments.contests.games.mtt.state import MAX_ENTRANTS, Tournament
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Estimate
from tournaments.contests.results.standings import WIN_RATE, Standing
from tournaments.predicting.predictions import RUN_PATIENCE, freezeout_prediction
from tournaments.predicting.refusals import Attempts, is_predictable
from tournaments.stats import Sample, interval
from tournaments.stats.tally import Tally

TRIALS = 10_000  # of each pairing, by default
FEWEST_WINS = 5  # fewer give a bound, and no estimate
MAX_FIELDS = MAX_SIZES = 12
MORE, LESS, UNSETTLED = "more", "less", "unsettled"

OUTCOME = np.dtype(
    [
        ("field", np.uint8),  # the index of the bot that fills it
        ("entrants", np.uint16),
        ("place", np.uint16),  # the first bot's
        ("won", np.float32),  # its share of first place
        ("rounds", np.uint32),
        ("capped", bool),
    ]
)


@kernel
def _play(
    table: Table,
    tournament: Tournament,
    levels: Any,
    players: Any,
    copies: int,
    first: int,
    outcomes: Any,
) -> None:
    """Each outcome comes with its `field` and `entrants`."""
    for row in range(len(outcomes)):
        outcome = outcomes[row]
        tournament.entrants = outcome.entrants
        register(tournament, 0, players[0])
        for entry in range(1, tournament.entrants):
            register(tournament, entry, players[(outcome.field - 1) * copies + entry])
        start(table, tournament, levels, first + row, False)
        while not tournament.place[0]:
            play_round(table, tournament, levels)
        if tournament.left:
            dismiss(table, tournament)
        outcome.place, outcome.rounds = tournament.place[0], tournament.rounds
        outcome.capped = tournament.capped
        if outcome.place == 1:
            winners = 0
            for entry in range(tournament.entrants):
                winners += tournament.place[entry] == 1
            outcome.won = 1 / winners


def _sizes(given: Any) -> list[int]:
    parts = re.findall(r"[^\s,;/]+", given) if isinstance(given, str) else given
    parts = parts if isinstance(parts, list | tuple | range) else [parts]
    sizes = {parse_count(size, "sizes", low=3, high=MAX_ENTRANTS) for size in parts}
    if not 0 < len(sizes) <= MAX_SIZES:
        raise InputError(f"sizes must list 1 to {MAX_SIZES} numbers of entrants, as [8, 64, 512].")
    return sorted(sizes)


class Knockout(NamedTuple):
    beside: Estimate
    exact: bool


class Ratio(NamedTuple):
    value: float | None
    low: float | None
    high: float | None


class AtSize(NamedTuple):
    field: str
    entrants: int
    trials: int
    wins: float
    too_rare: bool
    tournament: Estimate
    knockout: Knockout
    ratio: Ratio
    verdict: str


class Sizes(NamedTuple):
    seats: int
    comparisons: list[AtSize]
    capped: int


class Field(Format):
    """The standings are the heads-up games, and the result's `Sizes` has the comparisons."""

    bot_fields = ("field",)

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        """Each field's bot gets the entries that the largest size needs."""
        entrants, copies = super().read_bots(options), options.read(declared.SIZES, _sizes)[-1] - 1
        if not 2 <= len(entrants) <= MAX_FIELDS + 1:
            raise InputError(f"bots: field takes a bot, then 1 to {MAX_FIELDS} to fill its fields.")
        for entrant, needed in zip(entrants, [1] + [copies] * MAX_FIELDS, strict=False):
            if entrant.entries not in (1, needed):
                raise InputError(f"bots: leave out the @ of {entrant.name}, as sizes sets that.")
            entrant.entries = needed
        return entrants

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        super().__init__(entrants, options)
        self.sizes, self.copies = options.read(declared.SIZES, _sizes), entrants[1].entries
        if options.has(declared.PRECISION):
            raise InputError("precision: field has no one measure to hold to it. Give games.")
        self.pairings = [
            (bot, size) for bot in range(1, len(entrants)) for size in (2, *self.sizes)
        ]
        self.games_in_a_round = len(self.pairings)
        self.games = options.length(declared.GAMES.but(default=TRIALS * len(self.pairings)))
        self.conditions = Conditions.read(options, self.sizes[-1])
        self.table_size = min(self.sizes[-1], self.conditions.seats)
        self.stack, self.stakes = self.conditions.stack, self.conditions.structure.first

    @property
    def title(self) -> str:
        return f"{self.entrants[0].name} heads-up, {self.conditions}"

    @property
    def hands_per_game(self) -> int:
        return sum(self.conditions.hands(size) for _, size in self.pairings) // len(self.pairings)

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        lineup.set_payouts([1.0])
        outcomes = np.zeros(count, OUTCOME)
        turns = np.arange(first, first + count) % len(self.pairings)
        outcomes["field"], outcomes["entrants"] = np.array(self.pairings)[turns].T
        tournament, levels = self.conditions.set_up(lineup.table), self.conditions.structure.levels
        _play(lineup.table, tournament, levels, lineup.players, self.copies, first, outcomes)
        return outcomes

    def tally(self, outcomes: Outcomes) -> Tally:
        tally: Tally = {"capped": outcomes["capped"].sum()}
        for bot, size in self.pairings:
            won = outcomes["won"][(outcomes["field"] == bot) & (outcomes["entrants"] == size)]
            tally[f"wins {bot} {size}"] = Sample.of(won)
            if size == 2:
                tally[f"losses {bot}"] = Sample.of(1 - won)
        return tally

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        fields = range(1, len(self.entrants))
        chances = predictions.get("heads_up", [None] * len(fields))
        samples = [sum((totals.get(f"wins {bot} 2", Sample()) for bot in fields), Sample())]
        samples += [totals.get(f"losses {bot}", Sample()) for bot in fields]
        predicted = [None if None in chances else float(np.mean(chances))]
        predicted += [None if chance is None else 1 - chance for chance in chances]
        rows = []
        for entrant, sample, chance in zip(self.entrants, samples, predicted, strict=True):
            rows.append(Standing.measured(entrant, WIN_RATE, sample, (0, 1), chance, watched))
            rows[-1].entries = 1
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        chances = predictions.get("heads_up", [None] * (len(self.entrants) - 1))
        comparisons = []
        for bot, size in self.pairings:
            if size > 2:
                wins, heads_up = (totals.get(f"wins {bot} {it}", Sample()) for it in (size, 2))
                name, exact = self.entrants[bot].name, chances[bot - 1]
                comparisons.append(against_knockout(name, wins, size, heads_up, exact, watched))
        return [Sizes(self.conditions.seats, comparisons, int(totals.get("capped", 0)))]

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        capped = self.conditions.cap_notes(int(totals.get("capped", 0)))
        return capped + super().notes(totals, predictions)

    def winnings(self, totals: Tally, standings: list[Standing]) -> Winnings:
        lost = [totals[f"losses {bot}"] for bot in range(1, len(standings))]
        leads = [2 * each.total - each.count for each in lost]
        return Winnings("heads-up matches won less lost", [-sum(leads), *leads])

    def may_predict(self) -> bool:
        first, *fields = self.entrants
        return is_predictable(first.bot) and any(is_predictable(field.bot) for field in fields)

    def predict(self) -> Predictions:
        first, *fields = self.entrants
        setup, attempts = self.conditions.to_predict(2), Attempts()

        def chance(*pair: Bot) -> float:
            return freezeout_prediction(pair[0], pair[1], setup, RUN_PATIENCE).first_wins

        chances = [
            attempts.answer(chance, first, field) if is_predictable(field.bot) else None
            for field in fields
        ]
        return {"heads_up": chances} | attempts.why_not


def against_knockout(
    field: str, wins: Sample, entrants: int, heads_up: Sample, exact: float | None, watched: bool
) -> AtSize:
    """A tournament's win rate beside (the heads-up chance)^(log2 entrants), and their ratio.

    Where the heads-up chance is measured too, each side's interval takes half of the ratio's 5%.
    """

    def tournament(level: float) -> tuple[float, ...]:
        return wins.mean, *interval(wins, (0, 1), level=level, watched=watched)

    def knockout(level: float) -> tuple[float, ...]:
        measured = heads_up.mean, *interval(heads_up, (0, 1), level=level, watched=watched)
        return tuple(
            it ** math.log2(entrants) for it in (measured if exact is None else [exact] * 3)
        )

    level = 0.975 if exact is None else 0.95
    (rate, low, high), (chance, least, most) = tournament(level), knockout(level)
    too_rare = wins.total < FEWEST_WINS
    ratio = Ratio(None if too_rare else _over(rate, chance), _over(low, most), _over(high, least))
    measured = Estimate(*tournament(0.95)), Knockout(Estimate(*knockout(0.95)), exact is not None)
    verdict = MORE if low > most else LESS if high < least else UNSETTLED
    counts = entrants, wins.count, round(wins.total, 3)
    return AtSize(field, *counts, too_rare, *measured, ratio, verdict)


def _over(top: float, bottom: float) -> float | None:
    return top / bottom if bottom and math.isfinite(top / bottom) else None
