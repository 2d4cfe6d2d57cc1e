"""`HandState` as a compiled bot has it: an array of the hand's words, freed like any other."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, errors
from numba.extending import intrinsic, make_attribute_wrapper, register_model

from evaluator.holdings import HANDS
from evaluator.jit.records import copy_bytes, layout
from evaluator.jit.streams import STEP
from evaluator.rules.chance import uniform
from evaluator.rules.hand import HEADER_BYTES, PUBLIC_AT, hand_at
from harness.bot import spot, stepping
from harness.bot.modelling import ask_model, hold, start_answers
from harness.bot.ranges import rows_of
from harness.bot.spot import HandState, IllegalAction, Spot, code_of, reply_of
from harness.compiler import structs
from harness.compiler.structs import INLINED, by_type, compile_as, jitted_only
from harness.compiler.views import ACTION, as_spot, as_word, members_of, view_struct
from harness.engine.asking import add_reply
from harness.engine.table import TABLE_BYTES, Player, player_at, table_at

_FIXED_WORDS = (PUBLIC_AT + HEADER_BYTES) // 8
_TABLE_WORDS = (TABLE_BYTES + layout(Player).itemsize) // 8


class StateType(types.Type):  # type: ignore[misc]
    arrays = ("block",)


def _maker(kind: Any) -> Any:
    """A function for jitted code that makes a value of this type from a tuple of its arrays."""

    def make(context: Any, arrays: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            context.nrt.incref(builder, arrays, arguments[0])
            return cgutils.make_anonymous_struct(
                builder, cgutils.unpack_tuple(builder, arguments[0])
            )

        return kind(arrays), lower

    return intrinsic(make)


_as_state = _maker(StateType("HandState"))
# As in Python, a state's spot is a copy that outlasts it, and shares its stream.
_as_kept_spot = _maker(view_struct(Spot, "Spot of a HandState", owned_at=PUBLIC_AT))


def _view_of(state: Any) -> Any:
    words = np.empty(_FIXED_WORDS + state._block[spot.ACTION_COUNT], np.int64)
    copy_bytes(int(np.int64(words.ctypes.data)), state._address, words.nbytes)
    return _as_kept_spot((words, state._block))


def _refuse(state: Any, action: Any) -> None:
    raise IllegalAction("That action is not legal in this state.")


@by_type(code_of)
def _code_of(action: Any) -> Any:
    if action != ACTION:
        raise errors.TypingError("an Action is needed here, from every path that returns one")
    return lambda action: as_word(action)


@by_type(reply_of)
def _reply_of(bots: Any, state: Any) -> Any:
    """A bot cannot keep its spot, so this one needs no copy."""
    if not isinstance(bots, types.BaseTuple):
        return lambda bots, state: code_of(bots.act(_as_kept_spot((state._block, state._block))))

    def by_seat(bots: Any, state: Any) -> Any:
        if len(bots) != hand_at(state._address).seats:
            raise ValueError("play_out takes one bot, or one for each seat")
        return _reply_at(bots, state.seat, state)

    return by_seat


@jitted_only
def _reply_at(bots: Any, place: Any, state: Any) -> Any:
    """numba cannot index a tuple of different bots, so this peels them off."""
    if len(bots) == 1:
        return lambda bots, place, state: reply_of(bots[0], state)
    return lambda bots, place, state: (
        _reply_at(bots[1:], place - 1, state) if place else reply_of(bots[0], state)
    )


@by_type(rows_of)
def _rows_of(ranges: Any, seats: Any) -> Any:
    if isinstance(ranges, types.BaseTuple):
        return lambda ranges, seats: rows_of(np.stack(ranges), seats)
    if not isinstance(ranges, types.Array) or ranges.ndim > 2:
        return None
    if ranges.dtype != types.float64 or ranges.layout != "C":
        return lambda ranges, seats: rows_of(np.ascontiguousarray(ranges.astype(np.float64)), seats)

    def as_rows(ranges: Any, seats: Any) -> Any:
        if ranges.shape[-1] != HANDS:
            raise ValueError("a range has 1,326 weights, in the order of evaluator.COMBOS")
        return ranges.reshape(ranges.size // HANDS, HANDS)

    return as_rows


def _ask_model(model: Any, state: Any, weights: Any, actions: Any, mixes: Any) -> int:
    return _ask_in(np.zeros(_TABLE_WORDS, np.int64), model, state, weights, actions, mixes)


def _ask_in(room: Any, model: Any, state: Any, weights: Any, actions: Any, mixes: Any) -> int:
    """`room` is for a table and a player of its own, as only there is a mix not drawn at once."""
    address = int(np.int64(room.ctypes.data))
    table, player = table_at(address), player_at(address + TABLE_BYTES)
    stepping.copy(address, state._address)
    table.player[table.hand.seat], player.stream = address + TABLE_BYTES, table.hand.own_stream
    player.next_number = uniform(player.stream + STEP)
    count = start_answers(table.hand, actions, mixes)
    for hand in range(HANDS):
        if weights[hand]:
            hold(table.hand, hand)
            table.offered_count = 0
            reply = code_of(model.act(as_spot(address + PUBLIC_AT)))
            count = add_reply(table, reply, actions, mixes, count, hand)
    return count


compile_as(ask_model, _ask_model)
compile_as(_ask_in, _ask_in)
register_model(StateType)(structs.ArraysModel)
make_attribute_wrapper(StateType, "block", "_block")
_address = property(lambda state: np.int64(state._block.ctypes.data))
structs.compile_members(StateType, members_of(HandState) | {"_address": _address}, INLINED)
compile_as(spot.new_state, lambda: _as_state((np.empty(spot.WORDS, np.int64),)))
compile_as(spot.view_of, _view_of)
compile_as(spot.refuse, _refuse)
