"""Telling a slow bot from a quick one as they play, so that no slow decision is asked for twice.

A slow bot's calls may cost money, so each of its games is stored as it ends, and played once.
"""

import time
from collections.abc import Callable, Iterator

from harness.bot import clock
from harness.histories.recorder import entries_in
from harness.seats.lineup import Lineup
from tournaments.running.batches import Batch, BatchPart, play_part
from tournaments.running.spec import Spec

# Seconds a decision. The first is a little under the 10 ms that the manual promises.
_SLOW, _QUICK = 0.008, 0.001
_ENOUGH_HANDS = 200  # of each bot's
_MOST_HANDS = 20_000  # of everyone's, after which one is enough: a large field is slow to record
_SLOW_HANDS = 3  # fewer may be a busy machine's doing


class Pace:
    """One worker's. It is `watching`, with every hand recorded, until users' bots prove quick.

    A hand's whole time is charged to each bot that was dealt in, so it errs towards slow.
    """

    def __init__(self, spec: Spec, lineup: Lineup) -> None:
        self._bot_of, self._lineup = spec.format.bot_of.tolist(), lineup
        users = [bot for bot, it in enumerate(spec.entrants) if not it.is_built_in]
        self._hands = dict.fromkeys(users, 0)
        self._seconds, self._decisions = dict.fromkeys(users, 0.0), dict.fromkeys(users, 0)
        self._unproven, self._all_hands, self._slow_hands = set(users), 0, 0
        self.watching = bool(users)
        self.start()

    def start(self) -> None:
        """Some games are about to be played."""
        self._started = self._last = _now()
        self._before = (dict(self._seconds), dict(self._decisions)) if self.watching else ({}, {})

    def time(self, record: bytes) -> bool:
        """Take note of a hand that has just ended, and say whether it is still watching."""
        if not self.watching:
            return False
        seconds, (dealt, acted) = _now() - self._last, entries_in(record)
        actors = [self._bot_of[entry] for entry in acted]
        self._all_hands += 1
        for bot in self._hands.keys() & {self._bot_of[entry] for entry in dealt}:
            self._hands[bot] += 1
            self._seconds[bot] += seconds
            self._decisions[bot] += (decisions := actors.count(bot))
            self._slow_hands += seconds > _SLOW * max(decisions, 1)
            self._judge(bot)
        if self._all_hands == _MOST_HANDS:
            for bot in self._hands:
                self._judge(bot)
        strikes, most = self._lineup.strikes, self._lineup.most_strikes
        self.watching = any(strikes[bot] < most for bot in self._unproven)
        self._last = _now()
        return self.watching

    def finish(self, hands: int) -> bool:
        """Whether the games since `start` were all watched and had a slow bot.

        If they were slow though unwatched, it watches again.
        """
        if self.watching:
            return self._is_slow(*self._before) or self._is_slow({}, {})
        if self._hands and (seconds := _now() - self._started) > 2 * _QUICK * max(hands, 100):
            self._seconds = {bot: it + seconds for bot, it in self._seconds.items()}
            self._unproven, self.watching = set(self._hands), True
        return False

    @property
    def is_sure(self) -> bool:
        return self._slow_hands >= _SLOW_HANDS

    def _judge(self, bot: int) -> None:
        hands = self._hands[bot]
        enough = hands >= _ENOUGH_HANDS or self._all_hands >= _MOST_HANDS
        quick = self._seconds[bot] < _QUICK * max(self._decisions[bot], hands)
        (self._unproven.discard if enough and quick else self._unproven.add)(bot)

    def _is_slow(self, seconds: dict[int, float], decisions: dict[int, int]) -> bool:
        return any(
            it - seconds.get(bot, 0) > _SLOW * max(self._decisions[bot] - decisions.get(bot, 0), 1)
            for bot, it in self._seconds.items()
        )


def play_unfinished(
    spec: Spec, lineup: Lineup, batch: Batch, pace: Pace, keep: Callable[[BatchPart], object]
) -> Iterator[BatchPart]:
    """Play the batch's unfinished games. Those of a slow bot are recorded, and go to `keep`."""
    flight, game = spec.traits.flight, batch.first
    while game < batch.games.stop:
        if game in batch.finished:
            game += 1
            continue
        stop = min((it for it in batch.finished if it > game), default=batch.games.stop)
        part = batch.part(game, 1 if pace.watching and not flight.in_step else stop - game)
        game, wanted = part.games.stop, spec.record or part.first < spec.record_first
        if flight.overlapping:
            keep(played := play_part(spec, lineup, part, True))
            yield played
            continue

        def watch(record: bytes, wanted: bool = wanted) -> bool:
            return pace.time(record) or wanted

        pace.start()
        played = play_part(
            spec, lineup, part, pace.watching or wanted, watch if pace.watching else None
        )
        slow = pace.finish(played.hands)
        if slow and pace.is_sure:
            keep(played)
        yield played if slow or wanted else played._replace(pages=())


def _now() -> float:
    return time.monotonic() - clock.limit.excused
