"""The dead button: the big blind moves to the next player due it, and the rest follow it."""

from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.jit.masks import between, holds, next_seat, only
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
