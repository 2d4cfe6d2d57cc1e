"""From a `HandState` to a `HandHistory`, and back."""

from collections.abc import Sequence

from evaluator.errors import InputError
from evaluator.jit.records import new_record
from evaluator.rules.actions import Action, Kind
from evaluator.rules.hand import NO_SEAT, Hand
from harness.bot.referee import IllegalAction
from harness.bot.state import HandState
from harness.histories.hand import HandHistory
from harness.histories.recorder import history_of


def from_state(state: HandState, names: Sequence[str] | None) -> HandHistory:
    hand = new_record(Hand, bytearray(state._block))
    if names is not None and len(names) != hand.seats:
        raise InputError(f"names has {len(names)}, and the hand has {hand.seats} seats.")
    ids, hand.id[: hand.seats] = hand.id.tolist(), range(hand.seats)
    history = history_of(hand, names or [f"seat {seat}" for seat in range(hand.seats)])
    for number, seat in history.seats.items():
        seat.id, seat.finishing_stack = ids[number], seat.finishing_stack if state.over else None
    return history


def to_state(history: HandHistory, turns: int | None, seed: int | None) -> HandState:
    seats = history.seats
    size = max(history.table_size, max(seats) + 1)
    blind_seats = history.small_blind_seat, history.big_blind_seat
    state = HandState(
        [seats[seat].starting_stack if seat in seats else 0 for seat in range(size)],
        (history.small_blind, history.big_blind),
        ante=history.ante,
        big_blind_ante=history.big_blind_ante and history.ante > 0,
        button=history.button,
        blind_seats=_unused_blinds(history) if blind_seats[1] == NO_SEAT else blind_seats,
        holes={number: seat.hole for number, seat in seats.items() if len(seat.hole) == 2},
        board=history.board,
        seed=seed,
    )
    hand = new_record(Hand, state._block)
    hand.hand_number, hand.level = history.deal, history.level
    hand.players_left = history.players_left
    hand.id[list(seats)] = [seat.id for seat in seats.values()]
    posted = from_state(state, None).seats
    for number, seat in seats.items():
        if (seat.ante, seat.blind) != (posted[number].ante, posted[number].blind):
            raise InputError(f"Seat {number} posted a straddle or another bet that our games lack.")
    if turns is not None and not 0 <= turns <= len(history.turns):
        raise InputError(f"turns must be from 0 to {len(history.turns)}, not {turns}.")
    for number, turn in enumerate(history.turns[:turns]):
        if turn.seat != state.seat:
            raise IllegalAction(f"Turn {number} is seat {turn.seat}'s, which is not to act.")
        state.apply(Action(Kind(turn.kind), turn.amount))
    return state


def _unused_blinds(history: HandHistory) -> tuple[int, int]:
    """With antes alone the seats do not matter, but a dead button needs some."""
    return NO_SEAT, next(iter(history.seats))
