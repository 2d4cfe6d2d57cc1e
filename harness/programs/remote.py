"""The driver of a bot that plays from other processes, one for each of its entries."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, cast

from evaluator.jit.records import new_record, record_address
from evaluator.rules.actions import Action
from harness.bot.base import GAME_END, Bot
from harness.bot.fields import Extras
from harness.bot.spot import Spot
from harness.bot.view import HandResult, HandView
from harness.engine.asking import DONE
from harness.engine.faults import SeatError, Strike
from harness.engine.table import Player
from harness.seats.driver import Context
from harness.seats.python import Callables, PythonDriver, equip_hooks

_UNSEEN = (-1, -1)
_GRACE_SECONDS = 1.0  # for a process that cancels its own late calls


class Remote(ABC):
    """One entry's process. It is started when it is needed, also after `close`."""

    @abstractmethod
    def begin(self, key: int, payouts: tuple[float, ...]) -> None:
        """A new game, with the entry's own seed."""

    @abstractmethod
    def act(self, spot: Spot) -> Action: ...

    @abstractmethod
    def hand_ended(self, result: HandResult) -> None: ...

    def tell_of(self, hook: int, view: HandView) -> None:  # noqa: B027
        """Called only for the driver's `hooks`."""

    @abstractmethod
    def close(self) -> None: ...


class _Overlapping(Remote):
    """Other games play while it waits, so it keeps its own time. A late process is replaced."""

    def __init__(self, remote: Remote, context: Context, bot: int, grace: float) -> None:
        self._remote, self._context, self._bot, self._grace = remote, context, bot, grace

    def begin(self, key: int, payouts: tuple[float, ...]) -> None:
        self._timed(self._remote.begin, key, payouts)

    def act(self, spot: Spot) -> Action:
        return cast(Action, self._timed(self._remote.act, spot))

    def hand_ended(self, result: HandResult) -> None:
        self._timed(self._remote.hand_ended, result)

    def tell_of(self, hook: int, view: HandView) -> None:
        self._timed(self._remote.tell_of, hook, view)

    def close(self) -> None:
        self._remote.close()

    def _timed(self, call: Callable[..., Any], *arguments: Any) -> Any:
        from harness.seats.waiting import Late, timed  # asyncio is slow to import

        try:
            with timed(self._context, self._bot, self._grace):
                return call(*arguments)
        except Late as late:
            self.close()
            raise late.as_fault() from None


class RemoteDriver(PythonDriver):
    """Each entry has a process, which is replaced before it could be dealt one hand twice."""

    fills_spots = False
    hooks = 0

    def __init__(
        self, bot: Bot, context: Context, new_remote: Callable[[], Remote], listens: bool
    ) -> None:
        super().__init__(bot, context)
        self._new_remote, self._listens = new_remote, listens
        self._remotes: list[Remote] = []
        self._place, self._concurrent = context.bot, getattr(bot, "concurrent", False)
        self._grace = _GRACE_SECONDS if getattr(bot, "awaits", False) else 0.0

    def equip(self, player: Player) -> None:
        context, table, remote = self._context, self._context.table, self._new_remote()
        if self._concurrent:
            remote = _Overlapping(remote, context, self._place, self._grace)
        self._remotes.append(remote)
        extras = Extras(iter(()))
        game, hand = _UNSEEN  # the latest that the process has been shown

        def failed(error: BaseException) -> int:
            # After anything but an ordinary fault there is no telling what state it is in.
            if isinstance(error, Strike) or not isinstance(error, SeatError):
                remote.close()
            return context.caught(error)

        def renew(_: bytes) -> int:
            nonlocal game, hand
            if (int(table.game), int(table.hand.hand_number)) <= (game, hand):
                remote.close()
            game, hand = int(table.game), int(table.hand.hand_number) - 1
            try:
                remote.begin(int(player.key), context.payouts)
            except BaseException as error:
                return failed(error)
            return DONE

        def act(public: bytes) -> int:
            nonlocal hand
            spot = Spot._of(public, extras)
            hand = spot.hand_number
            try:
                action = remote.act(spot)
                return action._code if action._plain else context.reply_for(action)
            except BaseException as error:
                return failed(error)

        def hand_ended(public: bytes) -> int:
            nonlocal hand
            result = HandResult._of(public, extras)
            hand = result.hand_number
            try:
                remote.hand_ended(result)
            except BaseException as error:
                return failed(error)
            return DONE

        def on_hook(public: bytes) -> int:
            nonlocal hand
            hook, view = context.hook.value, HandView._of(public, extras)
            if hook == GAME_END:  # the table may be another's by now, so nothing of it is sent
                view = HandView._of(b"", extras)
            else:
                hand = view.hand_number
            try:
                remote.tell_of(hook, view)
            except BaseException as error:
                return failed(error)
            return DONE

        callables = new_record(Callables)
        context.call_back(callables, renew=renew, act=act, hand_ended=hand_ended, on_hook=on_hook)
        equip_hooks(player, self.hooks)
        player.state = record_address(callables)
        player.renew, player.act, hand_ended_address = self._functions
        player.hand_ended = hand_ended_address if self._listens else 0

    def close(self) -> None:
        for remote in self._remotes:
            remote.close()
