"""Games of cash hands, scored in bb/100."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.errors import InputError
from evaluator.inputs import parse_count
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, several
from evaluator.jit.records import new_record
from evaluator.rules.hand import NO_SEAT, Hand
from evaluator.rules.posting import use_stakes
from harness.engine.games import Rotation, draw_seats, play_cash_hand, take_seats
from harness.engine.play import begin_game, clear_seats, leave, play_hand, sit
from harness.engine.table import Table, player_at
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.naming import BLUEPRINT, parse_name
from tournaments.contests.games.contest import Contest, Scores
from tournaments.contests.games.mtt.seating import next_blinds
from tournaments.contests.luck import scoring
from tournaments.contests.luck.aivat.scoring import known_in, rivals_score
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.reading import MAX_GAMES, Options
from tournaments.contests.results.parts import Carried, Estimate, Raw
from tournaments.contests.results.standings import BB_PER_100, Standing
from tournaments.stats import Sample

_GAMES_FOR_A_SAVING = 10  # a ratio of variances says little before
_SEATINGS = 32  # that a short run draws, where the order of the seats matters
_STYLES = 20  # games that show the luck of a stranger's styles
_NO_TRACE, _NO_TAKINGS = np.zeros((0, 0, 0, 0)), np.zeros((0, 0, 0))


@kernel
def _play(
    table: Table,
    players: Any,
    rotation: Rotation,
    first: int,
    hands: Any,
    groups: Any,
    scorer: Any,
    cache: Any,
    known: Any,
    won: Any,
    scores: Any,
    dealt: Any,
    trace: Any,
    taken: Any,
) -> None:
    """With None for a `scorer`, numba leaves out all that takes out the luck, and with None for
    `known`, AIVAT."""
    hand, seats, stack = table.hand, rotation.seats, rotation.stack
    for game in range(len(hands)):
        begin_game(table, first + game)
        draw_seats(table, rotation)
        for group in range(groups.shape[1]):
            row = game * groups.shape[1] + group
            for number in range(rotation.count):
                take_seats(table, players, rotation, groups[game, group], number)
                if scorer is not None:
                    scoring.start_rotation(scorer, table, rotation)
                button, small, big = 0, 0, int(seats > 2)
                for deal in range(hands[game]):
                    if not rotation.carries:
                        play_cash_hand(table, stack, button)
                        button = button + 1 if button + 1 < seats else 0
                    elif several(_seat_those_with_chips(table, rotation)):
                        _, hand.button, small, big = next_blinds(hand.dealt, small, big)
                        hand.small_blind_seat = small if holds(hand.dealt, small) else NO_SEAT
                        hand.big_blind_seat = big
                        play_hand(table)
                    else:
                        break
                    dealt[game] += 1
                    for seat in each(hand.dealt):
                        rotation.won[seat] += hand.stack[seat] - hand.starting_stack[seat]
                    if game < len(taken):
                        _share_out_losses(hand, rotation, taken[game])
                    if scorer is not None:
                        _score(scorer, cache, known, table, rotation, row, scores[game, group])
                    if game < len(trace):
                        for seat in range(seats):
                            trace[game, 0, deal, rotation.place[seat]] += rotation.won[seat]
                            trace[game, 1, deal, seat] = scores[game, group, seat]
                for seat in range(seats):
                    won[game, group, number, rotation.place[seat]] = rotation.won[seat]
                    leave(table, player_at(table.player[seat]))


@inline
def _seat_those_with_chips(table: Table, rotation: Rotation) -> int:
    clear_seats(table, rotation.seats)
    for seat in range(rotation.seats):
        chips = rotation.stack + rotation.won[seat]
        if chips:
            sit(table, seat, player_at(table.player[seat]), chips)
    return table.hand.dealt


@inline
def _share_out_losses(hand: Hand, rotation: Rotation, taken: Any) -> None:
    """Each loss goes to the hand's winners in proportion to their gains, as in a report."""
    gains = winners = losers = 0
    for seat in each(hand.dealt):
        won = hand.stack[seat] - hand.starting_stack[seat]
        gains += max(won, 0)
        winners, losers = winners | (won > 0) << seat, losers | (won < 0) << seat
    for winner in each(winners):
        share = (hand.stack[winner] - hand.starting_stack[winner]) / gains
        for loser in each(losers):
            lost = hand.starting_stack[loser] - hand.stack[loser]
            taken[rotation.place[winner], rotation.place[loser]] += share * lost


@inline
def _score(
    scorer: Any, cache: Any, known: Any, table: Table, rotation: Rotation, row: int, scores: Any
) -> None:
    if known is not None:  # noqa: SIM102 (numba drops a branch only on a test by itself)
        if known.places[row] >= 0:
            place = known.places[row]
            won = rivals_score(known, table, int(rotation.place[0] != place))
            scores[place], scores[1 - place] = scores[place] - won, scores[1 - place] + won
            return
    scoring.score_hand(scorer, cache, table, rotation, scores)


