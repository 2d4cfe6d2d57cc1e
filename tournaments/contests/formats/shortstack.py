"""The shortstack game: a cutoff and a button in fixed seats, and two blinds that always fold."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from evaluator.cards import CLASS_NAMES, CLASSES
from evaluator.errors import InputError
from evaluator.ranges import Range
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.entrants.naming import BotName
from tournaments.contests.formats import Format, Outcomes, Predictions
from tournaments.contests.games.shortstack import BUTTON, CUTOFF, DECISIONS, ShortstackTable
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.contests.results.standings import BB_PER_100, Standing
from tournaments.stats import Sample
from tournaments.stats.tally import Tally

SEAT_NAMES = {CUTOFF: "cutoff", BUTTON: "button"}
_BLINDS = Entrant("(blinds)", BotName("folder"), 2)


class Position(NamedTuple):
    seat: str


class Shortstack(Format):
    length_option = "hands"

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        """The two named, and the blinds after them, so that hand histories have all four seats."""
        named = [each for each in super().read_bots(options) if each.name != _BLINDS.name]
        if [each.entries for each in named] != [1, 1]:
            raise InputError("bots: shortstack takes two, the cutoff and then the button.")
        table = ShortstackTable.read(options)
        return [*(_told_the_game(each, table) for each in named), Entrant.of(_BLINDS)]

    def read(self, options: Options) -> None:
        self.hands = options.length(declared.HANDS)
        self.game_hands = options.count(declared.GAME_HANDS, high=100_000)
        self.hands_per_game = self.length_per_game = self.game_hands
        self.games = -(-self.hands // self.game_hands)
        self.table = ShortstackTable.read(options)
        self.stack, self.stakes = self.table.stack, self.table.stakes

    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        starts = np.arange(first, first + count) * self.game_hands
        hands = np.minimum(self.hands - starts, self.game_hands)
        return self.table.play(lineup, first, hands)

    def tally(self, outcomes: Outcomes) -> Tally:
        rates = outcomes["won"] * (100 / self.stakes.unit)
        seen = np.bitwise_or.reduce(outcomes["seen"], axis=0)
        hands = outcomes["hands"].astype(float)
        return {name: Sample.of(rates[:, seat], hands) for seat, name in SEAT_NAMES.items()} | {
            "strays": outcomes["strays"].sum(axis=0, dtype=np.int64),
            "seen": seen >> np.arange(2 * len(DECISIONS))[:, None] & 1,
        }

    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        """The blinds have no row: they lose what they post."""
        holds = "payoffs" in predictions and not self.why_void(totals, predictions)
        chip, rows = 100 / self.stakes.unit, []
        bounds = -chip * self.stack, chip * (self.table.all_in + self.table.dead)
        for seat, name in SEAT_NAMES.items():
            exact = predictions["payoffs"][seat] if holds else None
            measure = BB_PER_100, totals.get(name, Sample()), bounds, exact, watched
            rows.append(Standing.measured(self.entrants[seat], *measure, Position(name)))
        return rows

    def parts(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Any]:
        ranges = None
        if "chances" in predictions and not self.why_void(totals, predictions):
            raises, shoves, calls = np.array(predictions["chances"])
            plans = {"raise_call": raises * calls, "raise_fold": raises * (1 - calls)}
            plans["shoves"] = shoves
            ranges = {key: str(Range.from_classes(it.round(2))) for key, it in plans.items()}
        return [{"hands_outside_tree": int(np.sum(totals.get("strays", 0))), "ranges": ranges}]

    def why_void(self, totals: Tally, predictions: Predictions) -> str:
        """A prediction stands only while every action played is one that the bots gave for it."""
        if "why_not" in predictions:
            return str(predictions["why_not"])
        for seat, hands in enumerate(totals.get("strays", ())):
            if hands:
                return f"{self.entrants[seat].name} left the game's tree in {hands:,} of the hands."
        if "chances" in predictions and "seen" in totals:
            chances = np.array(predictions["chances"])
            expected = np.stack([chances < 1, chances > 0], axis=1).reshape(-1, CLASSES)
            for choice, hand in np.argwhere((totals["seen"] > 0) & ~expected):
                name = self.entrants[DECISIONS[choice // 2]].name
                return f"{name} does not always play {CLASS_NAMES[hand]} as it did when asked."
        return ""


def _told_the_game(entrant: Entrant, table: ShortstackTable) -> Entrant:
    """The game's own two bots solve for this table, unless they were named with other figures."""
    name = entrant.bot_name
    if name.source.lower() not in ("raiser", "reshover") or name.class_name:
        return entrant
    keywords = dataclasses.asdict(table.game) | name.keywords
    return Entrant(entrant.name, dataclasses.replace(name, keywords=keywords))
