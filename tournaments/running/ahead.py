"""Playing the games of quick isolated bots many at a time, so that one message serves them all.

They end as they would in turn. So any that cannot be played in this way are left to be played in
turn, where each call is timed and blamed.
"""

import contextlib
import functools
import time
from collections.abc import Iterator

from harness.engine.faults import StrictFault
from harness.seats.driver import Abandoned
from harness.seats.lanes import TENTATIVE_LANES, Failed, Lanes
from harness.seats.lineup import Lineup
from tournaments.running.batches import Batch, BatchPart, play_part
from tournaments.running.concurrency import MOST_ENTRIES
from tournaments.running.spec import Spec

_SECONDS = 2.0  # of play that a worker takes on at once
_SHORTEST_LIMIT = 0.2  # seconds. With less, its supervisor might see a slow message before it does
_CREDIT, _CREDIT_A_GAME = 256, 4


class Ahead:
    """One worker's. `wanted` is how many games it would like at once."""

    def __init__(self, spec: Spec, lineup: Lineup) -> None:
        self._spec, self._lineup, self._latest, self.wanted = spec, lineup, -1, 0
        self._lanes = min(spec.concurrency or MOST_ENTRIES, MOST_ENTRIES // len(lineup.players))
        able = any(getattr(bot, "self_contained", False) for bot in lineup.bots)
        able &= spec.traits.flight == (1, False) and not 0 < spec.limits.seconds < _SHORTEST_LIMIT
        # A game that is left costs one, so it gives up where few can be played.
        self._credit = _CREDIT * (able and self._lanes > 1 and spec.play_version >= 3)

    @contextlib.contextmanager
    def playing(self, batches: list[Batch], may_be_slow: bool) -> Iterator[dict[int, BatchPart]]:
        """Gives those of their games that it could play. The block plays the rest."""
        started, done = time.monotonic(), dict[int, BatchPart]()
        if min(it.first for it in batches) <= self._latest:
            self._lineup.close()  # for no process may see a deal twice
        usual = [it for it in batches if not (it.forced or it.weighed or it.finished)]
        if self._credit > 0 or self._latest >= 0:
            self._latest = max(it.games[-1] for it in batches)
        if self._credit > 0 and not may_be_slow:
            try:
                self._play([it.part(game, 1) for it in usual for game in it.games], done)
            except (Abandoned, StrictFault):
                self._credit = 0
                self._lineup.close()
        yield done
        rate = sum(it.count for it in batches) / (time.monotonic() - started)
        self.wanted = min(int(_SECONDS * rate), 8 * TENTATIVE_LANES) * (self._credit > 0)

    def _play(self, games: list[Batch], done: dict[int, BatchPart]) -> None:
        spec = self._spec

        def job(game: Batch, lane: Lineup) -> None:
            begun, record = lanes.steps, spec.record or game.first < spec.record_first
            try:
                done[game.first] = played = play_part(spec, lane, game, record)
                self._credit += _CREDIT_A_GAME
                if spec.strict and played.first_faults:
                    raise StrictFault(done.pop(game.first).first_faults[0])
            except Abandoned as error:
                lane.table.called, self._credit = -1, self._credit - 1
                if lanes.steps != begun or isinstance(error, Failed):  # cards have been shown
                    raise

        with Lanes(self._lineup, in_step=True, tentative=True) as lanes:
            jobs = [functools.partial(job, game) for game in games]
            lanes.play_in_step(jobs, min(self._lanes, TENTATIVE_LANES))
