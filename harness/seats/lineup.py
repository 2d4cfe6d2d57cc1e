"""A lineup: the bots of a run, seated in this process and ready for a format's kernel."""

import collections
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numba
import numpy as np

from evaluator.errors import InputError, masked, printable
from evaluator.jit.records import new_record, new_records
from evaluator.rules.chance import seed_words
from evaluator.rules.hand import NEVER
from harness.bot import clock
from harness.bot.base import HOOKS, Bot, is_compiled
from harness.bot.batch import BatchBot, check_batch_bot
from harness.bot.payouts import use_payouts
from harness.bot.pushfold import PushFoldBot, plays_from_table
from harness.engine import faults
from harness.engine.faults import MAX_STRIKES, Fault, SeatError, own_traceback
from harness.engine.table import STYLE_COUNTS, TABLE_BYTES, Player, Table
from harness.seats.batched import BatchDriver
from harness.seats.compiled import CompiledDriver
from harness.seats.driver import Context, Driver, RemoteBot, Wrapper
from harness.seats.privacy import Privacy
from harness.seats.pushfold import PushFoldDriver
from harness.seats.python import PythonDriver

_METHODS = "prepare", "act", "hand_ended", *HOOKS.values()

_RULE_FAULTS = {
    faults.NO_ACTION: SeatError("no action", "act returned something that is not an Action"),
    faults.SHORT_RAISE: SeatError("short raise", "raised less than the minimum, which was played"),
    faults.ILLEGAL_CHECK: SeatError("illegal check", "checked when facing a bet, and so folded"),
}


def runs_natively(bot: Bot) -> bool:
    """Whether its decisions stay in machine code."""
    return plays_from_table(type(bot)) or is_compiled(type(bot))


def decides_in_batches(bot: Bot) -> bool:
    return isinstance(bot, BatchBot) or (isinstance(bot, RemoteBot) and bot.in_batches)


def waits(bot: Bot) -> bool:
    """Whether other games may play while it decides."""
    if decides_in_batches(bot) or plays_from_table(type(bot)):
        return False
    return is_async(bot) or getattr(bot, "concurrent", False) is True


def is_async(bot: Bot) -> bool:
    return any(inspect.iscoroutinefunction(getattr(type(bot), name)) for name in _METHODS)


def _is_python(bot: Bot, plain: bool) -> bool:
    """Whether this interpreter makes each of its decisions."""
    if isinstance(bot, RemoteBot) or plays_from_table(type(bot)):
        return False
    return plain or isinstance(bot, BatchBot) or not is_compiled(type(bot))


def _driver_for(bot: Bot, context: Context, plain: bool) -> Driver:
    if isinstance(bot, RemoteBot):
        return bot.driver(context, plain)
    if isinstance(bot, PushFoldBot) and plays_from_table(type(bot)):
        return PushFoldDriver(bot, context)
    if isinstance(bot, BatchBot):
        check_batch_bot(bot)
        return BatchDriver(bot, context)
    if waits(bot):
        from harness.seats.waiting import WaitingDriver  # asyncio is slow to import

        return WaitingDriver(bot, context)
    if is_compiled(type(bot)) and not plain:
        return CompiledDriver(bot, context)
    return PythonDriver(bot, context)


