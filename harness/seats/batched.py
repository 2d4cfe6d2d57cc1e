"""The driver of a `BatchBot`. Its seat writes a row, and its game waits until all have one."""

import functools
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from evaluator.jit.kernels import inline, kernel
from evaluator.jit.records import Bytes, Floats, layout, new_record, reader, record_address
from evaluator.rules.actions import Action
from evaluator.rules.chance import random_stream
from evaluator.rules.hand import PUBLIC_AT
from harness.bot.batch import MAX_BET_SIZES, Answers, BatchBot, ask_batch, wants_spots
from harness.bot.decision import MAX_MIX
from harness.bot.fields import Extras
from harness.bot.observation import OBSERVATION_SIZE, fill_mask, numbered, observe
from harness.bot.spot import Spot
from harness.bot.view import hand_address
from harness.compiler.views import as_spot
from harness.engine.asking import DONE, mix_reply, public_bytes
from harness.engine.calls import seat_address
from harness.engine.objects import call_python, python_int, shared
from harness.engine.table import Player, player_at, table_at
from harness.seats.driver import MAX_LANES, Context, Driver
from harness.seats.generators import Generators, seed_generators
from harness.seats.privacy import Private, Seatings

# A parked seat is resumed with an action number, with this, or with a reply's complement.
_CHANCES = MAX_MIX


class ObservedRow:
    observation: Annotated[Any, np.float32, OBSERVATION_SIZE]
    mask: Annotated[Bytes, MAX_MIX]


class ChanceRow:
    chance: Annotated[Floats, MAX_MIX]  # of which only a bot's own actions are there


class RowBuffer:
    """One bot's rows so far."""

    count: int
    rows: int  # addresses
    chances: int
    size_count: int
    bet_sizes: Annotated[Floats, MAX_BET_SIZES]


class BatchSeat:
    buffer: int
    park: int  # id() of a Python function, and of its argument; with 0 it gets the public bytes
    queue: int
    renew: int


observed_at, chances_at = reader(ObservedRow), reader(ChanceRow)
buffer_at, batch_seat_at = reader(RowBuffer), reader(BatchSeat)
_ROW_BYTES = layout(ObservedRow).itemsize


@inline
def _add_row(buffer: RowBuffer, hand: int) -> None:
    row, spot = observed_at(buffer.rows + buffer.count * _ROW_BYTES), as_spot(hand + PUBLIC_AT)
    buffer.count += 1
    for cell in range(OBSERVATION_SIZE):
        row.observation[cell] = 0
    observe(spot, row.observation)
    fill_mask(spot, buffer.bet_sizes[: buffer.size_count], row.mask)


@kernel
def _add_rows(buffer: RowBuffer, hands: Any) -> None:
    for hand in hands:
        _add_row(buffer, hand)


@kernel
def renew_seat(table: int, player: int) -> int:
    return call_python(batch_seat_at(player_at(player).state).renew, python_int(0))


@kernel
def _act(table_address: int, player_address: int) -> int:
    table, player = table_at(table_address), player_at(player_address)
    seat = batch_seat_at(player.state)
    buffer, spot = buffer_at(seat.buffer), as_spot(table_address + PUBLIC_AT)
    row, bet_sizes = buffer.count, buffer.bet_sizes[: buffer.size_count]
    _add_row(buffer, table_address)
    table.called = -1
    answer = call_python(seat.park, shared(seat.queue) if seat.queue else public_bytes(table.hand))
    if answer < 0:
        return ~answer
    if answer != _CHANCES:
        return numbered(spot, answer, bet_sizes)
    width, offered = len(bet_sizes) + 3, 0
    chances = chances_at(buffer.chances + 8 * width * row).chance
    for number in range(width):
        if chances[number] > 0:
            table.offered_action[offered] = numbered(spot, number, bet_sizes)
            table.offered_chance[offered] = chances[number]
            offered += 1
    return mix_reply(0, offered)


class Rows:
    """Observations and masks, as kernels write them."""

    def __init__(self, bet_sizes: Sequence[float], room: int) -> None:
        self._width, self._rows = len(bet_sizes) + 3, np.empty(room, layout(ObservedRow))
        self.buffer = buffer = new_record(RowBuffer)
        buffer.rows, buffer.size_count = self._rows.ctypes.data, len(bet_sizes)
        buffer.bet_sizes[: len(bet_sizes)] = bet_sizes

    def take(self) -> tuple[Any, Any]:
        buffer: Any = self.buffer
        rows, buffer["count"] = self._rows[: buffer["count"]], 0
        return rows["observation"].copy(), rows["mask"][:, : self._width] != 0


def in_one_batch(bot: BatchBot, spots: Sequence[Spot]) -> list[Action | BaseException]:
    """Each spot's action, which may be a mix, or else its fault."""
    rows = Rows(bot.bet_sizes, len(spots))
    _add_rows(rows.buffer, np.array([hand_address(spot) for spot in spots], np.int64))
    answers = ask_batch(bot, *rows.take(), spots)
    return [answers.action(row, spot, bot.bet_sizes) for row, spot in enumerate(spots)]


