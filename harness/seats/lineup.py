"""A lineup: the bots of a run, seated in this process and ready for a format's kernel."""

import collections
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numba
import numpy as np

from evaluator.support.errors import InputError
from evaluator.support.records import new_record, new_records
from harness.bot import clock
from harness.bot.base import Bot, is_compiled
from harness.bot.pushfold import PushFoldBot, plays_from_table
from harness.engine import faults
from harness.engine.faults import MAX_STRIKES, Fault, SeatError, own_traceback
from harness.engine.styles import STYLE_COUNTS
from harness.engine.table import Player, Table
from harness.rules.chance import seed_words
from harness.rules.hand import NEVER
from harness.seats.compiled import CompiledDriver
from harness.seats.driver import Context, Driver, RemoteBot
from harness.seats.pushfold import PushFoldDriver
from harness.seats.python import PythonDriver

_RULE_FAULTS = {
    faults.NO_ACTION: SeatError("no action", "act returned something that is not an Action"),
    faults.SHORT_RAISE: SeatError("short raise", "raised less than the minimum, which was played"),
    faults.ILLEGAL_CHECK: SeatError("illegal check", "checked when facing a bet, and so folded"),
}


def runs_natively(bot: Bot) -> bool:
    """Whether its decisions stay in machine code."""
    return plays_from_table(type(bot)) or is_compiled(type(bot))


def _driver_for(bot: Bot, context: Context, plain: bool) -> Driver:
    if isinstance(bot, RemoteBot):
        return bot.driver(context, plain)
    if isinstance(bot, PushFoldBot) and plays_from_table(type(bot)):
        return PushFoldDriver(bot, context)
    if is_compiled(type(bot)) and not plain:
        return CompiledDriver(bot, context)
    return PythonDriver(bot, context)


class Lineup:
    """`table` and `players` go to a kernel. `players` has each bot's entries in turn.

    `plain` runs compiled bots as plain Python, for notes and debuggers. `memory` is a buffer for
    the table, so that another process can watch it.
    """

    def __init__(
        self,
        bots: Sequence[Bot],
        entries: Sequence[int] | None = None,
        *,
        seed: int = 0,
        plain: bool = False,
        memory: Any = None,
    ) -> None:
        if numba.config.DISABLE_JIT:
            raise InputError("Games need the jit: unset NUMBA_DISABLE_JIT. See `railbird debug`.")
        self.bots = list(bots)
        self.table = new_record(Table, memory)
        self.context = Context(self.table, supervised=memory is not None)
        self.bot_of = np.repeat(np.arange(len(bots)), 1 if entries is None else entries)
        self.players = new_records(Player, len(self.bot_of))
        self.players.id, self.players.bot = np.arange(len(self.players)), self.bot_of
        self._drivers = [_driver_for(bot, self.context, plain) for bot in bots]
        for player, bot in zip(self.players, self.bot_of, strict=True):
            self._drivers[bot].equip(player)
        self.table.seed[:] = seed_words(seed)
        self.table.called = -1
        self.table.on_fault = self.context.hold(self._meet_fault)
        # Called with the first fault of each kind of each bot; what it raises stops the game.
        self.on_fault: Callable[[Fault, BaseException], None] = lambda fault, error: None
        self.on_every_fault: Callable[[str, str], None] | None = None  # (kind, message)
        self._counts: collections.Counter[tuple[int, str]] = collections.Counter()
        self.first_faults: list[Fault] = []
        self.force([], [0] * len(bots))
        clock.tables[:] = [self.table]

    def close(self) -> None:
        """End the processes of bots that are programs now, and not when this is collected."""
        for driver in self._drivers:
            driver.close()

    def set_payouts(self, shares: Sequence[float]) -> None:
        self.context.payouts = tuple(map(float, shares))
        self.table.hand.paid_places = len(shares)
        self._payouts = np.array(shares, np.float64)
        self.table.hand.payouts = self._payouts.ctypes.data

    def force(self, forced: Iterable[Fault], strikes: Sequence[int]) -> None:
        """Have these calls count as faults without being made, since they killed a process.

        Each is a strike, and `strikes` are those that each bot has from earlier games. Every game
        of `forced` must be among those played next, and those must be played in rising order.
        """
        self._forced = sorted(forced, key=lambda fault: (fault.game, fault.call), reverse=True)
        self._aim_at_next_forced()
        self.strikes = list(strikes)
        self.players.struck_out = (np.array(strikes) >= MAX_STRIKES)[self.bot_of]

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
        upcoming = self._forced[-1] if self._forced else None
        self.table.forced_game = upcoming.game if upcoming else NEVER
        self.table.forced_call = upcoming.call if upcoming else NEVER

    def _meet_fault(self, public: bytes) -> int:
        table: Any = self.table
        player = table["fault_player"]
        if table["fault"] == faults.FORCED:
            bot, error = self._strike()
        else:
            bot = int(self.bot_of[player])
            error = self._error(int(table["fault"]), bot, player, public)
        kind = error.kind if isinstance(error, SeatError) else type(error).__name__
        self._counts[bot, kind] += 1
        if self.on_every_fault:
            self.on_every_fault(kind, _message(error))
        if self._counts[bot, kind] == 1:
            place = int(table.game), int(table.hand.hand_number), int(table.calls)
            frames = error.traceback if isinstance(error, SeatError) else own_traceback(error)
            self.first_faults.append(Fault(bot, kind, _message(error), *place, frames))
            self.on_fault(self.first_faults[-1], error)
        return 0

    def _strike(self) -> tuple[int, BaseException]:
        forced = self._forced.pop()
        self._aim_at_next_forced()
        self.strikes[forced.bot] += 1
        if self.strikes[forced.bot] >= MAX_STRIKES:
            entries = self.bot_of == forced.bot
            self.players.struck_out[entries] = self.players.sitting_out[entries] = True
        return forced.bot, SeatError(forced.kind, forced.message)

    def _error(self, fault: int, bot: int, player: int, public: bytes) -> BaseException:
        error, self.context.error = self.context.error, None
        if error is None and fault == faults.EXCEPTION:
            error = self._drivers[bot].error_of(self.players[player], public)
        return _RULE_FAULTS[fault] if error is None else error


def _message(error: BaseException) -> str:
    try:
        return str(error)[:1000]
    except Exception:
        return "(its message cannot be printed)"
