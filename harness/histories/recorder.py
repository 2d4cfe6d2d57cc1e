"""Keeping hands as they are played, as records that are quick to make and safe to store.

A record is little-endian 64-bit words, as `Recorded` lists them, and then, if it has notes or
faults, JSON. Stored runs hold these, so a change
here is a new format version.
"""

import functools
import json
import math
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, Self, cast

import numpy as np

from evaluator.errors import masked
from evaluator.jit.masks import only
from evaluator.jit.records import Ints, layout, new_record, offset, reader
from evaluator.rules.actions import unpack_turn
from evaluator.rules.hand import HEADER_BYTES, MAX_ACTIONS, MAX_SEATS, NO_SEAT, Hand, PerSeat
from evaluator.rules.posting import post_forced_bets
from harness.engine.table import Table
from harness.histories.hand import HandHistory, Move, Seat
from harness.seats.lineup import Lineup


class Recorded:
    """The start of a record, for kernels. From `hand_number` on, the fields are the hand's own."""

    turn_count: int
    remark_bytes: int
    number: int
    game: int

    hand_number: int
    level: int
    players_left: int
    seats: int
    dealt: int
    button: int
    small_blind_seat: int
    big_blind_seat: int
    small_blind: int
    big_blind: int
    ante: int
    big_blind_ante: int
    board_size: int
    board: Annotated[Ints, 5]
    id: PerSeat
    starting_stack: PerSeat
    stack: PerSeat
    hole: Annotated[Ints, MAX_SEATS, 2]

    turns: Annotated[Ints, 1]  # and as many more as there are


recorded_at = reader(Recorded)
TURNS_AT = offset(Recorded, "turns")
_FIELDS = tuple(Recorded.__annotations__)[4:-1]
_GAME, _WAITING = offset(Table, "game") // 8, offset(Hand, "waiting") // 8
# The words of a table that a record copies, from `game` on.
PLACES = np.array(
    [_GAME]
    + [
        offset(Hand, name) // 8 + place
        for name in _FIELDS
        for place in range(math.prod(layout(Hand)[name].shape))
    ]
)
_HEAD = struct.Struct("<3q")
_BODY = struct.Struct(f"<{len(PLACES)}q")
_BOARD = 1 + _FIELDS.index("board")
_ID, _START, _FINISH, _HOLE = (_BOARD + 5 + MAX_SEATS * place for place in range(4))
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
            hand = _hand(words, number, names)
            hand.turns += map(_move, struct.unpack_from(f"<{turn_count}q", records, turns_at))
            if remark_bytes:
                _add_remarks(hand, *json.loads(records[start - remark_bytes : start]))
            yield hand


def entries_in(record: bytes) -> tuple[list[int], list[int]]:
    """Those that were dealt in, and the one behind each action."""
    words = memoryview(record)[: TURNS_AT + 8 * _HEAD.unpack_from(record)[0]].cast("q")
    ids = words[offset(Recorded, "id") // 8 :][:MAX_SEATS].tolist()
    return [it for it in ids if it >= 0], [ids[_move(it).seat] for it in words[TURNS_AT // 8 :]]


def history_of(hand: Hand, names: Sequence[str], game: int = 0) -> HandHistory:
    """Of a hand as it stands, with every seat's cards. `names` has one for each id."""
    if hand.actions_dropped:
        raise ValueError(f"the hand has over {MAX_ACTIONS:,} actions, and has dropped the first")
    words = np.frombuffer(cast(Any, hand).data, np.int64)[PLACES[1:]].tolist()
    history = _hand((game, *words), int(hand.hand_number), names)
    history.turns += map(_move, hand.actions[: hand.action_count].tolist())
    return history


def _hand(words: tuple[int, ...], number: int, names: Sequence[str]) -> HandHistory:
    game, deal, level, players_left, size, dealt, button, small_seat, big_seat = words[:9]
    small_blind, big_blind, ante, big_blind_ante, board_size = words[9:_BOARD]
    order, seats = _from_the_left(dealt, button), {}
    # No more of a stack than this can matter to what it posts, so the answers can be shared.
    short = tuple([min(words[_START + seat], ante + big_blind) for seat in order])
    posted = _posted(words[9 : _BOARD - 1], order, short, small_seat, big_seat)
    for seat, forced in zip(order, posted, strict=True):
        entry, hole = words[_ID + seat], words[_HOLE + 2 * seat : _HOLE + 2 * seat + 2]
        stacks = words[_START + seat], words[_FINISH + seat]
        seats[seat] = Seat(seat, names[entry], entry, *stacks, hole, *forced)
    if not big_blind:
        small_seat = big_seat = NO_SEAT
    stakes = small_blind, big_blind, ante, bool(big_blind_ante)
    board = words[_BOARD : _BOARD + board_size]
    places = size, button, small_seat, big_seat
    return HandHistory(game, number, seats, *places, *stakes, board, [], deal, level, players_left)


@functools.lru_cache(maxsize=1 << 12)
def _posted(
    stakes: tuple[int, ...], seats: tuple[int, ...], stacks: tuple[int, ...], small: int, big: int
) -> list[tuple[int, int]]:
    """The ante and the blind that each of these seats posts, by the rules."""
    hand = new_record(Hand)
    hand.small_blind, hand.big_blind, hand.ante, hand.big_blind_ante = stakes
    hand.small_blind_seat, hand.big_blind_seat = small, big
    hand.dealt, hand.stack[list(seats)] = sum(map(only, seats)), stacks
    post_forced_bets(hand)
    left, bets = hand.stack.tolist(), hand.bet.tolist()
    return [(had - left[it] - bets[it], bets[it]) for it, had in zip(seats, stacks, strict=True)]


@functools.cache
def _from_the_left(dealt: int, button: int) -> tuple[int, ...]:
    clockwise = [(button + step) % MAX_SEATS for step in range(1, MAX_SEATS + 1)]
    return tuple(seat for seat in clockwise if dealt >> seat & 1)


@functools.lru_cache(maxsize=1 << 14)
def _move(word: int) -> Move:
    return Move(*unpack_turn(word))


def _add_remarks(
    hand: HandHistory, notes: dict[str, str], faults: dict[str, str], others: dict[str, str]
) -> None:
    for turn in notes.keys() | faults.keys():
        move = hand.turns[int(turn)]
        hand.turns[int(turn)] = move._replace(note=notes.get(turn, ""), fault=faults.get(turn, ""))
    for seat, fault in others.items():
        hand.seats[int(seat)].fault = fault
