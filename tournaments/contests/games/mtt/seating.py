"""Who sits where: the draw, breaking tables and balancing them, and who has the blinds.

The button is dead: the big blind moves to the next player due it, and the rest follow it.

A search for the shortest or longest table goes on from where the last one stopped. So a round's
moves take a few laps of the tables, however many moves there are.
"""

from evaluator.jit.intrinsics import count_bits, lowest_bit
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import between, each, holds, next_seat, only
from evaluator.rules.hand import MAX_SEATS
from harness.engine.play import draw_below
from harness.engine.table import Table
from tournaments.contests.games.mtt.state import Tournament


@inline
def due_big_blind(tournament: Tournament, number: int) -> int:
    return next_seat(tournament.taken[number], tournament.last_big_blind[number])


@inline
def seat_before(seats: int, later: int) -> int:
    """The first of `seats` anticlockwise from `later`."""
    seat = next_seat(seats, later)
    for _ in range(count_bits(seats & ~only(later)) - 1):
        seat = next_seat(seats, seat)
    return seat


@inline
def _strictly_between(after: int, before: int) -> int:
    return between(after, before) & ~only(before)


@inline
def give_small_blind(tournament: Tournament, number: int, seat: int) -> None:
    """Start the blinds afresh, with the next small blind on this seat."""
    tournament.last_big_blind[number] = seat
    tournament.last_small_blind[number] = seat_before(tournament.taken[number], seat)


@inline
def next_blinds(dealt: int, last_small: int, last_big: int) -> tuple[int, int, int, int]:
    """(the seats dealt in, the button, the small blind, the big blind) for a table's next hand.

    The button and the small blind may be on empty seats.
    """
    button, small, big = last_small, last_big, next_seat(dealt, last_big)
    if count_bits(dealt) == 2:
        button = small = next_seat(dealt, big)
    else:
        # A newcomer between the button and the small blind waits a hand, if three can play.
        playing = dealt & ~_strictly_between(button, small)
        if count_bits(playing) > 2 and holds(_strictly_between(big, small), button):
            dealt = playing
        else:
            button = seat_before(dealt, small)
    return dealt, button, small, big


@inline
def move_blinds(tournament: Tournament, number: int) -> tuple[int, int, int, int]:
    small, big = tournament.last_small_blind[number], tournament.last_big_blind[number]
    dealt, button, small, big = next_blinds(tournament.taken[number], small, big)
    tournament.last_small_blind[number], tournament.last_big_blind[number] = small, big
    return dealt, button, small, big


