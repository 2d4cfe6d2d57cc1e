"""Fetching players into the processor's cache before their table plays.

A large field outgrows the cache, and each bot's first decision of a hand would wait for memory.
With 10,000 entries on a busy machine, this saves about a tenth of the time.
"""

from evaluator.jit.intrinsics import prefetch
from evaluator.jit.kernels import inline
from evaluator.jit.masks import each
from harness.engine.table import player_at
from tournaments.contests.games.mtt.state import Tournament

_LINE_BYTES = 64
_FEWEST_TABLES = 100  # fewer stay in the cache anyway


@inline
def prefetch_after(tournament: Tournament, index: int) -> None:
    """The next table's bots, and the players after those, whose records say where theirs are."""
    if tournament.tables >= _FEWEST_TABLES and index + 2 < tournament.tables:
        following, later = tournament.open[index + 1], tournament.open[index + 2]
        for seat in each(tournament.taken[following]):
            state = player_at(tournament.player[tournament.seated[following, seat]]).state
            for line in range(3):
                prefetch(state + line * _LINE_BYTES)
        for seat in each(tournament.taken[later]):
            for line in range(2):
                prefetch(tournament.player[tournament.seated[later, seat]] + line * _LINE_BYTES)
