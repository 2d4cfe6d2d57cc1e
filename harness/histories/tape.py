"""Recording in bulk: machine code writes the records, and Python hears of many at a time."""

from collections.abc import Callable
from typing import Self

import numpy as np

from evaluator.jit.kernels import kernel
from evaluator.jit.records import copy_bytes, new_record, offset, reader, record_address
from evaluator.rules.hand import Hand
from harness.engine.calls import seat_address
from harness.engine.table import table_at
from harness.histories.recorder import Recorder
from harness.histories.records import PLACES, TURNS_AT, Recorded, recorded_at
from harness.seats.lineup import Lineup

_TAPE_BYTES = 1 << 20
_PLACES_AT, _ACTIONS_AT = offset(Recorded, "game"), offset(Hand, "actions")


class Tape:
    next: int  # addresses
    end: int
    game: int  # of the latest record
    number: int
    remarked: bool  # Python has a note or a fault to add


tape_at = reader(Tape)


@kernel
def _write(table_address: int, tape_address: int) -> int:
    """1 if the hand is now on the tape, or 0 to leave it to Python."""
    table, tape = table_at(table_address), tape_at(tape_address)
    turn_bytes = 8 * table.hand.action_count
    if tape.remarked or table.hand.actions_dropped or tape.next + TURNS_AT + turn_bytes > tape.end:
        return 0
    tape.number = tape.number + 1 if table.game == tape.game else 0
    tape.game = table.game
    record = recorded_at(tape.next)
    record.turn_count, record.remark_bytes, record.number = table.hand.action_count, 0, tape.number
    for word in range(len(PLACES)):
        copy_bytes(tape.next + _PLACES_AT + 8 * word, table_address + 8 * PLACES[word], 8)
    copy_bytes(tape.next + TURNS_AT, table_address + _ACTIONS_AT, turn_bytes)
    tape.next += TURNS_AT + turn_bytes
    return 1


class _Notes(dict[int, str]):
    """Marks the tape whenever a bot makes a note."""

    def __init__(self, tape: Tape) -> None:
        self._tape = tape

    def __setitem__(self, turn: int, note: str) -> None:
        self._tape.remarked = True
        super().__setitem__(turn, note)


class BulkRecorder(Recorder):
    """Calls `keep` with the same records, but with many of them end to end."""

    def __init__(self, lineup: Lineup, keep: Callable[[bytes], object]) -> None:
        super().__init__(lineup, self._hold)
        self._keep_many, self._held = keep, bytearray()
        self._buffer, self._tape = np.empty(_TAPE_BYTES, np.uint8), new_record(Tape)
        self._tape.next, self._tape.game = self._buffer.ctypes.data, -1
        self._tape.end = self._buffer.ctypes.data + _TAPE_BYTES
        self._notes = _Notes(self._tape)

    def __enter__(self) -> Self:
        table = self._table
        table.tape_writer, table.tape = seat_address(_write), record_address(self._tape)
        return super().__enter__()

    def stop(self) -> None:
        super().stop()
        self._table.tape_writer = 0
        self._empty_tape()
        self._pass_on()

    def _meet_fault(self, kind: str, message: str) -> None:
        self._tape.remarked = True
        super()._meet_fault(kind, message)

    def _hand_ended(self, public: bytes) -> int:
        """For a hand that `_write` has left."""
        tape = self._tape
        self._game, self._number = tape.game, tape.number
        reply = super()._hand_ended(public)
        tape.game, tape.number = self._game, self._number
        tape.remarked = bool(self._notes or self._turn_faults or self._other_faults)
        return reply

    def _hold(self, game: int, record: bytes) -> None:
        self._empty_tape()
        self._held += record
        if len(self._held) >= _TAPE_BYTES:
            self._pass_on()

    def _empty_tape(self) -> None:
        start = self._buffer.ctypes.data
        self._held += self._buffer[: self._tape.next - start].data
        self._tape.next = start

    def _pass_on(self) -> None:
        records, self._held = bytes(self._held), bytearray()
        self._keep_many(records)