@inline
def tables_needed(tournament: Tournament) -> int:
    return -(-tournament.left // tournament.seats)


@inline
def _empty_seats(tournament: Tournament, number: int) -> int:
    return int((only(tournament.seats) - 1) & ~tournament.taken[number])


@inline
def _set_taken(tournament: Tournament, number: int, seats: int) -> None:
    tournament.with_size[count_bits(tournament.taken[number])] -= 1
    tournament.with_size[count_bits(seats)] += 1
    tournament.taken[number] = seats


@inline
def stand_up(tournament: Tournament, number: int, seat: int) -> None:
    _set_taken(tournament, number, tournament.taken[number] & ~only(seat))
    tournament.standing[tournament.standing_count] = tournament.seated[number, seat]
    tournament.standing_count += 1


@inline
def _sit_down(tournament: Tournament, number: int, seat: int) -> None:
    """Seat the last of those standing."""
    _set_taken(tournament, number, tournament.taken[number] | only(seat))
    tournament.standing_count -= 1
    tournament.seated[number, seat] = tournament.standing[tournament.standing_count]


@inline
def _fewest(tournament: Tournament) -> int:
    size = 0
    while not tournament.with_size[size]:
        size += 1
    return size


@inline
def _most(tournament: Tournament) -> int:
    size = tournament.seats
    while not tournament.with_size[size]:
        size -= 1
    return size


@inline
def _find(tournament: Tournament, size: int, index: int) -> int:
    """The first index in `open`, going round from this one, of a table with so many players."""
    while count_bits(tournament.taken[tournament.open[index]]) != size:
        index = index + 1 if index + 1 < tournament.tables else 0
    return index


@inline
def _draw_seat(table: Table, seats: int) -> int:
    for _ in range(draw_below(table, count_bits(seats))):
        seats &= seats - 1
    return lowest_bit(seats)


@kernel
def _seat_those_standing(table: Table, tournament: Tournament) -> None:
    """In random order, each takes a random seat at a shortest table."""
    standing, index = tournament.standing, draw_below(table, tournament.tables)
    while tournament.standing_count:
        drawn, last = draw_below(table, tournament.standing_count), tournament.standing_count - 1
        standing[drawn], standing[last] = standing[last], standing[drawn]
        index = _find(tournament, _fewest(tournament), index)
        number = tournament.open[index]
        _sit_down(tournament, number, _draw_seat(table, _empty_seats(tournament, number)))


@kernel
def draw_seats(table: Table, tournament: Tournament) -> None:
    """Open the tables that those standing need, and draw their seats and the first buttons."""
    tournament.tables = tables_needed(tournament)
    for size in range(MAX_SEATS + 1):
        tournament.with_size[size] = 0 if size else tournament.tables
    for number in range(tournament.tables):
        tournament.open[number], tournament.taken[number] = number, 0
    _seat_those_standing(table, tournament)
    for number in range(tournament.tables):
        give_small_blind(tournament, number, _draw_seat(table, tournament.taken[number]))


@inline
def _break_tables(tournament: Tournament, keep: int) -> None:
    """The shortest go first, so that the fewest players move."""
    index = 0
    while tournament.tables > keep:
        index = _find(tournament, _fewest(tournament), index % tournament.tables)
        number = tournament.open[index]
        for seat in each(tournament.taken[number]):
            stand_up(tournament, number, seat)
        tournament.with_size[0] -= 1
        tournament.tables -= 1
        tournament.open[index] = tournament.open[tournament.tables]


@inline
def _balance(table: Table, tournament: Tournament) -> None:
    longest = shortest = draw_below(table, tournament.tables)
    while _most(tournament) - _fewest(tournament) > 1:
        longest = _find(tournament, _most(tournament), longest)
        shortest = _find(tournament, _fewest(tournament), shortest)
        source, target = tournament.open[longest], tournament.open[shortest]
        stand_up(tournament, source, due_big_blind(tournament, source))
        if count_bits(tournament.taken[target]) == 1:  # else the newcomer might be the small blind
            give_small_blind(tournament, target, lowest_bit(tournament.taken[target]))
        # Two seats are empty, so this is never the latest big blind's, which is the next small.
        seat = next_seat(_empty_seats(tournament, target), tournament.last_big_blind[target])
        _sit_down(tournament, target, seat)


@inline
def _spare_the_latest_big_blind(tournament: Tournament) -> None:
    """Not even a redraw gives a player the big blind twice running on reaching heads-up."""
    seat = due_big_blind(tournament, 0)
    due, other = tournament.seated[0, seat], tournament.seated[0, tournament.last_big_blind[0]]
    if tournament.big_blind_round[other] < tournament.big_blind_round[due] == tournament.rounds:
        give_small_blind(tournament, 0, seat)


@kernel
def reseat(table: Table, tournament: Tournament) -> None:
    """After players have gone out, with two or more left."""
    if tournament.tables == 1:
        return
    final_table = tables_needed(tournament) == 1
    _break_tables(tournament, 0 if final_table else tables_needed(tournament))
    if final_table:
        draw_seats(table, tournament)
        if tournament.left == 2:
            _spare_the_latest_big_blind(tournament)
    else:
        _seat_those_standing(table, tournament)
        _balance(table, tournament)
