"""The driver of a program, which plays from other processes, one for each of its entries."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from evaluator.rules.actions import Action
from harness.bot.spot import Spot
from harness.bot.view import HandResult
from harness.engine.asking import DONE
from harness.engine.faults import SeatError, Strike
from harness.engine.table import Player
from harness.programs.lines import Lines
from harness.seats.driver import Abandoned, Callback, Context, Driver, RemoteBot
from harness.seats.lanes import is_tentative
from harness.seats.python import NO_EXTRAS, seat_in_python

Link = TypeVar("Link", bound=Lines)

_GRACE_SECONDS = 1.0  # for a process that cancels its own late calls


class Remote(ABC, Generic[Link]):
    """One entry's process. It is started when it is needed, also after `close`."""

    _link: Link | None = None

    @abstractmethod
    def begin(self, key: int, payouts: tuple[float, ...]) -> None:
        """A new game, with the entry's own seed."""

    @abstractmethod
    def act(self, spot: Spot) -> Action: ...

    @abstractmethod
    def hand_ended(self, result: HandResult) -> None: ...

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.process.end()


class RemoteDriver(Driver):
    """Each entry has a process, which is replaced before it could be dealt one hand twice."""

    def __init__(self, bot: RemoteBot, context: Context, new: Callable[[], Remote[Any]]) -> None:
        super().__init__(context)
        self._bot, self._new_remote, self._remotes = bot, new, list[Remote[Any]]()

    def equip(self, player: Player) -> None:
        context, table = self._context, self._context.table
        self._remotes.append(remote := self._new_remote())
        game = hand = -1  # the latest that the process has been shown

        def renew(_: bytes) -> int:
            nonlocal game, hand
            if is_tentative(context):
                raise Abandoned
            if (int(table.game), int(table.hand.hand_number)) <= (game, hand):
                remote.close()
            game, hand = int(table.game), int(table.hand.hand_number) - 1
            remote.begin(int(player.key), context.payouts)
            return DONE

        def act(spot: Spot) -> int:
            nonlocal hand
            hand = spot.hand_number
            action = remote.act(spot)
            return action._code if action._plain else context.reply_for(action)

        def hand_ended(public: bytes) -> int:
            nonlocal hand
            result = HandResult._of(public, NO_EXTRAS)
            hand = result.hand_number
            remote.hand_ended(result)
            return DONE

        terms = context, self._place, self._bot, remote.close
        calls = {it.__name__: guarded(*terms, it) for it in (renew, act, hand_ended)}
        context.call_back(seat_in_python(player, context, self._bot.listens, 0), **calls)

    def close(self) -> None:
        for remote in self._remotes:
            remote.close()
        self._bot.close()


def guarded(
    context: Context, place: int, bot: RemoteBot, close: Callable[[], None], call: Callback
) -> Callback:
    """After anything but an ordinary fault a process is in no known state, and is closed."""

    def on_its_own_clock(argument: Any) -> int:
        from harness.seats.waiting import Late, timed  # asyncio is slow to import

        try:
            with timed(context, place, _GRACE_SECONDS * bot.awaits):
                return call(argument)
        except Late as late:
            close()
            raise late.as_fault() from None

    inner = on_its_own_clock if getattr(bot, "concurrent", False) else call

    def outer(argument: Any) -> int:
        try:
            return inner(argument)
        except BaseException as error:
            if isinstance(error, Strike) or not isinstance(error, SeatError):
                close()
            return context.caught(error)

    return outer
