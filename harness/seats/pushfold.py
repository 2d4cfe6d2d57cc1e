"""The driver of a `PushFoldBot`: a jitted look-up in a table that its method fills as needed.

Rows are keyed on only those facts that the method has been seen to read, so a bot that looks at
its cards alone has one row. Reading a new fact, or running out of rows, empties the table.
Rows have room for the `TableFacts` only once the method has read one.
"""

import functools
from typing import Annotated, Any

import numpy as np
from numpy import uint64

from evaluator.cards import hand_class
from evaluator.jit import records
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each
from evaluator.jit.records import Floats, Ints, Word, new_record, offset, reader, word_at
from evaluator.jit.streams import STEP
from evaluator.rules.actions import FOLD, RAISE, encode
from evaluator.rules.chance import uniform
from evaluator.rules.hand import PREFLOP, PUBLIC_AT
from harness.bot import pushfold
from harness.bot.facts import FACTS, PLAIN_FACTS, facts_at, gather_plain_facts, gather_table_facts
from harness.compiler.views import as_spot
from harness.engine.asking import DONE, declare, room_to_declare
from harness.engine.calls import call_seat, seat_address
from harness.engine.objects import call_python, python_bytes, python_int
from harness.engine.table import Player, Table, player_at, table_at
from harness.seats.driver import Context, Driver

_FACT_COUNT, _PLAIN_COUNT = len(FACTS), len(PLAIN_FACTS)
_IN_FREEZEOUT = FACTS.index("in_freezeout")
_FEWEST_ROWS, _GROWTH, _MOST_ROWS = 1 << 5, 8, 1 << 14
_UNKNOWN = -1.0


class AnswerRow:
    chances: Annotated[Floats, 169]
    facts: Annotated[Ints, _FACT_COUNT]  # last, since a row ends after its table's `width`


class AnswerTable:
    """One bot's answers so far. It starts small, since a field may have thousands of bots."""

    hand_class: int  # the question, which is what Python is sent
    facts: Annotated[Ints, _FACT_COUNT]
    answer: Annotated[Floats, 169]  # for that class, and for any others that it settles
    read: Annotated[Ints, 1]  # the mask of the facts that the last answer depended on
    ask: int  # id() of Python functions
    grow: int
    keyed_on: Annotated[Ints, 2]  # out of a freezeout, and in one, where exact stacks often matter
    width: int  # the facts in a row
    gather: int  # the address of `_gather_the_rest`, once the rows have room for those
    rows_used: int
    capacity: int  # a power of two
    rows: int  # the address of that many rows,
    slots: int  # and of a hash table with twice as many slots, each a row's address or 0


class Draw:
    """One entry's number for this hand, and the span that its play so far has shown it to be in."""

    answers: int
    hand: int
    number: float
    low: float
    high: float


answers_at, draw_at, row_at = reader(AnswerTable), reader(Draw), reader(AnswerRow)
_FACTS_AT = offset(AnswerTable, "facts")


@inline
def _empty(answers: AnswerTable) -> None:
    answers.rows_used = 0
    for place in range(2 * answers.capacity):
        word_at(answers.slots + 8 * place).value = 0


@inline
def _row(answers: AnswerTable) -> AnswerRow:
    """The row for the current question, which is added if it is new."""
    if answers.rows_used == answers.capacity:
        call_python(answers.grow, python_int(answers.capacity))
        _empty(answers)
    mixed, keyed_on = uint64(0), answers.keyed_on[answers.facts[_IN_FREEZEOUT]] | 1 << _IN_FREEZEOUT
    for fact in each(keyed_on):
        mixed = (mixed + uint64(answers.facts[fact])) * STEP
    place = int(np.int64(mixed >> uint64(48)))
    while True:
        slot, differences = word_at(answers.slots + 8 * (place & 2 * answers.capacity - 1)), 0
        if not slot.value:
            return _new_row(answers, slot)
        for fact in each(keyed_on):
            differences |= row_at(slot.value).facts[fact] ^ answers.facts[fact]
        if not differences:
            return row_at(slot.value)
        place += 1


@inline
def _new_row(answers: AnswerTable, slot: Word) -> AnswerRow:
    slot.value = answers.rows + answers.rows_used * 8 * (169 + answers.width)
    answers.rows_used += 1
    row = row_at(slot.value)
    for fact in range(answers.width):
        row.facts[fact] = answers.facts[fact]
    for cell in range(169):
        row.chances[cell] = _UNKNOWN
    return row


@kernel
def _renew(table: int, player: int) -> int:
    draw_at(player_at(player).state).hand = -1
    return DONE


