"""Tournaments as a contest, scored by return."""

from typing import Any

import numpy as np

from evaluator.arrays import Integers
from evaluator.errors import InputError
from evaluator.inputs import listed_stacks
from evaluator.jit.kernels import kernel
from evaluator.rules.hand import MAX_SEATS
from harness import Bot
from harness.engine.table import Table
from harness.seats.lineup import Lineup
from tournaments.contests.games.contests import CASH_ONLY, Contest, Scores
from tournaments.contests.games.mtt.conditions import Conditions
from tournaments.contests.games.mtt.rounds import play_round, register, start
from tournaments.contests.games.mtt.state import Tournament
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.payouts import Finishes, read_payouts
from tournaments.contests.options.reading import Options
from tournaments.contests.results.parts import Firsts
from tournaments.contests.results.standings import ROI
from tournaments.predicting.predictions import RUN_PATIENCE
from tournaments.predicting.refusals import is_predictable
from tournaments.predicting.tables import predict_places
from tournaments.stats import Sample

_TOURNAMENTS_ONLY = declared.SEATS, declared.PAYOUTS, declared.STACKS


@kernel
def _play(
    table: Table,
    tournament: Tournament,
    levels: Any,
    players: Any,
    first: int,
    groups: Any,
    places: Any,
    hands: Any,
) -> None:
    tournament.entrants = groups.shape[2]
    for game in range(len(groups)):
        before = table.hands_played
        for group in range(groups.shape[1]):
            for entry in range(tournament.entrants):
                register(tournament, entry, players[groups[game, group, entry]])
            start(table, tournament, levels, first + game, group > 0)
            while tournament.left:
                play_round(table, tournament, levels)
            for entry in range(tournament.entrants):
                places[game, group, entry] = tournament.place[entry]
        hands[game] = table.hands_played - before


class Tournaments(Contest):
    """A group is a whole field. Its `raw` scores are its first places."""

    metric, even, length_option = ROI, 0.0, "games"

    def __init__(self, options: Options, size: int, games: Option) -> None:
        self.game, self._size = self, size
        self.rounds = options.length(games)
        self._conditions = conditions = Conditions.read(options, size, uneven=True)
        self._payouts = read_payouts(options, size)
        self._returns = size * np.pad(self._payouts, (0, size - len(self._payouts))) - 1
        self.bounds = float(self._returns.min()), float(self._returns.max())
        self.stack, self.stakes = conditions.stack, conditions.structure.first
        self.paid_places, self.tables = len(self._payouts), -(-size // conditions.seats)
        self.typical_hands = conditions.work(size)

    def __str__(self) -> str:
        title = self._conditions.title(self._size)
        return title[0].lower() + title[1:]

    def play(self, lineup: Lineup, first: int, rounds: Integers, groups: Integers) -> Scores:
        lineup.set_payouts(self._payouts)
        tournament, levels = (
            self._conditions.set_up(lineup.table),
            self._conditions.structure.levels,
        )
        groups = np.array(groups, np.int64, order="C")
        places, hands = np.zeros_like(groups), np.zeros(len(groups), np.int64)
        _play(lineup.table, tournament, levels, lineup.players, first, groups, places, hands)
        finishes = Finishes(places.reshape(-1, self._size))
        wins, returns = (finishes.score(it).reshape(groups.shape) for it in ([1.0], self._returns))
        return Scores(hands, np.ones_like(hands), wins, returns, wins)

    def unadjusted(self, scores: Sample, raw: Sample, plain: Sample, watched: bool) -> Firsts:
        return Firsts(round(raw.total, 6))

    def may_predict(self, *bots: Bot) -> bool:
        return self._size == 2 and all(map(is_predictable, bots))

    def predict(self, first: Bot, second: Bot) -> float:
        setup = self._conditions.to_predict(2, self._payouts)
        return predict_places(first, second, setup=setup, patience=RUN_PATIENCE).returns[0]


def plays_tournaments(options: Options) -> bool:
    """The option `mtt`. Left out, it follows from any option that only tournaments have."""
    own = [*filter(options.has, _TOURNAMENTS_ONLY)]
    if not (own or options.has(declared.MTT)):
        return False
    if not options.flag(declared.MTT.but(default=True)):
        for option in own:
            raise InputError(f"{option.name} is an option of tournaments, and mtt is false.")
        return False
    others = *CASH_ONLY, declared.CASH, declared.HEADS_UP, declared.DUPLICATE
    for option in filter(options.has, others):
        raise InputError(f"{option.name} does not go with mtt, and this run plays tournaments.")
    return True


def rivals_at_a_table(options: Options) -> int:
    """How many entries a field has that was not given, to fill one table or the given stacks."""
    if options.has(declared.STACKS):
        return max(len(options.read(declared.STACKS, listed_stacks)) - 1, 1)
    return options.count(declared.SEATS, low=2, high=MAX_SEATS) - 1
