"""The course of a tournament: `start`, then `play_round` for as long as players are left."""

from typing import Any

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, several
from evaluator.jit.records import address_of
from evaluator.rules.hand import NO_SEAT
from harness.engine.games import set_level
from harness.engine.play import begin_game, clear_seats, enter, leave, play_hand, sit
from harness.engine.table import Table, player_at
from tournaments.contests.games.mtt.blinds import move_blinds
from tournaments.contests.games.mtt.prefetching import prefetch_after
from tournaments.contests.games.mtt.seating import draw_seats, reseat, stand_up
from tournaments.contests.games.mtt.state import Tournament

DISQUALIFIED = -1  # in place of a starting stack, and so below all who bust in that round
NOBODY = -1
_NO_FAULT = -1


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
        prefetch_after(tournament, index)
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
