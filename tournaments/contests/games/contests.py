"""Freezeouts and cash behind one face, for the formats that can be played as either.

`mtt/contest.py` puts tournaments behind it too.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from harness import Bot
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.games.cash import CashGame, if_finite
from tournaments.contests.games.freezeouts import Freezeouts
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import MAX_GAMES, Options
from tournaments.contests.results.parts import Firsts, Raw, WinLoss
from tournaments.contests.results.standings import BB_PER_100, WIN_RATE
from tournaments.predicting.refusals import Attempts
from tournaments.stats import Sample, interval

CASH_ONLY = declared.HANDS, declared.GAME_HANDS, declared.RAW, declared.ADJUST, declared.RUNOUTS
_MATCH_ONLY = declared.STRUCTURE, declared.LEVEL_HANDS, declared.START_LEVEL, declared.MAX_HANDS
_FEW_GAMES, _ENOUGH_GAMES = 5, 20


class Scores(NamedTuple):
    """Of some games. Divided by its game's weight, a total is in the contest's metric."""

    hands: Integers  # [game], dealt at all of its tables
    weights: Integers  # [game]: the hands, or the freezeouts, that each group played
    raw: Floats  # [game, group, seat]: what was won, with nothing for a draw or for bad luck
    scores: Floats  # the same, with half for a draw and the luck taken out of cash
    plain: Floats  # `raw`, had every rotation of a cash game gone as its first did


class Predicted(Protocol):
    def may_predict(self, *bots: Bot) -> bool: ...

    def predict(self, first: Bot, second: Bot) -> float:
        """The first's score, where `may_predict`. It can still raise NoPrediction."""


class Contest(ABC):
    """What a group of entries plays. Its games are numbered from 0, as rounds."""

    game: Predicted
    metric: str
    even: float  # the score of level play
    bounds: tuple[float, float]  # of one hand or freezeout
    length_option: str
    length_per_game = 1
    planned_hands = 0  # of one group in all the rounds, where that is known
    rounds: int
    typical_hands: int  # of one group in one round
    stack: int
    stakes: Stakes
    paid_places = 0
    tables = 1  # that one group is spread over
    measures: tuple[str, ...] = ("scores", "raw")  # those of `Scores` that are worth storing

    @abstractmethod
    def play(self, lineup: Lineup, first: int, rounds: Integers, groups: Integers) -> Scores:
        """The games from `first`, which are in these rounds. `groups` is [game, group, seat].

        The groups of one game get the same cards, seats and seeds, and fresh instances.
        """

    def attempt(self, attempts: Attempts, first: Entrant, second: Entrant) -> float | None:
        """The first's exact score, for a format in which only some pairings may have one."""
        able = self.game.may_predict(first.bot, second.bot)
        return attempts.answer(self.game.predict, first, second) if able else None

    def notes(self) -> list[str]:
        """What a reader of any result of it should know."""
        return []

    @abstractmethod
    def unadjusted(
        self, scores: Sample, raw: Sample, plain: Sample, watched: bool
    ) -> WinLoss | Raw | Firsts:
        """What stands beside a score to say what was really won."""


class Matches(Contest):
    metric, even, bounds, length_option = WIN_RATE, 0.5, (0.0, 1.0), "games"
    game: Freezeouts

    def __init__(self, options: Options, games: Option, duplicate: bool) -> None:
        self.rounds = options.length(games)
        self.game = Freezeouts(options)
        self.rotations = 2 if options.flag(declared.DUPLICATE.but(default=duplicate)) else 1
        self.stack, self.stakes = self.game.stack, self.game.stakes
        self.typical_hands = self.game.typical_hands * self.rotations

    def __str__(self) -> str:
        return f"{'duplicate ' * (self.rotations > 1)}freezeouts, {self.game}"

    def play(self, lineup: Lineup, first: int, rounds: Integers, groups: Integers) -> Scores:
        count, size, rotations = len(groups), groups.shape[1], self.rotations
        pairs = np.concatenate([groups, groups[..., ::-1]][:rotations], axis=1)
        outcomes = self.game.play(lineup, first, pairs, rounds & 1)
        winners = outcomes["winner"].reshape(count, rotations, size, 1)
        seats = np.array([[[0, 1]], [[1, 0]]])[:rotations]
        wins = (winners == seats).sum(axis=1, dtype=float)
        draws = rotations - wins.sum(axis=2, keepdims=True)
        hands = outcomes["hands"].sum(axis=1, dtype=np.int64)
        return Scores(hands, np.full(count, rotations), wins, wins + draws / 2, wins)

    def unadjusted(
        self, scores: Sample, raw: Sample, plain: Sample, watched: bool
    ) -> WinLoss | Raw:
        wins, draws = round(raw.total), round(2 * (scores.total - raw.total))
        return WinLoss(wins, round(raw.weight) - wins - draws, draws)


