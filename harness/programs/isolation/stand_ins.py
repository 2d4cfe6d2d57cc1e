"""What sits at the table for an isolated bot, and its driver.

A process serves one entry, and one of its seatings in each game. So it never sees a rival's cards,
nor a deal that it has played from another seat. Games in flight share it, and each message, if its
bot decides in batches or their lanes are tentative. Otherwise each lane has its own.
"""

import contextlib
import ctypes
import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import psutil

from evaluator.errors import InputError, on_one_line
from evaluator.jit.masks import each
from evaluator.jit.records import new_record, record_address
from evaluator.rules.actions import Action, action_of
from evaluator.rules.stakes import Stakes
from evaluator.versions import version_in_force
from harness.bot import clock
from harness.bot.base import Bot
from harness.bot.facts import FACTS
from harness.bot.payouts import payouts_at
from harness.bot.pushfold import PushFoldBot, PushFoldSpot
from harness.engine.calls import seat_address
from harness.engine.faults import SeatError, Strike
from harness.engine.table import Player
from harness.processes.process import supervision
from harness.programs.isolation.calls import MOST_BYTES, LaneSeat, join_to_act, join_to_hear
from harness.programs.isolation.host import Host
from harness.programs.lines import Conversation, Linked, members
from harness.programs.program import guarded
from harness.seats.batched import Queue, RowBuffer, renew_seat
from harness.seats.driver import MAX_LANES, Abandoned, Context, Driver, RemoteBot
from harness.seats.lanes import TENTATIVE_LANES, Failed, is_tentative
from harness.seats.privacy import Seatings

_PURITY_SECONDS = 2.0
_MOST_CHARTS, _LONGEST_NAME = 4096, 100
_MARKS = "listens", "in_batches", "awaits", "concurrent", "extends_push_fold", "self_contained"

_MOST_PROCESSES = 16  # for a plain bot's entry, or for a BatchBot before idle ones are ended
_MOST_MEMORY = 50  # percent of the machine's in use, past which a plain bot's idle ones are ended
_PATIENCE = 2.0  # seconds for a message from tentative lanes, or half the time limit
_checked = functools.lru_cache(4096)(lambda code: action_of(code)._code)


class Isolated:
    """Marks both kinds of stand-in. `isolated` sets the host."""

    host: Host


class IsolatedBot(RemoteBot, Isolated):
    concurrent = extends_push_fold = self_contained = False

    def prepare(self) -> None:
        """A bot with no `prepare` would have `host` as a required parameter."""

    def driver(self, context: Context, plain: bool) -> Driver:
        if plain:
            self.host.close()  # it has compiled the bot
        return HostedDriver(self, context, plain)


class IsolatedPushFold(PushFoldBot, Isolated):
    """The host is asked about all 169 classes at once, so it never learns which one is held.

    The numbers are drawn here, so it plays at compiled speed and keeps its exact predictions.
    """

    def prepare(self) -> None:
        # By the mask of the facts that a chart depends on, and then by those facts.
        self._charts: dict[int, dict[tuple[int, ...], dict[str, Any]]] = {}

    def shove_chance(self, spot: PushFoldSpot) -> float:
        chart = self._chart(list(spot._all_facts()))
        spot._read |= chart["reads"][spot.hand_class]
        if (chance := chart["chances"][spot.hand_class]) is None:
            raise_fault(chart["faults"][str(spot.hand_class)])
        return float(chance)

    def _chart(self, facts: list[int]) -> dict[str, Any]:
        for mask, charts in self._charts.items():
            if (key := _among(facts, mask)) in charts:
                return charts[key]
        payouts = payouts_at(facts[FACTS.index("payouts")])
        chart, mask = self.host.ask(members(type="chart", facts=facts, payouts=payouts)), 0
        for read in chart["reads"]:
            mask |= read
        if sum(map(len, self._charts.values())) >= _MOST_CHARTS:
            self._charts.clear()
        self._charts.setdefault(mask, {})[_among(facts, mask)] = chart
        return chart