def _parse_runouts(value: Any) -> int | str:
    if str(value).strip().lower() == "all":
        return "all"
    return parse_count(value, "runouts (a number, or all)", low=1, high=100_000)


class CashGame(Contest):
    """A game has up to `game_hands` deals, and each is played `rotations` times: once, or in
    duplicate once from every seat. `adjusts` is false under `raw`.

    `bots` are those of one table. Its length is in `hands`, which count every rotation and are
    rounded up to whole deals, or in `games` where the format has that option. `rivals` is the
    number of entries from which a player's table is drawn, if it is.

    If it `carries` the stacks, every game has its full length, and a rate is over that length
    whether or not the player lasted. So it ranks as the chips do.
    """

    metric, length_option = BB_PER_100, "hands"

    def __init__(
        self,
        options: Options,
        bots: Sequence[int],
        hands: Option,
        games: Option | None = None,
        duplicate: bool = False,
        rivals: int = 0,
    ) -> None:
        self.table_size = seats = len(bots)
        self.rivals = rivals
        self.carries = options.has(declared.CARRY) and options.flag(declared.CARRY)
        self.measures = ("scores", "raw", "plain", *["busts"] * self.carries)
        self.game_hands = options.count(declared.GAME_HANDS, high=100_000)
        self.stakes = options.stakes()
        self.stack = options.stack(self.stakes.unit, seats)
        one_stack = 100 * self.stack / self.stakes.unit
        self.bounds = -one_stack, one_stack * (seats - 1)
        self.rotations = seats if options.flag(declared.DUPLICATE.but(default=duplicate)) else 1
        self._read_adjustment(options)
        length = self._read_length(options, hands, games)
        self.game_hands_for_seating = self._allow_for_seating(bots, length)
        fixed = options.has(declared.GAME_HANDS) or (games and options.has(games))
        if self.game_hands_for_seating and not fixed:
            self.game_hands = options.resolved["game_hands"] = self.game_hands_for_seating
        self.deals = -(-length // self.rotations)
        if self.carries:
            self.game_hands = self.game_hands if fixed else min(self.game_hands, self.deals)
            self.deals += -self.deals % self.game_hands
            whole = min(self.deals * self.rotations, MAX_GAMES)
            options.resolved |= {"game_hands": self.game_hands, "hands": whole}
        self.rounds = -(-self.deals // self.game_hands)
        self.planned_hands = 0 if self.carries else self.deals * self.rotations
        self.length_per_game = self.game_hands * self.rotations
        self.typical_hands = self.length_per_game * seats // 2

    def _read_adjustment(self, options: Options) -> None:
        self.adjusts = not options.flag(declared.RAW)
        # Under one big blind there is nothing to decide, and the other terms are only noise.
        usual = "all-ins" if self.stack < self.stakes.unit else declared.ADJUST.default
        method = options.choice(declared.ADJUST.but(default=usual), scoring.METHODS)
        self.method = method if self.adjusts else "raw"
        names = [parse_name(it["bot"])[1] for it in options.resolved.get("bots", ())]
        self.has_stranger = any(it.source.lower() == "stranger" for it in names)
        even_heads_up = self.table_size == 2 and not self.carries
        self.may_use_aivat = even_heads_up and any(it.built_in == BLUEPRINT for it in names)
        if self.method == scoring.AIVAT and not self.may_use_aivat:
            raise InputError(
                "adjust: aivat needs a heads-up game against blueprint, whose strategy it knows."
                + " It does not go with carry." * self.carries
            )
        runouts = options.read(declared.RUNOUTS, _parse_runouts)
        self.runouts = None if runouts == "all" else int(runouts)

    def _read_length(self, options: Options, hands: Option, games: Option | None) -> int:
        """In hands. Games are stored as hands too, as that is what `resume` extends."""
        if not (games and options.has(games)):
            return options.length(hands)
        if options.has(hands):
            raise InputError("Give games or hands, not both.")
        full = self.game_hands * self.rotations
        length = options.resolved["hands"] = options.count(games, high=MAX_GAMES // full) * full
        del options.resolved["games"]
        return length

    def _allow_for_seating(self, bots: Sequence[int], hands: int) -> int:
        """Who sits behind whom is luck that lasts a game, unless all but one of `bots` are alike.
        So are a drawn table, and the style of a `stranger`.

        Returns the shorter length of game that a run of few `hands` then needs, or 0.
        """
        alike = max(Counter(bots).values()) >= len(bots) - 1 and self.rivals < len(bots)
        if alike and not self.has_stranger:
            return 0
        self.seatings_needed = max(self.seatings_among(self.rivals), _STYLES * self.has_stranger)
        deals = max(hands // self.rotations // max(_SEATINGS, self.seatings_needed), 1)
        whole_orbits = deals - deals % len(bots) or deals
        return whole_orbits if deals < declared.GAME_HANDS.default and not self.carries else 0

    def seatings_among(self, rivals: int) -> int:
        """The games for a 95% chance of any one neighbour, and of meeting any one rival."""
        return 3 * max(others := self.table_size - 1, -(-rivals // others))

    def deals_in(self, rounds: Integers) -> Integers:
        """Only the last round may be short."""
        return np.minimum(self.deals - rounds * self.game_hands, self.game_hands)

    def set_up(self, lineup: Lineup) -> Rotation:
        rotation, hand, seats = new_record(Rotation), lineup.table.hand, self.table_size
        hand.entrants, hand.total_chips = seats, seats * self.stack
        use_stakes(hand, self.stakes)
        rotation.seats, rotation.stack = seats, self.stack
        rotation.count, rotation.carries = self.rotations, self.carries
        return rotation

    def play(
        self,
        lineup: Lineup,
        first: int,
        deals: Integers,
        groups: Integers,
        trace: Floats = _NO_TRACE,
        taken: Floats = _NO_TAKINGS,
    ) -> tuple[Integers, Floats, Integers]:
        """The (raw chips, adjusted chips, hands dealt) of games that may have so many `deals`.

        The raw are [game, group, rotation, seat], with seats in the order of `groups`. The
        adjusted are [game, group, seat], summed over the rotations; under `raw`, of the raw.

        For a single group, a `trace` of zeros gets the first games' running totals. It is
        [game, raw or adjusted, deal, seat]. And `taken` gets the chips of [game, winner, loser].
        """
        groups, seats = np.array(groups, np.int64, order="C"), self.table_size
        if groups.size and not 0 <= groups.min() <= groups.max() < len(lineup.players):
            raise ValueError("groups must hold indices into the lineup's players")
        table, rotation = lineup.table, self.set_up(lineup)
        scorer = cache = known = None
        if self.method == scoring.AIVAT:
            known = known_in(lineup, groups.reshape(-1, seats), self.stack / self.stakes.unit)
        if self.adjusts:
            longest = int(deals.max(initial=1))
            scorer = scoring.new_scorer(self.method, self.runouts, rotation, longest)
            cache = scoring.share_cache() if self.runouts is None and seats > 2 else None
        won = np.zeros((*groups.shape[:2], self.rotations, seats), np.int64)
        scores, dealt = np.zeros(groups.shape), np.zeros(len(groups), np.int64)
        results = won, scores, dealt, trace, taken
        _play(table, lineup.players, rotation, first, deals, groups, scorer, cache, known, *results)
        scores = scoring.rounded(scores, self.stack) if scorer else won.sum(axis=2).astype(float)
        return won, scores, dealt

    def score(
        self,
        lineup: Lineup,
        first: int,
        rounds: Integers,
        groups: Integers,
        taken: Floats = _NO_TAKINGS,
    ) -> Scores:
        """`taken` is as for `play`, but net, and in the unit of the scores."""
        deals, scale = self.deals_in(rounds), 100 / self.stakes.unit
        won, adjusted, dealt = self.play(lineup, first, deals, groups, taken=taken)
        taken[:] = (taken - taken.swapaxes(1, 2)) * scale
        raw, plain = won.sum(axis=2), won[:, :, 0].astype(float) * self.rotations
        totals = raw * scale, adjusted * scale, plain * scale
        return Scores(dealt, deals * self.rotations, *totals, (won == -self.stack).sum(axis=2))

    def with_busts(self, row: Standing, busts: Sample) -> Standing:
        if not self.carries:
            return row
        # A game can cost one stack at most, and win the others'.
        low, high = (it / self.game_hands for it in self.bounds)
        rates = [min(max(it, low), high) for it in (row.value, row.low, row.high)]
        row.value, row.low, row.high = rates
        chips = Estimate(*(it * self.game_hands * self.stakes.unit / 100 for it in rates))
        row.add(Carried(chips, busts.total * self.game_hands / (busts.weight or 1)))
        return row

    def unadjusted(self, scores: Sample, raw: Sample, plain: Sample, watched: bool) -> Raw:
        saving = if_finite(self.saving([scores], [plain]))
        return Raw(*Estimate.of(raw, self.bounds, watched), saving)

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


def if_finite(number: float) -> float | None:
    """JSON has no NaN or infinity."""
    return number if math.isfinite(number) else None
