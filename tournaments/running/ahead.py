"""Playing the games of quick isolated bots many at a time, so that one message serves them all.

They end as they would in turn. So any that cannot be played in this way are left to be played in
turn, where each call is timed and blamed.
"""

import contextlib
import functools
import math
import time
from collections.abc import Iterator

from harness.seats.driver import Abandoned, RemoteBot
from harness.seats.lanes import TENTATIVE_LANES, Failed, Lanes
from harness.seats.lineup import Lineup
from tournaments.running.batches import Batch, BatchPart, play_part
from tournaments.running.spec import MOST_ENTRIES, Spec

_SECONDS = 2.0  # of play that a worker takes on at once
_SHORTEST_LIMIT = 0.2  # seconds. With less, its supervisor might see a slow message before it does
_LANE_HANDS = 50  # a lane takes shorter games several at a time, as starting one costs as much
_LANES_A_GIGABYTE = 128  # of the memory limit. A tournament's lane takes about a megabyte
_CREDIT, _CREDIT_A_GAME = 256, 4  # a game that is left costs 1, and with none it gives up


class Ahead:
    """One worker's. `wanted` is how many games it would like at once."""

    def __init__(self, spec: Spec, lineup: Lineup) -> None:
        self._spec, self._lineup, self._latest, self.wanted = spec, lineup, -1, 0
        fitting = math.ceil(spec.limits.gigabytes * _LANES_A_GIGABYTE) or TENTATIVE_LANES
        room = min(MOST_ENTRIES // len(lineup.players), fitting, TENTATIVE_LANES)
        self._lanes = min(spec.concurrency or room, room)
        self._each = max(_LANE_HANDS // spec.format.hands_per_game, 1)
        remote = [it for it in lineup.bots if isinstance(it, RemoteBot)]
        able = [getattr(it, "self_contained", False) for it in remote]
        self._is_on = any(able) and (all(able) or self._each == 1) and self._lanes > 1
        self._is_on &= spec.traits.flight == (1, False) and spec.play_version >= 3
        self._credit = _CREDIT * (self._is_on and not 0 < spec.limits.seconds < _SHORTEST_LIMIT)

    @contextlib.contextmanager
    def playing(self, batches: list[Batch], may_be_slow: bool) -> Iterator[list[BatchPart]]:
        """Gives those of their games that it could play. The block plays the rest."""
        started, done, each = time.monotonic(), list[BatchPart](), self._each
        if self._is_on and min(it.first for it in batches) <= self._latest:
            self._lineup.close()  # for no process may see a deal twice
        self._latest = max(it.games[-1] for it in batches)
        usual = [it for it in batches if not (it.forced or it.weighed or it.finished)]
        if self._credit > 0 and not may_be_slow:
            cuts = [(it, it.games[at:][:each]) for it in usual for at in range(0, it.count, each)]
            try:
                self._play([it.part(games.start, len(games)) for it, games in cuts], done)
            except Abandoned:
                self._credit = 0
                self._lineup.close()
        yield done
        rate = sum(it.count for it in batches) / (time.monotonic() - started)
        self.wanted = int(_SECONDS * rate) * (self._credit > 0)

    def _play(self, parts: list[Batch], done: list[BatchPart]) -> None:
        spec = self._spec

        def job(part: Batch, lane: Lineup) -> None:
            begun, lane.on_fault = lanes.steps, _fail if spec.strict else lane.on_fault
            try:
                record = spec.record or part.first < spec.record_first
                done.append(play_part(spec, lane, part, record))
                self._credit += _CREDIT_A_GAME
            except Abandoned as error:
                lane.table.called, self._credit = -1, self._credit - 1
                if lanes.steps != begun or isinstance(error, Failed):  # cards have been shown
                    raise

        with Lanes(self._lineup, in_step=True, tentative=True) as lanes:
            lanes.play_in_step([functools.partial(job, it) for it in parts], self._lanes)


def _fail(*fault: object) -> None:
    """A strict run must stop at the fault that comes first in turn."""
    raise Failed