def _among(facts: Sequence[int], mask: int) -> tuple[int, ...]:
    return tuple(facts[place] for place in each(mask))


def isolated(host: Host, stack: int, stakes: Stakes) -> Bot:
    """A stand-in. A bot that would be refused in this process is refused."""
    about = host.start()
    name = on_one_line(str(about["class"]))[:_LONGEST_NAME]  # by which messages call the bot
    if about["push_fold"]:
        bot = type(name, (IsolatedPushFold,), {})()
        question = members(type="check", stack=stack, stakes=dataclasses.asdict(stakes))
        # One that hangs or crashes here is left to the games, where that is a fault.
        with contextlib.suppress(Strike):
            if refusal := host.ask(question, _PURITY_SECONDS).get("refusal"):
                host.close()
                raise InputError(str(refusal))
    else:
        marks = {it: bool(about.get(it)) for it in _MARKS}
        bot = type(name, (IsolatedBot,), {"hooks": int(about["hooks"]), **marks})()
    if not supervision.supervised:  # where nothing else would end it
        host.close()
    bot.host = host
    return cast(Bot, bot)


class _HostedQueue(Queue, Linked[Conversation]):
    def __init__(self, bot: int, context: Context, start: Callable[[], Any], lanes: int) -> None:
        super().__init__(bot, context)
        self._start, self._calls = start, np.empty(lanes * MOST_BYTES, np.uint8)
        self._buffer = new_record(RowBuffer)  # whose count is of bytes
        self._buffer.rows, self.address = self._calls.ctypes.data, record_address(self._buffer)
        self._size = ctypes.c_int64.from_address(self.address)
        self.users, self.latest, self.begin = 0, (-1, -1), ""

    def clear(self) -> None:
        super().clear()
        self._size.value = 0

    def forget(self) -> None:
        super().forget()
        self.close()

    def ask(self, context: Context, begin: str = "") -> dict[str, Any]:
        """To begin a game, or else to make the calls so far."""
        size = 0 if begin else self._size.value
        self._size.value -= size
        if not self.link:
            with clock.off_the_clock():
                self.link = self._start()
            if not begin:
                _reply(context, self.link.ask(self.begin))
        return self.link.ask(begin or f'"type":"calls","size":{size}', self._calls.data[:size])

    def replies(self, waiting: list[Context], begin: str = "") -> list[int]:
        """In tentative lanes, whatever one game alone might not have met is a failure."""
        tentative = is_tentative(waiting[0])
        try:
            if tentative and self.link:
                self.link.limit_to(min(_PATIENCE, clock.limit.seconds / 2 or _PATIENCE))
            reply = self.ask(waiting[0], begin)
            assert self.link
            if tentative:
                self.link.limit_to(None)
                heavy = self.link.weight > supervision.memory_limit * 1e9 / 2 > 0
                if heavy or "MemoryError" in str(reply.get("faults")):
                    raise MemoryError
            return [
                _checked(it) if type(it) is int else _reply_or_fault(waiting[at], reply, at)
                for at, it in zip(range(len(waiting)), reply["answers"], strict=True)
            ]
        except BaseException as error:
            if tentative:
                raise Failed from None
            if isinstance(error, Strike) or not isinstance(error, SeatError):
                self.forget()
            return [context.caught(error) for context in waiting]


def raise_fault(fault: list[Any]) -> None:
    kind, message, traceback = map(str, fault)
    raise SeatError("".join(filter(str.isprintable, kind))[:80], message, traceback)


def _reply(context: Context, reply: dict[str, Any], place: int = 0) -> int:
    """An answer is the code of an action, or an object if there is more to say."""
    if type(answer := reply["answers"][place]) is int:
        return _checked(answer)
    if "fault" in answer:
        raise_fault(reply["faults"][answer["fault"]])
    mix = [(action_of(code), float(chance)) for code, chance in answer["mix"]]
    action = Action._of_mix(mix) if mix else action_of(answer["code"])
    note = answer["note"] if answer["note"] and context.table.hand.waiting else ""  # on a turn
    return context.reply_for(action.with_note(note))


