"""A game of cash hands at one table, for every format that plays them."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluator.errors import InputError
from evaluator.inputs import parse_count
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.records import new_record
from evaluator.rules.posting import use_stakes
from harness import Bot
from harness.engine.games import play_cash_hand
from harness.engine.play import begin_game, leave
from harness.engine.rotations import Rotation, draw_seats, take_seats
from harness.engine.table import Table, player_at
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.naming import parse_name
from tournaments.contests.entrants.strategies import is_blueprint
from tournaments.contests.luck import scoring
from tournaments.contests.luck.aivat.scoring import known_in, rivals_score
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.predicting.refusals import is_predictable
from tournaments.predicting.tables import predict_rates
from tournaments.stats import Sample

_GAMES_FOR_A_SAVING = 10  # a ratio of variances says little before
_SEATINGS = 32  # that a short run draws, where the order of the seats matters


@kernel
def _play(
    table: Table,
    players: Any,
    rotation: Rotation,
    first: int,
    hands: Any,
    seatings: Any,
    scorer: Any,
    cache: Any,
    known: Any,
    won: Any,
    scores: Any,
    trace: Any,
) -> None:
    """With None for a `scorer`, numba leaves out all that takes out the luck, and with None for
    `known`, AIVAT."""
    seats, stack = rotation.seats, rotation.stack
    for game in range(len(hands)):
        begin_game(table, first + game)
        draw_seats(table, rotation)
        for group in range(len(seatings)):
            if scorer is not None:
                scoring.start_group(scorer, table)
            for number in range(rotation.count):
                take_seats(table, players, rotation, seatings[group], number)
                if scorer is not None:
                    scoring.start_rotation(scorer, rotation)
                button = 0
                for deal in range(hands[game]):
                    play_cash_hand(table, stack, button)
                    button = button + 1 if button + 1 < seats else 0
                    for seat in each(table.hand.dealt):
                        rotation.won[seat] += table.hand.stack[seat] - stack
                    if scorer is not None:
                        _score(scorer, cache, known, table, rotation, group, scores[game, group])
                    if game < len(trace):
                        for seat in range(seats):
                            trace[game, 0, deal, rotation.place[seat]] += rotation.won[seat]
                            trace[game, 1, deal, seat] = scores[game, group, seat]
                for seat in range(seats):
                    won[game, group, number, rotation.place[seat]] = rotation.won[seat]
                    leave(table, player_at(table.player[seat]))


@inline
def _score(
    scorer: Any, cache: Any, known: Any, table: Table, rotation: Rotation, group: int, scores: Any
) -> None:
    if known is not None:  # noqa: SIM102 (numba drops a branch only on a test by itself)
        if known.places[group] >= 0:
            place = known.places[group]
            won = rivals_score(known, table, int(rotation.place[0] != place))
            scores[place], scores[1 - place] = scores[place] - won, scores[1 - place] + won
            return
    scoring.score_hand(scorer, cache, table, rotation, scores)


def _parse_runouts(value: Any) -> int | str:
    if str(value).strip().lower() == "all":
        return "all"
    return parse_count(value, "runouts (a number, or all)", low=1, high=100_000)


class CashGame:
    """Reads `game_hands`, the stakes, `stack`, `duplicate`, `raw`, `adjust` and `runouts`.

    A game has up to `game_hands` deals, and each is played `rotations` times: once, or in
    duplicate once from every seat. `adjusts` is false under `raw`.
    """

    def __init__(self, options: Options, seats: int, duplicate: bool = False) -> None:
        self.seats = seats
        self.game_hands = options.count(declared.GAME_HANDS, high=100_000)
        self.stakes = options.stakes()
        self.stack = options.stack(self.stakes.unit, seats)
        self.rotations = seats if options.flag(declared.DUPLICATE.but(default=duplicate)) else 1
        self.adjusts = not options.flag(declared.RAW)
        # Under one big blind there is nothing to decide, and the other terms are only noise.
        usual = "all-ins" if self.stack < self.stakes.unit else declared.ADJUST.default
        method = options.choice(declared.ADJUST.but(default=usual), scoring.METHODS)
        self.method = method if self.adjusts else "raw"
        names = (parse_name(it["bot"])[1] for it in options.resolved.get("bots", ()))
        self.may_use_aivat = seats == 2 and any(map(is_blueprint, names))
        if self.method == scoring.AIVAT and not self.may_use_aivat:
            raise InputError(
                "adjust: aivat needs a heads-up game against blueprint, whose strategy it knows."
            )
        runouts = options.read(declared.RUNOUTS, _parse_runouts)
        self.runouts = None if runouts == "all" else int(runouts)
        self.seatings_needed = self._shortened = 0

    def allow_for_seating(
        self, options: Options, bots: Sequence[int], hands: int, may_shorten: bool = True
    ) -> None:
        """Who sits behind whom is luck that lasts a game, unless all but one of `bots` are alike.

        So a run of few `hands` gets shorter games, unless their length is given.
        """
        if max(Counter(bots).values()) >= self.seats - 1:
            return
        self.seatings_needed = 3 * (self.seats - 1)  # for a 95% chance of any one neighbour
        deals = max(hands // self.rotations // _SEATINGS, 1)
        if deals < declared.GAME_HANDS.default:
            self._shortened = deals - deals % self.seats or deals  # whole orbits
            if may_shorten and not options.has(declared.GAME_HANDS):
                self.game_hands = options.resolved["game_hands"] = self._shortened

    def notes(self) -> list[str]:
        if self.game_hands != self._shortened:
            return []
        return [
            f"Games are shortened to {self.game_hands:,} hand{'s' * (self.game_hands > 1)}, to "
            "draw the seats more often. Bots start afresh in each: see --game-hands."
        ]

    @property
    def bounds(self) -> tuple[float, float]:
        """What one seat can lose and win in one hand, in bb/100."""
        one_stack = 100 * self.stack / self.stakes.unit
        return -one_stack, one_stack * (self.seats - 1)

    def may_predict(self, *bots: Bot) -> bool:
        return self.seats == 2 and all(map(is_predictable, bots))

    def predict(self, first: Bot, second: Bot) -> float:
        """The first's bb/100, where `may_predict`. It can still raise NoPrediction."""
        return predict_rates(first, second, stack=self.stack, stakes=self.stakes).bb_per_100[0]

    def saving(self, scores: Sequence[Sample], plain: Sequence[Sample]) -> float:
        """How many hands of plain raw play one hand is worth to these bots together.

        `plain` is the raw result of each game's first rotation. It is NaN while unknown, and
        infinite where every game scores the same.
        """
        if min(each.count for each in scores) < _GAMES_FOR_A_SAVING:
            return math.nan
        before = sum(each.variance for each in plain) / self.rotations
        left = sum(each.variance for each in scores)
        if not before:
            return math.nan
        return before / left if left > 1e-15 * before else math.inf

    def play(
        self, lineup: Lineup, first: int, hands: ArrayLike, seatings: ArrayLike, trace: Any = None
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Play the games numbered from `first`, and return (raw, adjusted) chips.

        `hands` has each game's number of deals. `seatings` is [groups, seats], of indices into
        `lineup.players`, none twice in a group. In a game every group gets fresh instances and,
        place for place, the same seats, cards and seeds.

        The raw chips are [games, groups, rotations, seats], in the order of `seatings`. The
        adjusted are [games, groups, seats], summed over the rotations; under `raw`, of the raw.

        For a single group, a `trace` of zeros gets the first games' running totals. It is
        [games, raw or adjusted, deals, seats].
        """
        hands = np.array(hands, np.int64)
        seatings = np.array(seatings, np.int64, order="C").reshape(-1, self.seats)
        if seatings.size and not 0 <= seatings.min() <= seatings.max() < len(lineup.players):
            raise ValueError("seatings must be indices into the lineup's players")
        table, rotation = lineup.table, new_record(Rotation)
        table.hand.entrants, table.hand.total_chips = self.seats, self.seats * self.stack
        use_stakes(table.hand, self.stakes)
        rotation.seats, rotation.stack, rotation.count = self.seats, self.stack, self.rotations
        scorer = cache = known = None
        if self.method == scoring.AIVAT:
            known = known_in(lineup, seatings, self.stack / self.stakes.unit)
        if self.adjusts:
            scorer = scoring.new_scorer(
                self.method, self.runouts, rotation, int(hands.max(initial=1))
            )
            cache = scoring.share_cache() if self.runouts is None and self.seats > 2 else None
        won = np.zeros((len(hands), len(seatings), self.rotations, self.seats), np.int64)
        scores = np.zeros((len(hands), *seatings.shape))
        results = won, scores, np.zeros((0, 0, 0, 0)) if trace is None else trace
        _play(
            table, lineup.players, rotation, first, hands, seatings, scorer, cache, known, *results
        )
        return won, scoring.rounded(scores, self.stack) if scorer else won.sum(axis=2).astype(
            np.float64
        )


def if_finite(number: float) -> float | None:
    """JSON has no NaN or infinity."""
    return number if math.isfinite(number) else None
