"""The driver of an isolated `BatchBot`, whose processes each serve many games at once.

A process serves one entry, and one of its seatings in each game. So it never sees a rival's cards,
nor a deal that it has played from another seat.
"""

import copy
import functools
from collections.abc import Callable
from typing import Any, Self

from evaluator.jit.records import new_record, record_address
from harness.bot.clock import off_the_clock
from harness.engine.asking import DONE
from harness.engine.faults import SeatError, Strike
from harness.engine.table import Player
from harness.programs.conversation import Conversation, members
from harness.programs.isolation.host import Host
from harness.programs.isolation.replies import action_in, raise_fault
from harness.seats.batched import Queue
from harness.seats.driver import Context, RemoteBot
from harness.seats.privacy import Seatings
from harness.seats.python import Callables, PythonDriver

_MOST_PROCESSES = 16  # past this, those that no game is using are ended
_LONGEST_REPLY = 2**24


class _HostedQueue(Queue):
    def __init__(self, bot: int, start: Callable[[], Conversation]) -> None:
        super().__init__(bot)
        self._start, self._conversation = start, list[Conversation]()
        self.rows: list[tuple[int, int | None, str]] = []  # a seat, its new key, the public bytes
        self.users = 0  # the seats at it now
        self.games: set[int] = set()  # all that it has seen

    def clear(self) -> None:
        super().clear()
        self.rows = []

    def close(self) -> None:
        self.games.clear()
        while self._conversation:
            self._conversation.pop().process.end()

    def replies(self, waiting: list[Context]) -> list[int]:
        rows, self.rows = self.rows, []
        try:
            if not self._conversation:
                with off_the_clock():
                    self._conversation.append(self._start())
                self._conversation[0].longest = _LONGEST_REPLY
            question = members(type="batch", rows=rows, payouts=waiting[0].payouts)
            reply = self._conversation[0].ask(question)
            answers = zip(waiting, reply["answers"], strict=True)
            return [_reply(context, it, reply["faults"]) for context, it in answers]
        except BaseException as error:
            if isinstance(error, Strike) or not isinstance(error, SeatError):
                self.close()
            return [context.caught(error) for context in waiting]


def _reply(context: Context, answer: Any, faults: list[Any]) -> int:
    try:
        if isinstance(answer, int):
            raise_fault({"fault": faults[answer]})
        return context.reply_for(action_in(answer))
    except Exception as error:
        return context.caught(error)


class HostedBatchDriver(PythonDriver):
    fills_spots = False

    def __init__(self, bot: RemoteBot, context: Context, host: Host, plain: bool) -> None:
        super().__init__(bot, context)
        self._bot, self._host, self._start = context.bot, host, functools.partial(host.entry, plain)
        self._queues: dict[tuple[int, int], _HostedQueue] = {}  # by entry and seating

    def beside(self, context: Context) -> Self:
        other = copy.copy(self)
        other._context = context
        return other

    def _queue(self, entry: int, seating: int) -> _HostedQueue:
        if len(self._queues) > _MOST_PROCESSES:
            for place, queue in self._queues.items():
                if not queue.users and place != (entry, seating):
                    queue.close()
        if (entry, seating) not in self._queues:
            self._queues[entry, seating] = queue = _HostedQueue(self._bot, self._start)
            self._context.shared.queues.append(queue)
        return self._queues[entry, seating]

    def equip(self, player: Player) -> None:
        context, callables = self._context, new_record(Callables)
        queue: Any = None
        key: int | None = None
        seatings = Seatings()

        def renew(_: bytes) -> int:
            nonlocal queue, key
            game, key = int(context.table.game), int(player.key)
            if queue:
                queue.users -= 1
            queue = self._queue(int(player.id), context.seating(seatings))
            queue.users += 1
            if game in queue.games:  # it is being played again
                queue.close()
            queue.games.add(game)
            return DONE

        def act(public: bytes) -> int:
            nonlocal key
            queue.rows.append((id(callables), key, public.hex()))
            key = None
            with context.not_calling():
                return int(queue.join(context))

        callables.renew, callables.act = context.hold(renew), context.hold(act)
        context.hold(callables)
        player.state = record_address(callables)
        player.renew, player.act, _ = self._functions

    def close(self) -> None:
        for queue in self._queues.values():
            queue.close()
        self._host.close()