class Lineup:
    """`table` and `players` go to a kernel. `players` has each bot's entries in turn.

    `plain` runs compiled bots as plain Python, for notes and debuggers. `memory` is a buffer for
    the table, and if it is longer for those of its `lanes`, so that another process can watch. A
    lineup with None for a bot serves only to compile kernels. `apart` is as for `Privacy`.
    """

    def __init__(
        self,
        bots: Sequence[Bot | None],
        entries: Sequence[int] | None = None,
        *,
        seed: int = 0,
        plain: bool = False,
        memory: Any = None,
        most_strikes: int = MAX_STRIKES,
        apart: Mapping[int, bool] | None = None,
        main: "Lineup | None" = None,
    ) -> None:
        if numba.config.DISABLE_JIT:
            raise InputError("Games need the jit: unset NUMBA_DISABLE_JIT. See `railbird debug`.")
        self.bots = list(bots)
        self.has_batch_bot = any(bot and decides_in_batches(bot) for bot in bots)
        self.table = new_record(Table, memory)
        self.bot_of = np.repeat(np.arange(len(bots)), 1 if entries is None else entries)
        self.players = new_records(Player, len(self.bot_of))
        self.players.id, self.players.bot = np.arange(len(self.players)), self.bot_of
        self.context = Context(self.table, self.players, supervised=memory is not None)
        self.most_strikes, self._lane_memory = most_strikes, memory and memory[TABLE_BYTES:]
        self._new_lane = functools.partial(
            Lineup, self.bots, entries, seed=seed, plain=plain, most_strikes=most_strikes
        )
        self.lanes: list[Lineup] = []
        self.recorder: Any = None  # while its hands are recorded
        self.findings: list[Any] = []  # a format's tallies of what its outcomes do not hold
        if main:
            self.context.shared = main.context.shared
        else:
            python = {at: bot for at, bot in enumerate(bots) if bot and _is_python(bot, plain)}
            self.context.shared.privacy = Privacy(python, self.bot_of.tolist(), apart or {})
        self._drivers, self._plain = dict[int, Driver](), plain
        for place, bot in enumerate(bots):
            if bot is not None:
                self._seat(place, bot, main)
        self.table.seed[:] = seed_words(seed)
        self.table.called = -1
        self.table.on_fault = self.context.hold(self._meet_fault)
        # Called with the first fault of each kind of each bot; what it raises stops the game.
        self.on_fault: Callable[[Fault, BaseException], None] = lambda fault, error: None
        self.on_every_fault: Callable[[str, str], None] | None = None  # (kind, message)
        self._counts: collections.Counter[tuple[int, str]] = collections.Counter()
        self.first_faults: list[Fault] = []
        self.force([], [0] * len(bots))
        if main:
            self._wrap()
        else:
            clock.tables[:] = [self.table]

    def _seat(self, place: int, bot: Bot, main: "Lineup | None") -> None:
        self.context.bot = place
        self._drivers[place] = driver = (
            main._drivers[place].for_lane(self.context)
            if main
            else _driver_for(bot, self.context, self._plain)
        )
        for entry in np.flatnonzero(self.bot_of == place):
            driver.equip(self.players[entry])
        self.context.bot = -1

    def reseat(self, place: int, bot: Bot) -> None:
        """Between games, put another instance of its class in a bot's place."""
        context = self.context
        while self.lanes:
            self.lanes.pop().close()
        context.callbacks[:] = [it for it in context.callbacks if it[0] != place]
        context.shared.queues[:] = [it for it in context.shared.queues if it.bot != place]
        self.bots[place], context.keep_alive[place] = bot, []
        self._seat(place, bot, None)
        self._wrap()

    def add_lane(self) -> "Lineup":
        """Another lineup of these bots, for another game in flight."""
        memory = None
        if self._lane_memory:
            memory = self._lane_memory[TABLE_BYTES * len(self.lanes) :][:TABLE_BYTES]
            memory[:] = bytes(TABLE_BYTES)
        self.lanes.append(lane := self._new_lane(memory=memory, main=self))
        lane.table.counts_styles = self.table.counts_styles
        self.table.lanes = 0 if memory is None else len(self.lanes)
        return lane

    def close(self) -> None:
        """End the processes of bots that are programs now, and not when this is collected."""
        for lane in self.lanes:
            lane.close()
        for driver in self._drivers.values():
            driver.close()

    def is_in_python(self, place: int) -> bool:
        """Whether each entry of this bot is an instance that this interpreter calls."""
        return isinstance(self._drivers[place], PythonDriver)

    def set_payouts(self, shares: Sequence[float]) -> None:
        self.context.payouts = tuple(map(float, shares))
        use_payouts(self.table.hand, self.context.payouts)

    def force(self, forced: Iterable[Fault], strikes: Sequence[int]) -> None:
        """Have these calls count as faults without being made, since they killed a process.

        Each is a strike, and `strikes` are those that each bot has from earlier games. Games must
        then be played in rising order. A bot that does not repeat itself may have another call at
        that place, or none: its fault then falls on its next call, or on `force_the_rest`.
        """
        self._forced = sorted(forced, key=lambda fault: (fault.game, fault.call))
        self._aim_at_next_forced()
        self.strikes = list(strikes)
        self.context.overtime.clear()
        self.context.batches += 1
        self.findings = []
        self.players["struck_out"] = (np.array(strikes) >= self.most_strikes)[self.bot_of]
        for driver in self._drivers.values():
            driver.start_batch()

    def force_the_rest(self) -> None:
        """Count the forced faults that met no call of their bot's."""
        while self._forced:
            fault = self._forced[0]
            self._count(fault.bot, self._strike(fault.bot), (fault.game, fault.hand, fault.call))

    def wrap_calls(self, *wrappers: Wrapper) -> None:
        """From now on, make each call into a Python bot through these, and through no others."""
        self.context.shared.wrappers = wrappers
        for lineup in (self, *self.lanes):
            lineup._wrap()

    def _wrap(self) -> None:
        wrapped = []
        for bot, record, name, function in self.context.callbacks:
            wrapped.append(self.context.shared.wrapped(bot, function))
            setattr(record, name, id(wrapped[-1]))
        # Kernels hold only their addresses, and may be inside the last ones still.
        self._wrapped = wrapped, getattr(self, "_wrapped", [None])[0]

    def take_faults(self) -> tuple[dict[tuple[int, str], int], list[Fault]]:
        """(the count for each bot and kind, the first of each) since this was last called."""
        taken = dict(self._counts), self.first_faults
        self._counts, self.first_faults = collections.Counter(), []
        return taken

    def take_styles(self) -> Any:
        """Each bot's STYLE_COUNTS since this was last called, one row a bot."""
        totals = np.zeros((len(self.bots), len(STYLE_COUNTS)), np.int64)
        for column, name in enumerate(STYLE_COUNTS):
            np.add.at(totals[:, column], self.bot_of, self.players[name])
            self.players[name] = 0
        return totals

    def _aim_at_next_forced(self) -> None:
        self.players["forced_game"] = NEVER
        for fault in reversed(self._forced):
            entries = self.bot_of == fault.bot
            self.players.forced_game[entries] = fault.game
            self.players.forced_call[entries] = fault.call

    def _meet_fault(self, public: bytes) -> int:
        table: Any = self.table
        player, fault = int(table["fault_player"]), int(table["fault"])
        bot = int(self.bot_of[player])
        forced = fault == faults.FORCED
        error = self._strike(bot) if forced else self._error(fault, bot, player, public)
        if self.on_every_fault:
            self.on_every_fault(_kind(error), _message(error))
        self._count(bot, error)
        return 0

    def _count(self, bot: int, error: BaseException, place: tuple[int, ...] = ()) -> None:
        table, kind = self.table, _kind(error)
        self._counts[bot, kind] += 1
        if self._counts[bot, kind] == 1:
            game, hand, call = map(int, place or (table.game, table.hand.hand_number, table.calls))
            frames = error.traceback if isinstance(error, SeatError) else own_traceback(error)
            self.first_faults.append(Fault(bot, kind, _message(error), game, hand, call, frames))
            self.on_fault(self.first_faults[-1], error)

    def _strike(self, bot: int) -> BaseException:
        forced = next(fault for fault in self._forced if fault.bot == bot)
        self._forced.remove(forced)
        self._aim_at_next_forced()
        self.strikes[bot] += 1
        if self.strikes[bot] >= self.most_strikes:
            entries = self.bot_of == bot
            self.players.struck_out[entries] = self.players.sitting_out[entries] = True
        return SeatError(forced.kind, forced.message)

    def _error(self, fault: int, bot: int, player: int, public: bytes) -> BaseException:
        error, self.context.error = self.context.error, None
        if error is None and fault == faults.EXCEPTION:
            error = self._drivers[bot].error_of(self.players[player], public)
        return _RULE_FAULTS[fault] if error is None else error


def _kind(error: BaseException) -> str:
    return printable(error.kind if isinstance(error, SeatError) else type(error).__name__)


def _message(error: BaseException) -> str:
    try:
        return printable(masked(str(error))[:1000])
    except Exception:
        return "(its message cannot be printed)"