class Queue(ABC):
    """The games that wait for one call to a bot, in the order in which they came."""

    def __init__(self, bot: int, context: Context) -> None:
        self.bot, self._shared = bot, context.shared
        self.waiting: list[Context] = []
        self._games: set[int] = set()  # that its bot has been seated in
        self._shared.queues.append(self)

    @abstractmethod
    def replies(self, waiting: list[Context]) -> list[int]:
        """Make the call, and give what each game is to be resumed with."""

    def forget(self) -> None:
        """Make its bot as it was when it had been loaded."""
        self._games.clear()

    def enter(self, game: int) -> None:
        """Its bot may not remember a game that is being played again."""
        if game in self._games:
            self.forget()
        self._games.add(game)

    def clear(self) -> None:
        self.waiting = []

    def answer(self) -> tuple[list[Context], list[int]]:
        waiting, self.waiting = self.waiting, []
        with waiting[0].blamed(self.bot):
            return waiting, self.replies(waiting)

    def join(self, context: Context) -> int:
        """A game that is not in step with others is a batch of its own."""
        if hub := context.shared.in_step:
            return int(hub.switch(self))
        self.waiting.append(context)
        return self.answer()[1][0]


class _OwnQueue(Queue):
    def __init__(self, bot: BatchBot, place: int, context: Context) -> None:
        super().__init__(place, context)
        self._bot = bot
        self._private = Private(Generators(), self._shared.privacy.globals.get(place))
        self._private.sit(0)
        self.keys: dict[int, int] = {}  # of seats not yet heard from, by their context's id()
        self.rows, self.spots = Rows(bot.bet_sizes, MAX_LANES), list[Spot]()
        self.key: int | None = None  # a new entry's, with which the next call is seeded

    def forget(self) -> None:
        super().forget()
        self._private.sit(0, afresh=True)

    def clear(self) -> None:
        super().clear()
        self.rows.take()
        self.spots = []

    def replies(self, waiting: list[Context]) -> list[int]:
        if self.keys:
            new = [self.keys.pop(id(it)) for it in waiting if id(it) in self.keys]
            self.key = max(new, default=None)
        others = self._private.use()
        try:
            answers: Answers = self._shared.call(self.bot, self._ask)
        finally:
            others.use()
        replies = [_CHANCES] * len(waiting) if answers.numbers is None else answers.numbers.tolist()
        if answers.chances is not None:
            self._chances = answers.chances  # the seats hold only its address
            self.rows.buffer.chances = answers.chances.ctypes.data
        for row, action in enumerate(answers.actions or ()):
            try:
                replies[row] = ~waiting[row].reply_for(action)
            except Exception as error:
                replies[row] = ~waiting[row].caught(error)
        for row, fault in answers.faults.items():
            replies[row] = ~waiting[row].caught(fault)
        return list(replies)

    def _ask(self) -> Answers:
        if self.key is not None:
            seed_generators(self.key)
        spots, self.spots, self.key = self.spots, [], None
        return ask_batch(self._bot, *self.rows.take(), spots)


class BatchDriver(Driver):
    """A bot that may remember or draw has a queue for each entry and seating, as when isolated.

    So it never sees a rival's cards, nor a deal from two seats. Any other has one for them all.
    """

    def __init__(self, bot: BatchBot, context: Context) -> None:
        super().__init__(context)
        place, privacy = self._place, context.shared.privacy
        self._wants_spots = wants_spots(type(bot))
        draws = place in privacy.apart and privacy.surveys[place].draws
        new_queue = functools.partial(_OwnQueue, bot, place, context)
        self._for_all = None if draws or place in privacy.globals else new_queue()
        self._queues = defaultdict[tuple[int, int], _OwnQueue](new_queue)
        next(random_stream(0))  # compiled now, not within a bot's time limit

    def equip(self, player: Player) -> None:
        context, seat, seatings = self._context, new_record(BatchSeat), Seatings()
        queue: Any = None
        extras: Any = None

        def renew(_: int) -> int:
            nonlocal queue, extras
            key, before = int(player.key), queue
            if queue := self._for_all:
                queue.key = key
            else:
                queue = self._queues[int(player.id), context.seating(seatings)]
                queue.enter(int(context.table.game))
                queue.keys[id(context)] = key
            if queue is not before:
                seat.buffer = record_address(queue.rows.buffer)
                seat.queue = 0 if self._wants_spots else id(queue)
            if context.callbacks and not context.shared.privacy.in_force:
                context.common_generators.use()
                seed_generators(key)
            if self._wants_spots:
                extras = Extras(random_stream(key), context.payouts)
            return DONE

        def park(public: Any) -> int:
            if self._wants_spots:
                queue.spots.append(Spot._of(public, extras))
            return int(queue.join(context))

        seat.renew = context.hold(renew)
        direct = context.shared.in_step and not self._wants_spots  # no Python frame in between
        seat.park = context.hold(context.shared.in_step.switch if direct else park)
        player.state = record_address(seat)
        context.hold(seat)
        player.renew, player.act = seat_address(renew_seat), seat_address(_act)
