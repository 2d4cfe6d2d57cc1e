"""Which batch goes out next, and which replies count. Results come out in batch order.

When a bot costs a process, its batch is played again with that call forced to a fault. That is a
strike, which may change every later game, so later batches start over as well. Thus the outcome is
that of playing the games one by one, whatever the number of workers. Only the finished games of a
slow bot are never played again.
"""

import collections
import dataclasses
import operator
from collections.abc import Iterable, Iterator

from evaluator.errors import Outage
from harness.engine.faults import Fault
from harness.processes.supervisor import Lost
from tournaments.running.batches import Batch, BatchPart, Played, boundaries
from tournaments.running.errors import RunError
from tournaments.running.progress import Progress
from tournaments.running.spec import Spec

_MOST_UNEXPLAINED_LOSSES = 8  # of one batch


class Schedule:
    def __init__(self, spec: Spec, progress: Progress, look_ahead: int) -> None:
        self._spec, self._overlapping = spec, spec.traits.flight.overlapping
        self._boundaries = enumerate(boundaries(spec, progress.games), progress.batches)
        self._look_ahead = look_ahead  # bounds the replies that wait for a slow batch
        self._strikes = progress.strikes  # after the last open batch
        self._open: dict[int, Batch] = {}  # in order, each as it must now be played
        self._unsent: set[int] = set()
        self._out: set[int] = set()  # never twice at once, which would ask a slow bot twice
        self._replies: dict[int, Played | Fault] = {}
        self._losses: dict[int, list[Lost]] = collections.defaultdict(list)
        self._finished: dict[int, BatchPart] = {}  # by the first game

    def keep(self, parts: Iterable[BatchPart]) -> None:
        """These games stand as they were played."""
        self._finished.update((it.first, it) for it in parts)

    @property
    def hands_held(self) -> int:
        """Of the games that are finished, and not yet given out."""
        played = [it for it in self._replies.values() if isinstance(it, Played)]
        quick = sum(it.hands for it in played if it.batch.first not in self._finished)
        return quick + sum(it.hands for it in self._finished.values())

    def next_batch(self) -> Batch | None:
        if ready := self._unsent - self._out:
            self._unsent.remove(number := min(ready))
            return self._send(self._open[number])
        if len(self._open) < self._look_ahead:
            for number, (first, count, at_look) in self._boundaries:
                return self._send(self._begin(Batch(number, first, count, (), at_look=at_look)))
        return None

    def accept(self, batch: Batch, reply: Played | list[BatchPart] | Fault | Lost | None) -> None:
        self._out.discard(batch.number)
        if self._open.get(batch.number) != batch or batch.number in self._replies:
            return  # it has been started over, or answered, since it was sent
        if reply is None:
            self._unsent.add(batch.number)
        elif isinstance(reply, Lost):
            self._play_again(batch, reply)
        else:
            if isinstance(reply, list):
                kept = [it for it in self._finished_in(batch) if it.first in batch.finished]
                reply = Played.of(self._spec, batch, kept + reply)
            self._replies[batch.number] = reply
            self._unsent.discard(batch.number)

    def in_order(self) -> Iterator[Played | Fault]:
        """The replies that no earlier batch is still holding back."""
        while self._open and (number := next(iter(self._open))) in self._replies:
            for part in self._finished_in(self._open.pop(number)):
                del self._finished[part.first]
            self._losses.pop(number, None)
            yield self._replies.pop(number)

    def _finished_in(self, batch: Batch) -> list[BatchPart]:
        games = batch.games if self._finished else ()
        return [self._finished[game] for game in games if game in self._finished]

    def _begin(self, batch: Batch) -> Batch:
        """Open it after all the others, with no strikes of its own but those of finished games."""
        forced = tuple(fault for it in self._finished_in(batch) for fault in it.forced)
        batch = dataclasses.replace(batch, strikes=self._strikes, forced=forced)
        self._open[batch.number], self._strikes = batch, batch.strikes_after
        return batch

    def _send(self, batch: Batch) -> Batch:
        self._out.add(batch.number)
        finished = frozenset(game for it in self._finished_in(batch) for game in it.games)
        return dataclasses.replace(batch, finished=finished)

    def _play_again(self, batch: Batch, lost: Lost) -> None:
        earlier = self._losses[batch.number]
        self._unsent.add(batch.number)
        # A kill from outside must hit the very same call twice.
        if lost.fault and (lost.certain or any(it.fault == lost.fault for it in earlier)):
            struck = _with_strike(batch, lost.fault, earlier, self._spec.strikes)
            (self._count_at_once if self._overlapping else self._start_over)(struck)
            lost = dataclasses.replace(lost, certain=True)
        elif lost.kind == "memory":
            self._open[batch.number] = dataclasses.replace(batch, weighed=True)
        earlier.append(lost)
        if sum(not each.certain for each in earlier) >= _MOST_UNEXPLAINED_LOSSES:
            message = f"Workers keep dying, with no bot to blame. The last: {lost.cause}."
            # Where a bot was running, a trial of it may yet show that it is the cause.
            raise RunError(message) from None if lost.fault else Outage()

    def _start_over(self, batch: Batch) -> None:
        self._open[batch.number], self._strikes = batch, batch.strikes_after
        for number, later in self._open.items():
            if number > batch.number:
                self._begin(later)
                self._replies.pop(number, None)
                self._losses.pop(number, None)
                self._unsent.add(number)

    def _count_at_once(self, batch: Batch) -> None:
        """Games that overlap have no order. So a strike counts in all that are unfinished."""
        before = self._open[batch.number].strikes_after
        more = [now - then for now, then in zip(batch.strikes_after, before, strict=True)]
        self._open[batch.number] = batch
        self._strikes = tuple(map(operator.add, self._strikes, more))
        for number, other in self._open.items():
            if any(more) and number != batch.number and number not in self._replies:
                strikes = tuple(map(operator.add, other.strikes, more))
                self._open[number] = dataclasses.replace(other, strikes=strikes)
                self._unsent.add(number)


def _with_strike(batch: Batch, fault: Fault, earlier: list[Lost], most: int) -> Batch:
    """A bot that does not repeat itself may fail earlier each time. In the end it is given all its
    strikes at the start of the batch."""
    blamed = sum(bool(it.certain and it.fault and it.fault.bot == fault.bot) for it in earlier)
    added = [fault]
    if blamed >= 2 * most:
        fault = dataclasses.replace(fault, game=batch.first, hand=0, call=0)
        added = [fault] * (most - batch.strikes[fault.bot])
    before = fault.game, max(fault.call, 1)
    kept = [each for each in batch.forced if (each.game, each.call) < before]
    return dataclasses.replace(batch, forced=(*kept, *added))