@kernel
def _gather_the_rest(table: int, facts: int) -> int:
    """It is called by address, so that only a bot that needs it waits for it to compile."""
    gather_table_facts(as_spot(table + PUBLIC_AT), facts_at(facts))
    return DONE


@kernel
def _act(table_address: int, player_address: int) -> int:
    table, player = table_at(table_address), player_at(player_address)
    if table.hand.street != PREFLOP and table.hand.to_call == 0:
        return FOLD
    draw = draw_at(player.state)
    answers = answers_at(draw.answers)
    answers.hand_class = hand_class(table.hand.first_card, table.hand.second_card)
    facts = records.address_of(answers) + _FACTS_AT
    gather_plain_facts(as_spot(table_address + PUBLIC_AT), facts_at(facts))
    if answers.gather:
        call_seat(answers.gather, table_address, facts)
    row = _row(answers)
    chance = row.chances[answers.hand_class]
    if chance == _UNKNOWN:
        for cell in range(169):
            answers.answer[cell] = _UNKNOWN
        question = python_bytes(records.address_of(answers), _FACTS_AT + 8 * answers.width)
        reply = call_python(answers.ask, question)
        if reply != DONE:
            return reply
        chance, kind = answers.answer[answers.hand_class], answers.facts[_IN_FREEZEOUT]
        if answers.read[0] & ~answers.keyed_on[kind]:
            answers.keyed_on[kind] |= answers.read[0]
            _empty(answers)  # and `row` may be gone, if the rows were widened
        else:
            for cell in range(169):
                given = answers.answer[cell]
                row.chances[cell] = given if 0 <= given <= 1 else row.chances[cell]
    return _shove_or_fold(table, player, draw, chance)


@inline
def _shove_or_fold(table: Table, player: Player, draw: Draw, chance: float) -> int:
    if draw.hand != table.hand.hand_number:
        player.stream += STEP
        draw.hand, draw.number = table.hand.hand_number, uniform(player.stream)
        draw.low, draw.high = 0.0, 1.0
    shove, shoves = encode(RAISE, table.hand.max_raise_to), draw.number < chance
    if draw.low < chance < draw.high:
        if room_to_declare(table, 2):
            given_so_far = (chance - draw.low) / (draw.high - draw.low)
            declare(table, shove, given_so_far)
            declare(table, FOLD, 1 - given_so_far)
        draw.low, draw.high = (draw.low, chance) if shoves else (chance, draw.high)
    return shove if shoves else FOLD


class PushFoldDriver(Driver):
    """Lanes share its answers, as no game is parked while they are looked up."""

    def __init__(self, bot: pushfold.PushFoldBot, context: Context) -> None:
        super().__init__(context)
        self._answers = new_record(AnswerTable)
        answer, read = memoryview(self._answers.answer), memoryview(self._answers.read)
        gather, by_chart = self._all_facts, pushfold.plays_from_chart(bot)
        new_spot = pushfold.ChartSpot if by_chart else pushfold.PushFoldSpot
        ask: Any = pushfold.ask
        if by_chart:
            ask = functools.partial(pushfold.ask_chart, others=self._answers.answer)

        def fill(question: bytes) -> int:
            words = memoryview(question).cast("q")
            spot = new_spot(words[0], words[1:], gather)
            try:
                answer[words[0]] = ask(bot, spot)
            except BaseException as error:
                return context.shared.running.caught(error)
            read[0] = spot._read
            if spot._read >> self._width:
                self._widen()
            return DONE

        context.call_back(self._answers, ask=fill)
        self._answers.grow = context.hold(self._grow)
        self._allocate(_FEWEST_ROWS, _PLAIN_COUNT)

    def _all_facts(self) -> list[int]:
        """Of the question that is being asked."""
        answers, table = self._answers, records.record_address(self._context.shared.running.table)
        _gather_the_rest(table, records.record_address(answers) + _FACTS_AT)
        return list(answers.facts.tolist())

    def _widen(self) -> None:
        self._answers.gather = seat_address(_gather_the_rest)
        self._allocate(int(self._answers.capacity), _FACT_COUNT)

    def _grow(self, rows: int) -> int:
        if rows < _MOST_ROWS:
            self._allocate(rows * _GROWTH, self._width)
        return DONE

    def _allocate(self, rows: int, width: int) -> None:
        answers = self._answers
        self._storage = np.zeros((rows, 169 + width), np.int64), np.zeros(2 * rows, np.int64)
        answers.rows, answers.slots = (it.ctypes.data for it in self._storage)
        answers.capacity = rows
        answers.width = self._width = width

    def equip(self, player: Player) -> None:
        draw = new_record(Draw)
        draw.answers = records.record_address(self._answers)
        self._context.hold(draw)
        player.state = records.record_address(draw)
        player.renew, player.act = seat_address(_renew), seat_address(_act)
