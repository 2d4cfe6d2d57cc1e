"""Keeping hands as they are played, as `records`, and reading those back."""

import json
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from evaluator.errors import masked
from evaluator.jit.records import offset
from evaluator.rules.hand import HEADER_BYTES, MAX_ACTIONS, MAX_SEATS, Hand
from harness.engine.table import Table
from harness.histories.hand import HandHistory, history_from, move_of
from harness.histories.records import PLACES, TURNS_AT, Recorded
from harness.seats.lineup import Lineup

_GAME, _WAITING = offset(Table, "game") // 8, offset(Hand, "waiting") // 8
_HEAD = struct.Struct("<3q")
_BODY = struct.Struct(f"<{len(PLACES)}q")
_MAX_REMARK = 1000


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
        self._game, self._number = -1, 0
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

    def stop(self) -> None:
        """Let play go on at full speed, unrecorded."""
        self._table.recorder, self._lineup.on_every_fault = 0, None
        self._lineup.context.notes = self._lineup.recorder = None

    def _hand_ended(self, public: bytes) -> int:
        if self._words[_WAITING]:  # not ended after all: the hand is about to drop these turns
            self._early_turns += public[HEADER_BYTES:][: 8 * MAX_ACTIONS // 2]
            return 0
        game = self._words[_GAME]
        self._number = self._number + 1 if game == self._game else 0
        self._game = game
        turns, self._early_turns = self._early_turns + public[HEADER_BYTES:], b""
        remarked = self._notes or self._turn_faults or self._other_faults
        remarks = self._take_remarks() if remarked else b""
        head = _HEAD.pack(len(turns) // 8, len(remarks), self._number)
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
        return remarks

    def _meet_fault(self, kind: str, message: str) -> None:
        table, fault = self._table, f"{kind}: {message}"
        if self._words[_WAITING]:
            self._turn_faults[int(table.hand.actions_dropped + table.hand.action_count)] = fault
        else:
            self._other_faults[int(table["fault_player"])] = fault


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
