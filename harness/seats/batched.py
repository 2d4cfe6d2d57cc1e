"""The driver of a `BatchBot`. Its seat writes a row, and its game waits until all have one."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Self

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
from harness.seats.driver import MAX_LANES, Context, Driver, SharedByLanes
from harness.seats.generators import Generators, seed_generators
from harness.seats.privacy import Private, Seatings

# A parked seat is resumed with an action number, with this, or with a reply's complement.
_CHANCES = MAX_MIX


class ObservedRow:
    observation: Annotated[Any, np.float32, OBSERVATION_SIZE]
    mask: Annotated[Bytes, MAX_MIX]


class ChanceRow:
    chance: Annotated[Floats, MAX_MIX]  # of which only a bot's own actions are there


class Sheet:
    """One bot's rows so far."""

    count: int
    rows: int  # addresses
    chances: int
    size_count: int
    bet_sizes: Annotated[Floats, MAX_BET_SIZES]


class BatchSeat:
    sheet: int
    park: int  # id() of a Python function, and of its argument; with 0 it gets the public bytes
    queue: int
    renew: int


observed_at, chances_at = reader(ObservedRow), reader(ChanceRow)
sheet_at, batch_seat_at = reader(Sheet), reader(BatchSeat)
_ROW_BYTES = layout(ObservedRow).itemsize


@inline
def _add_row(sheet: Sheet, hand: int) -> None:
    row, spot = observed_at(sheet.rows + sheet.count * _ROW_BYTES), as_spot(hand + PUBLIC_AT)
    sheet.count += 1
    for cell in range(OBSERVATION_SIZE):
        row.observation[cell] = 0
    observe(spot, row.observation)
    fill_mask(spot, sheet.bet_sizes[: sheet.size_count], row.mask)


@kernel
def _add_rows(sheet: Sheet, hands: Any) -> None:
    for hand in hands:
        _add_row(sheet, hand)


@kernel
def _renew(table: int, player: int) -> int:
    return call_python(batch_seat_at(player_at(player).state).renew, python_int(0))


@kernel
def _act(table_address: int, player_address: int) -> int:
    table, player = table_at(table_address), player_at(player_address)
    seat = batch_seat_at(player.state)
    sheet, spot = sheet_at(seat.sheet), as_spot(table_address + PUBLIC_AT)
    row, bet_sizes = sheet.count, sheet.bet_sizes[: sheet.size_count]
    _add_row(sheet, table_address)
    table.called = -1
    answer = call_python(seat.park, shared(seat.queue) if seat.queue else public_bytes(table.hand))
    if answer < 0:
        return ~answer
    if answer != _CHANCES:
        return numbered(spot, answer, bet_sizes)
    width, offered = len(bet_sizes) + 3, 0
    chances = chances_at(sheet.chances + 8 * width * row).chance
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
        self.sheet = sheet = new_record(Sheet)
        sheet.rows, sheet.size_count = self._rows.ctypes.data, len(bet_sizes)
        sheet.bet_sizes[: len(bet_sizes)] = bet_sizes

    def add(self, spots: Sequence[Spot]) -> None:
        _add_rows(self.sheet, np.array([hand_address(spot) for spot in spots], np.int64))

    def take(self) -> tuple[Any, Any]:
        sheet: Any = self.sheet
        rows, sheet["count"] = self._rows[: sheet["count"]], 0
        return rows["observation"].copy(), rows["mask"][:, : self._width] != 0


def in_one_batch(bot: BatchBot, spots: Sequence[Spot]) -> list[Action | BaseException]:
    """Each spot's action, which may be a mix, or else its fault."""
    rows = Rows(bot.bet_sizes, len(spots))
    rows.add(spots)
    answers = ask_batch(bot, *rows.take(), spots)
    return [answers.action(row, spot, bot.bet_sizes) for row, spot in enumerate(spots)]


class Queue(ABC):
    """The games that wait for one call to a bot, in the order in which they came."""

    def __init__(self, bot: int) -> None:
        self.bot = bot
        self.waiting: list[Context] = []

    @abstractmethod
    def replies(self, waiting: list[Context]) -> list[int]:
        """Make the call, and give what each game is to be resumed with."""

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
    def __init__(self, bot: BatchBot, place: int, shared: SharedByLanes) -> None:
        super().__init__(place)
        self._bot, self._shared = bot, shared
        self.private = Private(Generators(), shared.privacy.globals.get(place))
        self.games: set[int] = set()  # that it has been seated in
        self.keys: dict[int, int] = {}  # of seats not yet heard from, by their context's id()
        shared.queues.append(self)
        self.rows, self.spots = Rows(bot.bet_sizes, MAX_LANES), list[Spot]()
        self.key: int | None = None  # a new entry's, with which the next call is seeded

    def clear(self) -> None:
        super().clear()
        self.rows.take()
        self.spots = []

    def replies(self, waiting: list[Context]) -> list[int]:
        if self.keys:
            new = [self.keys.pop(id(it)) for it in waiting if id(it) in self.keys]
            self.key = max(new, default=None)
        others = self.private.use()
        try:
            answers: Answers = self._shared.call(self.bot, self._ask)
        finally:
            others.use()
        replies = [_CHANCES] * len(waiting) if answers.numbers is None else answers.numbers.tolist()
        if answers.chances is not None:
            self._chances = answers.chances  # the seats hold only its address
            self.rows.sheet.chances = answers.chances.ctypes.data
        for row, action in enumerate(answers.actions or ()):
            replies[row] = ~waiting[row].checked_reply(action)
        for row, error in answers.faults.items():
            replies[row] = ~waiting[row].caught(error)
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
        self._context, self._wants_spots = context, wants_spots(type(bot))
        place, privacy = context.bot, context.shared.privacy
        self._new_queue = functools.partial(_OwnQueue, bot, place, context.shared)
        draws = place in privacy.apart and privacy.surveys[place].draws
        self._for_all = None if draws or place in privacy.globals else self._new_queue()
        self._queues: dict[tuple[int, int], _OwnQueue] = {}
        self._functions = seat_address(_renew), seat_address(_act)
        next(random_stream(0))  # compiled now, not within a bot's time limit

    def beside(self, context: Context) -> Self:
        other = copy.copy(self)
        other._context = context
        return other

    def _own_queue(self, entry: int, seating: int) -> _OwnQueue:
        if (entry, seating) not in self._queues:
            self._queues[entry, seating] = self._new_queue()
        queue, game = self._queues[entry, seating], int(self._context.table.game)
        queue.private.sit(0, afresh := game in queue.games)
        if afresh:  # the game is being played again
            queue.games.clear()
        queue.games.add(game)
        return queue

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
                queue = self._own_queue(int(player.id), context.seating(seatings))
                queue.keys[id(context)] = key
            if queue is not before:
                seat.sheet = record_address(queue.rows.sheet)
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
        player.renew, player.act = self._functions