class CashGames(Contest):
    metric, even, length_option = BB_PER_100, 0.0, "hands"
    measures = ("scores", "raw", "plain")
    game: CashGame

    def __init__(
        self,
        options: Options,
        seats: int,
        length: Option,
        duplicate: bool,
        bots: Sequence[int] = (),
    ) -> None:
        """`bots` are those of one table, where it has more than two seats."""
        game = self.game = CashGame(options, seats, duplicate)
        full = game.game_hands * game.rotations
        if options.has(declared.GAMES):
            if options.has(length):
                raise InputError("Give games or hands, not both.")
            hands = options.count(declared.GAMES, high=MAX_GAMES // full) * full
            del options.resolved["games"]  # stored as hands, which is what `resume` extends
            options.resolved["hands"] = hands
        else:
            hands = options.length(length)
        game.allow_for_seating(
            options, bots or range(seats), hands, not options.has(declared.GAMES)
        )
        full = self.length_per_game = game.game_hands * game.rotations
        self.deals = -(-hands // game.rotations)
        self.rounds = -(-self.deals // game.game_hands)
        self.planned_hands = self.deals * game.rotations
        self.stack, self.stakes, self.bounds = game.stack, game.stakes, game.bounds
        self.typical_hands = full * seats // 2

    def __str__(self) -> str:
        return (
            f"{'duplicate ' * (self.game.rotations > 1)}cash, {self.stack:,} chips, {self.stakes}"
        )

    def play(self, lineup: Lineup, first: int, rounds: Integers, groups: Integers) -> Scores:
        game = self.game
        deals = np.minimum(self.deals - rounds * game.game_hands, game.game_hands)
        raw, adjusted, plain = np.zeros((3, *groups.shape))
        if not len(groups):
            game.play(lineup, first, deals, [range(game.seats)])  # only to compile
        alike = len(groups) and (groups == groups[0]).all()
        step = len(groups) if alike else 1
        for place in range(0, len(groups), step):
            part = slice(place, place + step)
            won, adjusted[part] = game.play(lineup, first + place, deals[part], groups[place])
            raw[part], plain[part] = won.sum(axis=2), won[:, :, 0] * game.rotations
        weights, scale = deals * game.rotations, 100 / self.stakes.unit
        return Scores(
            weights * groups.shape[1], weights, raw * scale, adjusted * scale, plain * scale
        )

    def unadjusted(
        self, scores: Sample, raw: Sample, plain: Sample, watched: bool
    ) -> WinLoss | Raw:
        return Raw(
            raw.mean, *interval(raw, self.bounds, watched=watched), self.saving(scores, plain)
        )

    def notes(self) -> list[str]:
        if self.rounds >= _FEW_GAMES or self.deals < _ENOUGH_GAMES:
            return self.game.notes()
        return [
            f"The intervals count games, and each table has only {self.rounds}. The same hands "
            f"would tell more with --game-hands {self.deals // _ENOUGH_GAMES}, though bots start "
            "afresh in each game."
        ]

    def saving(self, scores: Sample, plain: Sample) -> float | None:
        return if_finite(self.game.saving([scores], [plain]))


def plays_cash(options: Options, option: Option) -> bool:
    """The option `cash`. Left out, it follows from any option that only one of the games has."""
    for_cash, for_matches = ([*filter(options.has, names)] for names in (CASH_ONLY, _MATCH_ONLY))
    cash = options.flag(option.but(default=bool(for_cash) or (option.default and not for_matches)))
    if wrong := (for_matches if cash else for_cash):
        games = ("freezeouts", "cash")[:: 1 if cash else -1]
        raise InputError(
            f"{wrong[0].name} is an option of {games[0]}, and this run plays {games[1]}."
        )
    return cash
