"""Freezeouts and cash behind one face, for the formats that can be played as either."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.errors import InputError
from harness import Bot
from harness.seats.lineup import Lineup
from harness.stakes import Stakes
from tournaments.entrants.entrant import Entrant
from tournaments.games.cash import CashGame, if_finite
from tournaments.games.freezeouts import Freezeouts
from tournaments.options import MAX_GAMES, Options
from tournaments.predicting import Attempts
from tournaments.results import BB_PER_100, WIN_RATE
from tournaments.stats import Sample, interval

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_CASH_ONLY = ("hands", "game_hands", "raw", "adjust", "runouts")
_MATCH_ONLY = ("structure", "level_hands", "max_hands")


class Scores(NamedTuple):
    """Of some games. Divided by its game's weight, a total is in the contest's metric."""

    hands: Ints  # [game], dealt at all of its tables
    weights: Ints  # [game]: the hands, or the freezeouts, that each group played
    raw: Floats  # [game, group, seat]: what was won, with nothing for a draw or for bad luck
    scores: Floats  # the same, with half for a draw and the luck taken out of cash
    plain: Floats  # `raw`, had every rotation of a cash game gone as its first did


class Contest(ABC):
    """What a group of entries plays. Its games are numbered from 0, as rounds."""

    metric: str
    even: float  # the score of level play
    bounds: tuple[float, float]  # of one hand or freezeout
    length_option: str
    length_per_game = 1
    rounds: int
    typical_hands: int  # of one group in one round
    stack: int
    stakes: Stakes
    measures: tuple[str, ...] = ("scores", "raw")  # those of `Scores` that are worth storing

    @abstractmethod
    def play(self, lineup: Lineup, first: int, rounds: Ints, groups: Ints) -> Scores:
        """The games from `first`, which are in these rounds. `groups` is [game, group, seat].

        The groups of one game get the same cards, seats and seeds, and fresh instances.
        """

    @abstractmethod
    def may_predict(self, *bots: Bot) -> bool: ...

    @abstractmethod
    def predict(self, first: Bot, second: Bot) -> float:
        """The first's exact score, where `may_predict`. It can still raise NoPrediction."""

    def attempt(self, attempts: Attempts, first: Entrant, second: Entrant) -> float | None:
        """`predict`, for a format in which only some of the pairings may have a prediction."""
        able = self.may_predict(first.bot, second.bot)
        return attempts.answer(self.predict, first, second) if able else None

    @abstractmethod
    def unadjusted(
        self, scores: Sample, raw: Sample, plain: Sample, watched: bool
    ) -> dict[str, Any]:
        """The keys that stand beside a score to say what was really won."""


class Matches(Contest):
    metric, even, bounds, length_option = WIN_RATE, 0.5, (0.0, 1.0), "games"

    def __init__(self, options: Options, games: int, duplicate: bool) -> None:
        self.rounds = options.length("games", games)
        self.freezeouts = Freezeouts(options)
        self.rotations = 2 if options.flag("duplicate", duplicate) else 1
        self.stack, self.stakes = self.freezeouts.stack, self.freezeouts.stakes
        self.typical_hands = self.freezeouts.typical_hands * self.rotations

    def __str__(self) -> str:
        return f"{'duplicate ' * (self.rotations > 1)}freezeouts, {self.freezeouts}"

    def play(self, lineup: Lineup, first: int, rounds: Ints, groups: Ints) -> Scores:
        count, size, rotations = len(groups), groups.shape[1], self.rotations
        pairs = np.concatenate([groups, groups[..., ::-1]][:rotations], axis=1)
        outcomes = self.freezeouts.play(lineup, first, pairs, rounds & 1)
        winners = outcomes["winner"].reshape(count, rotations, size, 1)
        seats = np.array([[[0, 1]], [[1, 0]]])[:rotations]
        wins = (winners == seats).sum(axis=1, dtype=float)
        draws = rotations - wins.sum(axis=2, keepdims=True)
        hands = outcomes["hands"].sum(axis=1, dtype=np.int64)
        return Scores(hands, np.full(count, rotations), wins, wins + draws / 2, wins)

    def may_predict(self, *bots: Bot) -> bool:
        return self.freezeouts.may_predict(*bots)

    def predict(self, first: Bot, second: Bot) -> float:
        return self.freezeouts.predict(first, second)

    def unadjusted(
        self, scores: Sample, raw: Sample, plain: Sample, watched: bool
    ) -> dict[str, Any]:
        wins, draws = round(raw.total), round(2 * (scores.total - raw.total))
        return {"wins": wins, "losses": round(raw.weight) - wins - draws, "draws": draws}


class CashGames(Contest):
    metric, even, length_option = BB_PER_100, 0.0, "hands"
    measures = ("scores", "raw", "plain")
    game: CashGame

    def __init__(self, options: Options, seats: int, hands: int, duplicate: bool) -> None:
        game = self.game = CashGame(options, seats)
        game.rotations = seats if options.flag("duplicate", duplicate) else 1
        full = self.length_per_game = game.game_hands * game.rotations
        if options.has("games"):
            if options.has("hands"):
                raise InputError("Give games or hands, not both.")
            hands = options.count("games", 1, high=MAX_GAMES // full) * full
            del options.resolved["games"]  # stored as hands, which is what `resume` extends
            options.resolved["hands"] = hands
        else:
            hands = options.length("hands", hands)
        self.deals = -(-hands // game.rotations)
        self.rounds = -(-self.deals // game.game_hands)
        self.stack, self.stakes, self.bounds = game.stack, game.stakes, game.bounds
        self.typical_hands = full * seats // 2

    def __str__(self) -> str:
        return (
            f"{'duplicate ' * (self.game.rotations > 1)}cash, {self.stack:,} chips, {self.stakes}"
        )

    def play(self, lineup: Lineup, first: int, rounds: Ints, groups: Ints) -> Scores:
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

    def may_predict(self, *bots: Bot) -> bool:
        return self.game.may_predict(*bots)

    def predict(self, first: Bot, second: Bot) -> float:
        return self.game.predict(first, second)

    def unadjusted(
        self, scores: Sample, raw: Sample, plain: Sample, watched: bool
    ) -> dict[str, Any]:
        low, high = interval(raw, self.bounds, watched=watched)
        saving = self.saving(scores, plain)
        return {"raw": raw.mean, "raw_low": low, "raw_high": high, "saving": saving}

    def saving(self, scores: Sample, plain: Sample) -> float | None:
        return if_finite(self.game.saving([scores], [plain]))


def plays_cash(options: Options, default: bool) -> bool:
    """The option `cash`. Left out, it follows from any option that only one of the games has."""
    for_cash, for_matches = ([*filter(options.has, names)] for names in (_CASH_ONLY, _MATCH_ONLY))
    cash = options.flag("cash", bool(for_cash) or (default and not for_matches))
    if wrong := (for_matches if cash else for_cash):
        games = ("freezeouts", "cash")[:: 1 if cash else -1]
        raise InputError(f"{wrong[0]} is an option of {games[0]}, and this run plays {games[1]}.")
    return cash
