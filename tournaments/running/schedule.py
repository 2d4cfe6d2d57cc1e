"""Which batch goes out next, and which replies count. Results come out in batch order.

When a bot costs a process, its batch is played again with that call forced to a fault. That is a
strike, which may change every later game, so later batches start over as well. Thus the outcome is
that of playing the games one by one, whatever the number of workers.
"""

import collections
import dataclasses
from collections.abc import Iterator

from harness.engine.faults import MAX_STRIKES, Fault
from harness.processes.supervisor import Lost
from tournaments.running.batches import Batch, Played, boundaries
from tournaments.running.errors import RunError
from tournaments.running.progress import Progress
from tournaments.running.spec import Spec

_MOST_UNEXPLAINED_LOSSES = 8  # of one batch


class Schedule:
    def __init__(self, spec: Spec, progress: Progress, look_ahead: int) -> None:
        self._boundaries = enumerate(boundaries(spec, progress.games), progress.batches)
        self._look_ahead = look_ahead  # bounds the replies that wait for a slow batch
        self._strikes = progress.strikes  # after the last open batch
        self._open: dict[int, Batch] = {}  # in order, each as it must now be played
        self._unsent: set[int] = set()
        self._replies: dict[int, Played | Fault] = {}
        self._losses: dict[int, list[Lost]] = collections.defaultdict(list)

    def next_batch(self) -> Batch | None:
        if self._unsent:
            self._unsent.remove(number := min(self._unsent))
            return self._open[number]
        if len(self._open) < self._look_ahead:
            for number, (first, count, at_look) in self._boundaries:
                self._open[number] = Batch(number, first, count, self._strikes, at_look=at_look)
                return self._open[number]
        return None

    def accept(self, batch: Batch, reply: Played | Fault | Lost) -> None:
        if self._open.get(batch.number) != batch or batch.number in self._replies:
            return  # it has been started over, or answered, since it was sent
        if isinstance(reply, Lost):
            self._play_again(batch, reply)
        else:
            self._replies[batch.number] = reply
            self._unsent.discard(batch.number)

    def in_order(self) -> Iterator[Played | Fault]:
        """The replies that no earlier batch is still holding back."""
        while self._open and (number := next(iter(self._open))) in self._replies:
            del self._open[number]
            self._losses.pop(number, None)
            yield self._replies.pop(number)

    def _play_again(self, batch: Batch, lost: Lost) -> None:
        earlier = self._losses[batch.number]
        self._unsent.add(batch.number)
        # A kill from outside must hit the very same call twice.
        if lost.fault and (lost.certain or any(it.fault == lost.fault for it in earlier)):
            self._start_over(_with_strike(batch, lost.fault, earlier))
            lost = dataclasses.replace(lost, certain=True)
        elif lost.kind == "memory":
            self._open[batch.number] = dataclasses.replace(batch, weighed=True)
        earlier.append(lost)
        if sum(not each.certain for each in earlier) >= _MOST_UNEXPLAINED_LOSSES:
            raise RunError(f"Workers keep dying, with no bot to blame. The last: {lost.cause}.")

    def _start_over(self, batch: Batch) -> None:
        self._open[batch.number], self._strikes = batch, batch.strikes_after
        for number, later in self._open.items():
            if number > batch.number:
                self._open[number] = dataclasses.replace(later, strikes=self._strikes, forced=())
                self._replies.pop(number, None)
                self._losses.pop(number, None)
                self._unsent.add(number)


def _with_strike(batch: Batch, fault: Fault, earlier: list[Lost]) -> Batch:
    """A bot that does not repeat itself may fail earlier each time. In the end it is given all its
    strikes at the start of the batch."""
    blamed = sum(bool(it.certain and it.fault and it.fault.bot == fault.bot) for it in earlier)
    added = [fault]
    if blamed >= 2 * MAX_STRIKES:
        fault = dataclasses.replace(fault, game=batch.first, hand=0, call=0)
        added = [fault] * (MAX_STRIKES - batch.strikes[fault.bot])
    before = fault.game, max(fault.call, 1)
    kept = [each for each in batch.forced if (each.game, each.call) < before]
    return dataclasses.replace(batch, forced=(*kept, *added))
