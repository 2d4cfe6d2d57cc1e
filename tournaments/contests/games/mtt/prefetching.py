"""Fetching players into the processor's cache before their table plays.

A large field outgrows the cache, and each bot's first decision of a hand would wait for memory.
With 10,000 entries on a busy machine, this saves about a tenth of the time.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from harness.engine.table import player_at
from tournaments.contests.games.mtt.state import Tournament

_LINE_BYTES = 64
_FEWEST_TABLES = 100  # fewer stay in the cache anyway


def _prefetch(context: Any, address: Any) -> Any:
    """Only a hint, so any address is safe."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, flag = cgutils.voidptr_t, cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, to_keep, data = flag(0), flag(3), flag(1)
        builder.call(
            function, [builder.inttoptr(arguments[0], pointer), for_reading, to_keep, data]
        )

    return types.none(types.int64), lower


prefetch = intrinsic(_prefetch)


@inline
def _prefetch_lines(address: int, lines: int) -> None:
    for line in range(lines):
        prefetch(address + line * _LINE_BYTES)


@inline
def prefetch_after(tournament: Tournament, index: int) -> None:
    """The next table's bots, and the players after those, whose records say where theirs are."""
    if tournament.tables >= _FEWEST_TABLES and index + 2 < tournament.tables:
        following, later = tournament.open[index + 1], tournament.open[index + 2]
        for seat in each(tournament.taken[following]):
            _prefetch_lines(
                player_at(tournament.player[tournament.seated[following, seat]]).state, 3
            )
        for seat in each(tournament.taken[later]):
            _prefetch_lines(tournament.player[tournament.seated[later, seat]], 2)
