"""Tournaments, scored by return.

The course of one is `start`, then `play_round` for as long as players are left.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.arrays import Integers
from evaluator.jit.intrinsics import prefetch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, several
from evaluator.jit.records import address_of, new_record
from evaluator.rules.hand import MAX_SEATS, NO_SEAT
from harness.engine.games import set_level
from harness.engine.play import begin_game, clear_seats, enter, leave, play_hand, sit
from harness.engine.table import Table, player_at
from harness.seats.lineup import Lineup
from tournaments.contests.games.contest import Contest, Scores
from tournaments.contests.games.mtt.seating import draw_seats, move_blinds, reseat, stand_up
from tournaments.contests.games.mtt.state import Tournament
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.payouts import Finishes, read_payouts
from tournaments.contests.options.reading import Options
from tournaments.contests.options.structures import read_structure
from tournaments.contests.results.parts import Firsts
from tournaments.contests.results.standings import ROI
from tournaments.stats import Sample

DISQUALIFIED = -1  # in place of a starting stack, and so below all who bust in that round
NOBODY = -1
_NO_FAULT = -1

_LINE_BYTES = 64
_FEWEST_TABLES = 100  # fewer stay in the cache anyway
# `winners` is how many share first place.
_SUMMARY = np.dtype(
    [("hands", np.int64), ("rounds", np.uint32), ("capped", bool), ("winners", np.uint16)]
)


@kernel
def register(tournament: Tournament, players: Any, field: Any) -> None:
    """`field` has an index into `players` for each entry, and then NOBODY to fill it out."""
    tournament.entrants = 0
    for player in field:
        if player == NOBODY:
            break
        tournament.player[tournament.entrants] = address_of(players[player])
        tournament.entrants += 1


@kernel
def start(table: Table, tournament: Tournament, levels: Any, game: int, again: bool) -> None:
    """Call `register` first.

    `again` is for another tournament within one game, which has the same draw, cards and seeds.
    """
    calls = table.calls if again else 0
    begin_game(table, game)
    table.calls = calls
    set_level(table.hand, levels, tournament.first_level)
    tournament.rounds = tournament.capped = 0
    tournament.left = tournament.standing_count = table.hand.entrants = tournament.entrants
    tournament.total_chips = 0
    for entry in range(tournament.entrants):
        enter(table, player_at(tournament.player[entry]), entry)
        tournament.standing[entry] = entry
        tournament.chips[entry] = tournament.first_chips[entry]
        tournament.total_chips += tournament.chips[entry]
        tournament.place[entry] = tournament.big_blind_round[entry] = 0
    draw_seats(table, tournament)
    _disqualify(tournament)
    _end_round(table, tournament)


@kernel
def play_round(table: Table, tournament: Tournament, levels: Any) -> None:
    """The tables play at once, as far as bots can tell: nobody is out until all have played."""
    level = tournament.first_level + tournament.rounds // tournament.level_hands
    set_level(table.hand, levels, level)
    table.hand.players_left, table.hand.total_chips = tournament.left, tournament.total_chips
    tournament.rounds += 1
    table.fault = _NO_FAULT
    for index in range(tournament.tables):
        _prefetch_after(tournament, index)
        number = tournament.open[index]
        if several(tournament.taken[number]):  # at tables of two, one player may be left over
            _play_table(table, tournament, number)
    if table.fault != _NO_FAULT:  # every strike is a fault
        _disqualify(tournament)
    _end_round(table, tournament)


@inline
def _play_table(table: Table, tournament: Tournament, number: int) -> None:
    hand = table.hand
    dealt, hand.button, small, hand.big_blind_seat = move_blinds(tournament, number)
    hand.small_blind_seat = small if holds(dealt, small) else NO_SEAT
    tournament.big_blind_round[tournament.seated[number, hand.big_blind_seat]] = tournament.rounds
    clear_seats(table, tournament.seats)
    for seat in each(dealt):
        entry = tournament.seated[number, seat]
        sit(table, seat, player_at(tournament.player[entry]), tournament.chips[entry])
    play_hand(table)
    for seat in each(dealt):
        entry = tournament.seated[number, seat]
        tournament.chips[entry] = hand.stack[seat]
        if not hand.stack[seat]:
            tournament.starting_chips[entry] = hand.starting_stack[seat]


@kernel
def _disqualify(tournament: Tournament) -> None:
    for entry in range(tournament.entrants):
        if not tournament.place[entry] and player_at(tournament.player[entry]).struck_out:
            tournament.total_chips -= tournament.chips[entry]
            tournament.chips[entry], tournament.starting_chips[entry] = 0, DISQUALIFIED


@kernel
def _end_round(table: Table, tournament: Tournament) -> None:
    for index in range(tournament.tables):
        number = tournament.open[index]
        for seat in each(tournament.taken[number]):
            if not tournament.chips[tournament.seated[number, seat]]:
                stand_up(tournament, number, seat)
    gone = tournament.standing_count
    if gone:
        _give_places(tournament)
    if tournament.left < 2 or tournament.rounds == tournament.max_rounds:
        _finish(tournament)
        dismiss(table, tournament)
    elif gone:
        reseat(table, tournament)


@kernel
def dismiss(table: Table, tournament: Tournament) -> None:
    """Tell every entry that the game is over. A tournament that is played out does this itself."""
    for entry in range(tournament.entrants):
        leave(table, player_at(tournament.player[entry]))


@inline
def _finish(tournament: Tournament) -> None:
    """Place all who are left by their chips, which they keep."""
    tournament.capped = tournament.left > 1
    for entry in range(tournament.entrants):
        if not tournament.place[entry]:
            tournament.starting_chips[entry] = tournament.chips[entry]
            tournament.standing[tournament.standing_count] = entry
            tournament.standing_count += 1
    _give_places(tournament)


@kernel
def _give_places(tournament: Tournament) -> None:
    """Those standing take the lowest places left. More starting chips are better; equal tie."""
    standing, chips = tournament.standing, tournament.starting_chips
    count, place = tournament.standing_count, 0
    _sort_falling(standing, count, chips)
    tournament.left -= count
    for index in range(count):
        if index == 0 or chips[standing[index]] < chips[standing[index - 1]]:
            place = tournament.left + index + 1
        tournament.place[standing[index]] = place
    tournament.standing_count = 0


@inline
def _sort_falling(entries: Any, count: int, keys: Any) -> None:
    """Shellsort, since numba's own sort allocates."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1
        for index in range(gap, count):
            entry = entries[index]
            while index >= gap and keys[entries[index - gap]] < keys[entry]:
                entries[index] = entries[index - gap]
                index -= gap
            entries[index] = entry


@inline
def _prefetch_after(tournament: Tournament, index: int) -> None:
    """The next table's bots, and the players after those, whose records say where theirs are.

    10,000 entries outgrow the processor's cache, and this then saves about a tenth of the time.
    """
    if tournament.tables >= _FEWEST_TABLES and index + 2 < tournament.tables:
        following, later = tournament.open[index + 1], tournament.open[index + 2]
        for seat in each(tournament.taken[following]):
            state = player_at(tournament.player[tournament.seated[following, seat]]).state
            for line in range(3):
                prefetch(state + line * _LINE_BYTES)
        for seat in each(tournament.taken[later]):
            for line in range(2):
                prefetch(tournament.player[tournament.seated[later, seat]] + line * _LINE_BYTES)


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
