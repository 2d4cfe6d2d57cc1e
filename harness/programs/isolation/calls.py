"""Calls to an isolated bot as they cross to its process: each is a `Call`, then the public bytes.

Kernels write and make them, so one message carries a call for each game in flight at little cost.
"""

import struct
from collections.abc import Iterator
from typing import Any

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.records import address_of, copy_bytes, layout, reader
from evaluator.rules.actions import MIX, kind_of
from evaluator.rules.hand import PUBLIC_AT, Public, public_size
from harness.bot.base import GAME_END
from harness.engine.asking import call_bot
from harness.engine.objects import call_python, shared
from harness.engine.table import player_at, table_at
from harness.seats.batched import BatchSeat, buffer_at

ACT = -1  # the kind of a call is this, or a hook, or 0 for the end of a hand


class Call:
    lane: int  # 0 is for games that are played in turn
    kind: int
    size: int


class LaneSeat(BatchSeat):
    lane: int
    waits: bool  # for other games, and so is in no call meanwhile


call_at, lane_seat_at = reader(Call), reader(LaneSeat)
_CALL_BYTES = layout(Call).itemsize
MOST_BYTES = _CALL_BYTES + layout(Public).itemsize


def calls_in(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The lane and the public bytes of each."""
    at = 0
    while at < len(data):
        lane, _, size = struct.unpack_from("=3q", data, at)
        yield lane, data[at + _CALL_BYTES : (at := at + _CALL_BYTES + size)]


@inline
def _join(address: int, player: int, kind: int) -> int:
    table, seat = table_at(address), lane_seat_at(player_at(player).state)
    buffer = buffer_at(seat.buffer)
    call = call_at(buffer.rows + buffer.count)
    call.lane, call.kind = seat.lane, kind
    call.size = 0 if kind == GAME_END else public_size(table.hand)  # it may be another's by now
    copy_bytes(address_of(call) + _CALL_BYTES, address + PUBLIC_AT, call.size)
    buffer.count += _CALL_BYTES + call.size
    table.called = -1 if seat.waits else table.called
    return call_python(seat.park, shared(seat.queue))


@kernel
def join_to_act(table: int, player: int) -> int:
    return _join(table, player, ACT)


@kernel
def join_to_hear(table: int, player: int) -> int:
    return _join(table, player, table_at(table).hook)


@kernel
def make_calls(tables: Any, at: int, end: int, replies: Any, length: int, notes: int) -> Any:
    """Stop after a fault, a mix or a note. Returns the next call's address, the count of replies,
    and the lane at which it stopped, or -1. `length` is the id() of `len`, to call on `notes`."""
    count = 0
    while at < end:
        call = call_at(at)
        table = table_at(tables[call.lane])
        player, at = player_at(table.player[0]), at + _CALL_BYTES + call.size
        copy_bytes(address_of(table) + PUBLIC_AT, at - call.size, call.size)
        table.offered_count, table.hook = 0, max(call.kind, 0)
        hearing = player.on_hook if call.kind else player.hand_ended
        reply = call_bot(table, player, player.act if call.kind == ACT else hearing)
        replies[count], count = reply, count + 1
        if kind_of(reply) in (0, MIX) or call_python(length, shared(notes)):
            return at, count, call.lane
    return at, count, -1
