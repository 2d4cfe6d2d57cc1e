"""The driver of an isolated `BatchBot`, whose processes each serve many games at once.

A process serves one entry, and one of its seatings in each game. So it never sees a rival's cards,
nor a deal that it has played from another seat.
"""

from collections import defaultdict
from typing import Any

from harness.bot.clock import off_the_clock
from harness.bot.spot import Spot
from harness.engine.asking import DONE
from harness.engine.faults import SeatError, Strike
from harness.engine.table import Player
from harness.programs.conversation import Conversation, members
from harness.programs.isolation.host import Host
from harness.programs.isolation.replies import action_in, raise_fault
from harness.seats.batched import Queue
from harness.seats.driver import Context, Driver
from harness.seats.privacy import Seatings
from harness.seats.python import seat_in_python

_MOST_PROCESSES = 16  # past this, those that no game is using are ended
_LONGEST_REPLY = 2**24


class _HostedQueue(Queue):
    def __init__(self, bot: int, context: Context, host: Host, plain: bool) -> None:
        super().__init__(bot, context)
        self._host, self._plain = host, plain
        self._conversation: Conversation | None = None
        self.rows: list[tuple[int, int | None, str]] = []  # a seat, its new key, the public bytes
        self.users = 0  # the seats at it now

    def clear(self) -> None:
        super().clear()
        self.rows = []

    def forget(self) -> None:
        super().forget()
        conversation, self._conversation = self._conversation, None
        if conversation:
            conversation.process.end()

    def replies(self, waiting: list[Context]) -> list[int]:
        rows, self.rows = self.rows, []
        try:
            if not self._conversation:
                with off_the_clock():
                    self._conversation = self._host.entry(self._plain)
                self._conversation.longest = _LONGEST_REPLY
            question = members(type="batch", rows=rows, payouts=waiting[0].payouts)
            reply = self._conversation.ask(question)
            answers = zip(waiting, reply["answers"], strict=True)
            return [_reply(context, it, reply["faults"]) for context, it in answers]
        except BaseException as error:
            if isinstance(error, Strike) or not isinstance(error, SeatError):
                self.forget()
            return [context.caught(error) for context in waiting]


def _reply(context: Context, answer: Any, faults: list[Any]) -> int:
    try:
        if isinstance(answer, int):
            raise_fault({"fault": faults[answer]})
        return context.reply_for(action_in(answer))
    except Exception as error:
        return context.caught(error)


class HostedBatchDriver(Driver):
    def __init__(self, context: Context, host: Host, plain: bool) -> None:
        super().__init__(context)
        self._host = host
        self._queues = defaultdict[tuple[int, int], _HostedQueue](  # by entry and seating
            lambda: _HostedQueue(self._place, context, host, plain)
        )

    def equip(self, player: Player) -> None:
        context, seatings = self._context, Seatings()
        callables = seat_in_python(player, context, listens=False, hooks=0)
        queue: Any = None
        key: int | None = None

        def renew(_: bytes) -> int:
            nonlocal queue, key
            if queue:
                queue.users -= 1
            crowded, key = len(self._queues) > _MOST_PROCESSES, int(player.key)
            queue = self._queues[int(player.id), context.seating(seatings)]
            queue.users += 1
            for other in self._queues.values() if crowded else ():
                if not other.users:
                    other.forget()
            queue.enter(int(context.table.game))
            return DONE

        def act(spot: Spot) -> int:
            nonlocal key
            queue.rows.append((id(callables), key, spot._public.hex()))
            key = None
            with context.not_calling():
                return int(queue.join(context))

        callables.renew, callables.act = context.hold(renew), context.hold(act)

    def close(self) -> None:
        for queue in self._queues.values():
            queue.forget()
        self._host.close()
