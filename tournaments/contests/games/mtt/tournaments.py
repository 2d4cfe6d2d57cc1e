"""Tournaments, scored by return."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Integers
from evaluator.jit.kernels import kernel
from evaluator.jit.records import new_record
from evaluator.rules.hand import MAX_SEATS
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.games.contest import Contest, Scores
from tournaments.contests.games.mtt.rounds import dismiss, play_round, register, start
from tournaments.contests.games.mtt.state import Tournament
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.payouts import Finishes, read_payouts
from tournaments.contests.options.reading import Options
from tournaments.contests.options.structures import read_structure
from tournaments.contests.results.parts import Firsts
from tournaments.contests.results.standings import ROI
from tournaments.stats import Sample

# `winners` is how many share first place.
_SUMMARY = np.dtype(
    [("hands", np.int64), ("rounds", np.uint32), ("capped", bool), ("winners", np.uint16)]
)


@kernel
def _play(
    table: Table,
    tournament: Tournament,
    levels: Any,
    players: Any,
    first: int,
    fields: Any,
    groups: Any,
    places: Any,
    summaries: Any,
) -> None:
    for game in range(len(groups)):
        for group in range(groups.shape[1]):
            summary, before = summaries[game, group], table.hands_played
            register(tournament, players, fields[groups[game, group]])
            start(table, tournament, levels, first + game, group > 0)
            for entry in range(places.shape[2]):
                while not tournament.place[entry]:
                    play_round(table, tournament, levels)
                places[game, group, entry] = tournament.place[entry]
            if tournament.left:
                dismiss(table, tournament)
            summary.hands = table.hands_played - before
            summary.rounds, summary.capped = tournament.rounds, tournament.capped
            for entry in range(tournament.entrants):
                summary.winners += tournament.place[entry] == 1


class Tournaments(Contest):
    """A group is a whole field, of up to `size` entries. Its `raw` scores are its first places.

    With `for_the_title`, the stacks are level and the winner takes all, so neither is an option.
    """

    metric = ROI

    def __init__(
        self, options: Options, size: int, games: Option, for_the_title: bool = False
    ) -> None:
        self.size, self.rounds = size, options.length(games)
        self.seats = options.count(declared.SEATS, low=2, high=MAX_SEATS)
        self.table_size, self.tables = min(size, self.seats), -(-size // self.seats)
        self.structure = read_structure(options, declared.MTT_STRUCTURE)
        self.stakes = self.structure.first
        chips = self.stakes.unit, size, declared.MTT_STACK
        self.stacks = (options.stack(*chips),) * size if for_the_title else options.stacks(*chips)
        self.stack = sum(self.stacks) // size
        self.max_hands = options.count(declared.MTT_MAX_HANDS, high=10**9)  # at each table
        self.payouts = [1.0] if for_the_title else read_payouts(options, size)
        self.paid_places = 0 if for_the_title else len(self.payouts)
        self.returns = size * np.pad(self.payouts, (0, size - len(self.payouts))) - 1  # by place
        self.bounds = float(self.returns.min()), float(self.returns.max())
        self.typical_hands = self.hands_with(size) * self.table_size // 2

    def hands_with(self, entrants: int) -> int:
        """A rough figure for a whole tournament."""
        depth = self.stack // self.stakes.unit + 1
        rounds = min(depth, 15) * self.structure.level_hands if self.structure.rises else depth**2
        return min(rounds // 2 + 1, self.max_hands) * (entrants // self.seats + 2)

    def set_up(self, lineup: Lineup) -> Tournament:
        """A tournament that nobody has entered yet, and the engine's table made ready for it."""
        lineup.set_payouts(self.payouts)
        lineup.table.hand.big_blind_ante = self.structure.big_blind_ante
        tournament = new_record(Tournament)
        tournament.seats, tournament.first_level = self.seats, self.structure.start
        tournament.first_chips[: self.size] = self.stacks
        tournament.level_hands, tournament.max_rounds = self.structure.level_hands, self.max_hands
        return tournament

    def play(
        self, lineup: Lineup, first: int, fields: Integers, groups: Integers, followed: int
    ) -> tuple[NDArray[np.uint16], NDArray[np.void]]:
        """`groups[game, group]` are rows of `fields`, which list entries as `register` takes them.

        A tournament ends once its first `followed` entries are placed. Returns their places, as
        [game, group, entry], and each tournament's summary.
        """
        places = np.zeros((*groups.shape, followed), np.uint16)
        summaries = np.zeros(groups.shape, _SUMMARY)
        game = lineup.table, self.set_up(lineup), self.structure.levels
        _play(*game, lineup.players, first, fields, groups, places, summaries)
        return places, summaries

    def score(self, lineup: Lineup, first: int, rounds: Integers, groups: Integers) -> Scores:
        fields = np.array(groups, np.int64, order="C").reshape(-1, self.size)
        rows = np.arange(len(fields)).reshape(groups.shape[:2])
        places, summaries = self.play(lineup, first, fields, rows, self.size)
        finishes, hands = Finishes(places.reshape(fields.shape)), summaries["hands"].sum(axis=1)
        wins, returns = (finishes.score(it).reshape(groups.shape) for it in ([1.0], self.returns))
        return Scores(hands, np.ones_like(hands), wins, returns, wins)

    def unadjusted(self, scores: Sample, raw: Sample, plain: Sample, watched: bool) -> Firsts:
        return Firsts(round(raw.total, 6))