def _reply_or_fault(context: Context, reply: dict[str, Any], place: int) -> int:
    try:
        return _reply(context, reply, place)
    except Exception as error:
        return context.caught(error)


class HostedDriver(Driver):
    def __init__(self, bot: IsolatedBot, context: Context, plain: bool) -> None:
        super().__init__(context)
        self._bot, self._start = bot, functools.partial(bot.host.entry, plain)
        self._queues: dict[tuple[int, int, int], _HostedQueue] = {}  # by lane, entry and seating
        self._lanes = {id(context): 0}

    def equip(self, player: Player) -> None:
        context, bot, seat, seatings = self._context, self._bot, new_record(LaneSeat), Seatings()
        tentative = is_tentative(context)
        lane = self._lanes.setdefault(id(context), len(self._lanes))
        shares = bot.in_batches or tentative
        seat.lane, seat.waits, entry = lane * shares, shares, int(player.id)
        queue: Any = None

        def renew(_: int) -> int:
            nonlocal queue
            seating, game = context.seating(seatings), int(context.table.game)
            if tentative and not (bot.self_contained and seating < _MOST_PROCESSES):
                raise Abandoned
            queue = self._move(queue, 0 if shares else lane, entry, seating)
            seat.buffer, seat.queue = queue.address, id(queue)
            if bot.in_batches:
                queue.enter(game)
            elif not tentative:
                if (start := (game, int(context.table.hand.hand_number))) <= queue.latest:
                    queue.forget()  # as the deals start over
                queue.latest = start
            limit = clock.limit.seconds, clock.limit.bank  # by which an async bot is cancelled
            terms = {"key": int(player.key), "payouts": context.payouts, "limit": limit}
            queue.begin = members(type="begin", lane=lane * shares, **terms)
            if tentative:
                return int(queue.replies([context], queue.begin)[0])
            if queue.link:
                # To die between games is no fault, or results would depend on the workers.
                with contextlib.suppress(Strike):
                    return _reply(context, queue.ask(context, queue.begin))
                queue.forget()
            return _reply(context, queue.ask(context, queue.begin))

        def guard(call: Callable[[Any], int]) -> Callable[[Any], int]:
            return guarded(context, self._place, bot, lambda: queue and queue.forget(), call)

        seat.renew = context.hold(renew if tentative else guard(renew))
        if not shares:
            seat.park = context.hold(guard(lambda _: _reply(context, queue.ask(context))))
        else:
            hub = context.shared.in_step
            seat.park = context.hold(hub.switch if hub else lambda _: queue.join(context))
        context.hold(seat)
        player.state, player.hooks = record_address(seat), bot.hooks
        player.renew, player.act = seat_address(renew_seat), seat_address(join_to_act)
        player.on_hook = seat_address(join_to_hear)
        player.hand_ended = player.on_hook * bot.listens

    def _move(self, before: _HostedQueue | None, lane: int, entry: int, seating: int) -> Any:
        """A seat's next queue. A plain bot's last serves all later seatings, by being restarted."""
        bot, queues = self._bot, self._queues
        if not bot.in_batches:
            seating = 0 if lane or version_in_force() < 3 else min(seating, _MOST_PROCESSES - 1)
        crowded = bot.in_batches and len(queues) > _MOST_PROCESSES
        if not (queue := queues.get(key := (lane, entry, seating))):
            lanes = MAX_LANES if bot.in_batches else TENTATIVE_LANES if bot.self_contained else 1
            queue = queues[key] = _HostedQueue(self._place, self._context, self._start, lanes)
        queue.users += 1
        if before:
            before.users -= 1
        if crowded or not (queue.link or psutil.virtual_memory().percent < _MOST_MEMORY):
            for idle in (it for it in queues.values() if not it.users):
                idle.forget()
        return queue

    def close(self) -> None:
        for queue in self._queues.values():
            queue.forget()
        self._bot.host.close()
