"""One bot of any kind, asked about hands that are dealt somewhere else."""

import ctypes
from typing import Any

import numba
import numpy as np

from evaluator.jit.kernels import kernel
from evaluator.jit.records import record_address
from evaluator.rules.actions import MIX, kind_of
from evaluator.rules.hand import PUBLIC_AT
from harness.bot.base import Bot
from harness.engine.asking import call_bot, decide, places_of
from harness.engine.play import give_key, tell_of
from harness.engine.table import Player, Table
from harness.seats.lineup import Lineup


@kernel
def begin(table: Table, player: Player, key: Any) -> None:
    """A fresh instance, with this seed."""
    give_key(player, key)
    player.sitting_out = call_bot(table, player, player.renew) == 0


@kernel
def _hand_ended(table: Table, player: Player) -> None:
    if player.hand_ended and not player.sitting_out:
        call_bot(table, player, player.hand_ended)


@kernel
def _decide(table: Table, player: Player) -> tuple[int, int]:
    table.declared_count = 0
    return decide(table, player)


class StandaloneBot:
    """It is driven as in a game, and its faults are counted by its `lineup`.

    `public` is always the bytes that a `Spot` or a `HandResult` is a view of.
    """

    def __init__(self, bot: Bot | Lineup, *, plain: bool = False) -> None:
        self.lineup = bot if isinstance(bot, Lineup) else Lineup([bot], plain=plain)
        self._table, self._player = self.lineup.table, self.lineup.players[0]
        self._address = record_address(self._table) + PUBLIC_AT
        self._table.player[:] = record_address(self._player)  # whichever seat it is given
        self.listens = bool(self._player.hand_ended)
        self.hooks = int(self._player.hooks)
        # Compiled now, not within a time limit.
        begin.compile((numba.typeof(self._table), numba.typeof(self._player), numba.uint64))  # type: ignore[attr-defined]

    def begin(self, key: int) -> None:
        begin(self._table, self._player, np.uint64(key))

    def choices(self, reply: int) -> list[tuple[int, float]]:
        """The code and the chance of each action in the last reply, if that was a mix."""
        if kind_of(reply) != MIX:
            return []
        codes, chances = self._table.offered_action, self._table.offered_chance
        return [(int(codes[at]), float(chances[at])) for at in range(*places_of(reply))]

    def decide(self, public: bytes) -> tuple[int, int]:
        """The legal (kind, amount) that its turn comes to."""
        ctypes.memmove(self._address, public, len(public))
        return _decide(self._table, self._player)

    def hand_ended(self, public: bytes) -> None:
        ctypes.memmove(self._address, public, len(public))
        _hand_ended(self._table, self._player)

    def tell_of(self, hook: int, public: bytes = b"") -> None:
        if self.hooks & hook:
            ctypes.memmove(self._address, public, len(public))
            tell_of(self._table, self._player, hook)
