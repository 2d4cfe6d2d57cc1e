"""The driver of a bot that plays from other processes, one for each of its entries."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from evaluator.rules.actions import Action
from harness.bot.base import GAME_END
from harness.bot.spot import Spot
from harness.bot.view import HandResult, HandView
from harness.engine.asking import DONE
from harness.engine.faults import SeatError, Strike
from harness.engine.table import Player
from harness.programs.lines import Lines
from harness.seats.driver import HOOK, Callback, Context, Driver, RemoteBot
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

    def tell_of(self, hook: int, public: bytes) -> None:
        """Called only for the bot's `hooks`."""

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

        def on_hook(public: bytes) -> int:
            nonlocal hand
            if (hook := context.words[HOOK]) == GAME_END:
                public = b""  # the table may be another's by now, so nothing of it is sent
            else:
                hand = HandView._of(public, NO_EXTRAS).hand_number
            remote.tell_of(hook, public)
            return DONE

        calls = {it.__name__: self._guarded(remote, it) for it in (renew, act, hand_ended, on_hook)}
        callables = seat_in_python(player, context, self._bot.listens, self._bot.hooks)
        context.call_back(callables, **calls)

    def close(self) -> None:
        for remote in self._remotes:
            remote.close()
        self._bot.close()

    def _guarded(self, remote: Remote[Any], call: Callback) -> Callback:
        """After anything but an ordinary fault a process is in no known state, and is replaced."""
        concurrent = getattr(self._bot, "concurrent", False)

        def guarded(argument: Any) -> int:
            try:
                return self._timed(remote, call, argument) if concurrent else call(argument)
            except BaseException as error:
                if isinstance(error, Strike) or not isinstance(error, SeatError):
                    remote.close()
                return self._context.caught(error)

        return guarded

    def _timed(self, remote: Remote[Any], call: Callback, argument: Any) -> int:
        """Other games play during this call, so it keeps its own time."""
        from harness.seats.waiting import Late, timed  # asyncio is slow to import

        try:
            with timed(self._context, self._place, _GRACE_SECONDS * self._bot.awaits):
                return call(argument)
        except Late as late:
            remote.close()
            raise late.as_fault() from None
