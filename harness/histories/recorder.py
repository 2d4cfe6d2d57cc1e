"""Keeping hands as they are played, as `records`, and reading those back."""

import json
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, Self

import numpy as np

from evaluator.errors import masked
from evaluator.jit.kernels import kernel
from evaluator.jit.records import Ints, copy_bytes, new_record, offset, reader, record_address
from evaluator.rules.hand import HEADER_BYTES, MAX_ACTIONS, MAX_SEATS, Hand
from harness.engine.calls import seat_address
from harness.engine.objects import length_of
from harness.engine.table import Table, table_at
from harness.histories.hand import HandHistory, history_from, move_of
from harness.histories.records import PLACES, TURNS_AT, Recorded, recorded_at
from harness.seats.lineup import Lineup

_GAME, _WAITING = offset(Table, "game") // 8, offset(Hand, "waiting") // 8
_HEAD = struct.Struct("<3q")
_BODY = struct.Struct(f"<{len(PLACES)}q")
_MAX_REMARK = 1000
_TAPE_BYTES = 1 << 20
_PLACES_AT, _ACTIONS_AT = offset(Recorded, "game"), offset(Hand, "actions")


class Recorder:
    """While entered, calls `keep(game, record)` at the end of each hand that the lineup plays.

    The hands of lanes are kept late, in the order of their games. `watch` sees each record at once,
    and stops the recording by returning False.
    """

    def __init__(
        self,
        lineup: Lineup,
        keep: Callable[[int, bytes], object],
        watch: Callable[[bytes], bool] | None = None,
    ) -> None:
        table: Any = lineup.table
        self._lineup, self._table, self.keep, self.watch = lineup, table, keep, watch
        self._array = np.frombuffer(table.data, np.int64)
        self._words = self._array.data
        self._latest: Any = [-1, 0]  # the game of the latest record, and its number there
        self._early_turns = b""
        self._notes: dict[int, str] = {}
        self._turn_faults: dict[int, str] = {}
        self._other_faults: dict[int, str] = {}  # by entry, until a hand that it is dealt into
        self._callback = self._hand_ended  # a kernel holds only its address

    def __enter__(self) -> Self:
        self._table.recorder, self._lineup.on_every_fault = id(self._callback), self._meet_fault
        self._table.hand.waiting = 0
        self._lineup.context.notes, self._lineup.recorder = self._notes, self
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        vars(self).clear()  # it is in cycles, which would hold on to all that `keep` has kept

    def stop(self) -> None:
        """Let play go on at full speed, unrecorded."""
        self._table.recorder, self._lineup.on_every_fault = 0, None
        self._lineup.context.notes = self._lineup.recorder = None

    def _hand_ended(self, public: bytes) -> int:
        if self._words[_WAITING]:  # not ended after all: the hand is about to drop these turns
            self._early_turns += public[HEADER_BYTES:][: 8 * MAX_ACTIONS // 2]
            return 0
        game, latest = self._words[_GAME], self._latest
        latest[0], latest[1] = game, latest[1] + 1 if game == latest[0] else 0
        turns, self._early_turns = self._early_turns + public[HEADER_BYTES:], b""
        remarked = self._notes or self._turn_faults or self._other_faults
        remarks = self._take_remarks() if remarked else b""
        head = _HEAD.pack(len(turns) // 8, len(remarks), latest[1])
        self.keep(game, record := b"".join((head, self._array[PLACES].tobytes(), turns, remarks)))
        if self.watch and not self.watch(record):
            self.stop()
        return 0

    def _take_remarks(self) -> bytes:
        seated = self._table.hand.id.tolist()
        others = {
            seated.index(entry): self._other_faults.pop(entry)
            for entry in list(self._other_faults)
            if entry in seated
        }
        notes = {turn: masked(note)[:_MAX_REMARK] for turn, note in self._notes.items()}
        remarks = json.dumps([notes, self._turn_faults, others]).encode()
        self._notes.clear()
        self._turn_faults.clear()
        return remarks + b" " * (-len(remarks) % 8)

    def _meet_fault(self, kind: str, message: str) -> None:
        table, fault = self._table, f"{kind}: {message}"
        if self._words[_WAITING]:
            self._turn_faults[int(table.hand.actions_dropped + table.hand.action_count)] = fault
        else:
            self._other_faults[int(table["fault_player"])] = fault


class Tape:
    """Where machine code writes the records, so that Python hears of many at a time."""

    latest: Annotated[Ints, 2]  # as a `Recorder` keeps it
    next: int  # addresses
    end: int
    remarks: Annotated[Ints, 3]  # id() of each dict of notes or faults, which only Python can add


tape_at = reader(Tape)


@kernel
def _write(table_address: int, tape_address: int) -> int:
    """1 if the hand is now on the tape, or 0 to leave it to Python."""
    table, tape = table_at(table_address), tape_at(tape_address)
    turn_bytes = 8 * table.hand.action_count
    remarked = length_of(tape.remarks[0]) + length_of(tape.remarks[1]) + length_of(tape.remarks[2])
    if remarked or table.hand.actions_dropped or tape.next + TURNS_AT + turn_bytes > tape.end:
        return 0
    number = tape.latest[1] + 1 if table.game == tape.latest[0] else 0
    tape.latest[0], tape.latest[1] = table.game, number
    record = recorded_at(tape.next)
    record.turn_count, record.remark_bytes, record.number = table.hand.action_count, 0, number
    for word in range(len(PLACES)):
        copy_bytes(tape.next + _PLACES_AT + 8 * word, table_address + 8 * PLACES[word], 8)
    copy_bytes(tape.next + TURNS_AT, table_address + _ACTIONS_AT, turn_bytes)
    tape.next += TURNS_AT + turn_bytes
    return 1


class BulkRecorder(Recorder):
    """Calls `keep` with the same records, but with many of them end to end."""

    def __init__(self, lineup: Lineup, keep: Callable[[bytes], object]) -> None:
        super().__init__(lineup, lambda game, record: self._hold(record))
        self._keep_many, self._held = keep, bytearray()
        self._buffer, self._tape = np.empty(_TAPE_BYTES, np.uint8), new_record(Tape)
        self._tape.next, self._tape.latest[:] = self._buffer.ctypes.data, self._latest
        self._latest = memoryview(self._tape.latest)
        self._tape.end = self._buffer.ctypes.data + _TAPE_BYTES
        self._tape.remarks[:] = id(self._notes), id(self._turn_faults), id(self._other_faults)

    def __enter__(self) -> Self:
        table = self._table
        table.tape_writer, table.tape = seat_address(_write), record_address(self._tape)
        return super().__enter__()

    def stop(self) -> None:
        super().stop()
        self._table.tape_writer = 0
        self._hold(b"", is_last=True)

    def _hold(self, record: bytes, is_last: bool = False) -> None:
        """Take what is on the tape, and then a hand that `_write` has left to Python."""
        start = self._buffer.ctypes.data
        self._held += self._buffer[: self._tape.next - start].data
        self._held += record
        self._tape.next = start
        if is_last or len(self._held) >= _TAPE_BYTES:
            records, self._held = bytes(self._held), bytearray()
            self._keep_many(records)


def read_records(
    records: bytes, names: Sequence[str], games: range | None = None
) -> Iterator[HandHistory]:
    """The hands of records that lie end to end. `names` has one for each entry."""
    start = 0
    while start < len(records):
        turn_count, remark_bytes, number = _HEAD.unpack_from(records, start)
        words = _BODY.unpack_from(records, start + _HEAD.size)
        turns_at = start + _HEAD.size + _BODY.size
        start = turns_at + 8 * turn_count + remark_bytes
        if games is None or words[0] in games:
            hand = history_from(words, number, names)
            hand.turns += map(move_of, struct.unpack_from(f"<{turn_count}q", records, turns_at))
            if remark_bytes:
                _add_remarks(hand, *json.loads(records[start - remark_bytes : start]))
            yield hand


def entries_in(record: bytes) -> tuple[list[int], list[int]]:
    """Those that were dealt in, and the one behind each action."""
    words = memoryview(record)[: TURNS_AT + 8 * _HEAD.unpack_from(record)[0]].cast("q")
    ids = words[offset(Recorded, "id") // 8 :][:MAX_SEATS].tolist()
    return [it for it in ids if it >= 0], [ids[move_of(it).seat] for it in words[TURNS_AT // 8 :]]


def _add_remarks(
    hand: HandHistory, notes: dict[str, str], faults: dict[str, str], others: dict[str, str]
) -> None:
    for turn in notes.keys() | faults.keys():
        move = hand.turns[int(turn)]
        hand.turns[int(turn)] = move._replace(note=notes.get(turn, ""), fault=faults.get(turn, ""))
    for seat, fault in others.items():
        hand.seats[int(seat)].fault = fault
