"""The seat of a `PushFoldBot`: a jitted look-up in a table that its method fills as needed.

Rows are keyed on only those facts that the method has been seen to read, so a bot that looks at
its cards alone has one row. Reading a new fact, or running out of rows, empties the table.
"""

from typing import Annotated, Any

import numpy as np
from numpy import uint64

from evaluator.cards import hand_class
from evaluator.intrinsics import count_bits
from evaluator.jit import inline, kernel
from evaluator.streams import STEP
from harness.actions import FOLD, RAISE, encode
from harness.asking import DONE, declare, room_to_declare
from harness.chance import uniform
from harness.masks import between, each, only
from harness.native.calls import seat_address
from harness.native.objects import call_python, python_bytes
from harness.native.records import (
    Floats,
    Ints,
    address_of,
    new_record,
    offset,
    reader,
    record_address,
)
from harness.pushfold import DEEPEST_M, FACTS, PushFoldBot, PushFoldSpot, ask
from harness.seats.seat import Context, Seat
from harness.table import PREFLOP, Player, Table, player_at, table_at

_FACT_COUNT = len(FACTS)
_IN_FREEZEOUT = list(FACTS).index("in_freezeout")
_ROWS = 1 << 14
_SLOT_BITS = 15
_SLOTS = 1 << _SLOT_BITS
_UNKNOWN = -1.0


class Chart:
    """One bot's answers so far. Memory is touched only as rows come into use."""

    hand_class: int  # the question, which is what Python is sent
    facts: Annotated[Ints, _FACT_COUNT]
    answer: Annotated[Floats, 1]
    read: Annotated[Ints, 1]  # the mask of the facts that the last answer depended on
    ask: int  # id() of the Python function
    keyed_on: Annotated[Ints, 2]  # out of a freezeout, and in one, where exact stacks often matter
    rows_used: int
    slots: Annotated[Ints, _SLOTS]  # a hash table of rows; 0 is a free slot
    keys: Annotated[Ints, _ROWS, _FACT_COUNT]
    chances: Annotated[Floats, _ROWS, 169]


class Draw:
    """One entry's number for this hand, and the span that its play so far has shown it to be in."""

    chart: int
    hand: int
    number: float
    low: float
    high: float


chart_at, draw_at = reader(Chart), reader(Draw)
_QUESTION_BYTES = offset(Chart, "answer")


@inline
def gather_facts(table: Table, facts: Any) -> None:
    """Write the facts of the turn in the order of FACTS."""
    seat, largest = table.seat, 0
    for other in each(table.live & ~only(seat)):
        largest = max(largest, table.starting_stack[other])
    facts[0] = table.stack[seat]
    facts[1] = table.starting_stack[seat]
    facts[2] = largest
    facts[3] = min(largest, table.starting_stack[seat])
    facts[4] = table.small_blind
    facts[5] = table.min_bet
    facts[6] = table.big_blind > 0
    facts[7] = table.ante
    facts[8] = count_bits(table.dealt & between(seat, table.button))
    facts[9] = count_bits(table.dealt)
    facts[10] = count_bits(table.waiting) - 1
    facts[11] = table.raises > 0
    facts[12] = count_bits(table.live) - 1
    facts[13] = table.big_blind_ante
    antes = table.ante if table.big_blind_ante else table.ante * facts[9]
    forced = table.small_blind + table.big_blind + antes
    facts[14] = DEEPEST_M if facts[3] >= DEEPEST_M * forced else facts[3] // forced
    facts[15] = table.players_left == 0
    facts[16] = table.players_left == 2 and table.entrants == 2


@inline
def _empty(chart: Chart) -> None:
    chart.rows_used = 0
    for slot in range(_SLOTS):
        chart.slots[slot] = 0


@inline
def _row(chart: Chart) -> int:
    """The row for the current question, which is added if it is new."""
    if chart.rows_used == _ROWS - 1:
        _empty(chart)
    mixed, keyed_on = uint64(0), chart.keyed_on[chart.facts[_IN_FREEZEOUT]] | 1 << _IN_FREEZEOUT
    for fact in each(keyed_on):
        mixed = (mixed + uint64(chart.facts[fact])) * STEP
    slot = int(np.int64(mixed >> uint64(64 - _SLOT_BITS)))
    for _ in range(_SLOTS):
        row, differences = chart.slots[slot], 0
        if not row:
            break
        for fact in each(keyed_on):
            differences |= chart.keys[row, fact] ^ chart.facts[fact]
        if not differences:
            return int(row)
        slot = (slot + 1) % _SLOTS
    row = chart.slots[slot] = chart.rows_used = chart.rows_used + 1
    for fact in range(_FACT_COUNT):
        chart.keys[row, fact] = chart.facts[fact]
    for cell in range(169):
        chart.chances[row, cell] = _UNKNOWN
    return int(row)


@kernel
def _renew(table: int, player: int) -> int:
    draw_at(player_at(player).state).hand = -1
    return DONE


@kernel
def _act(table_address: int, player_address: int) -> int:
    table, player = table_at(table_address), player_at(player_address)
    if table.street != PREFLOP and table.to_call == 0:
        return FOLD
    draw = draw_at(player.state)
    chart = chart_at(draw.chart)
    chart.hand_class = hand_class(table.first_card, table.second_card)
    gather_facts(table, chart.facts)
    row = _row(chart)
    chance = chart.chances[row, chart.hand_class]
    if chance == _UNKNOWN:
        reply = call_python(chart.ask, python_bytes(address_of(chart), _QUESTION_BYTES))
        if reply != DONE:
            return reply
        chance = chart.chances[row, chart.hand_class] = chart.answer[0]
        kind = chart.facts[_IN_FREEZEOUT]
        if chart.read[0] & ~chart.keyed_on[kind]:
            chart.keyed_on[kind] |= chart.read[0]
            _empty(chart)
    return _shove_or_fold(table, player, draw, chance)


@inline
def _shove_or_fold(table: Table, player: Player, draw: Draw, chance: float) -> int:
    if draw.hand != table.hand_number:
        player.stream += STEP
        draw.hand, draw.number = table.hand_number, uniform(player.stream)
        draw.low, draw.high = 0.0, 1.0
    shove, shoves = encode(RAISE, table.max_raise_to), draw.number < chance
    if draw.low < chance < draw.high:
        if room_to_declare(table, 2):
            given_so_far = (chance - draw.low) / (draw.high - draw.low)
            declare(table, shove, given_so_far)
            declare(table, FOLD, 1 - given_so_far)
        draw.low, draw.high = (draw.low, chance) if shoves else (chance, draw.high)
    return shove if shoves else FOLD


class PushFoldSeat(Seat):
    def __init__(self, bot: PushFoldBot, context: Context) -> None:
        self._context, self._chart = context, new_record(Chart)
        self._functions = seat_address(_renew), seat_address(_act)
        answer, read = memoryview(self._chart.answer), memoryview(self._chart.read)

        def fill(question: bytes) -> int:
            words = memoryview(question).cast("q")
            spot = PushFoldSpot(words[0], words[1:])
            try:
                answer[0] = ask(bot, spot)  # type: ignore[call-overload]
            except BaseException as error:
                return context.caught(error)
            read[0] = spot._read
            return DONE

        self._chart.ask = context.hold(fill)

    def equip(self, player: Player) -> None:
        draw = new_record(Draw)
        draw.chart = record_address(self._chart)
        self._context.hold(draw)
        player.state = record_address(draw)
        player.renew, player.act = self._functions
