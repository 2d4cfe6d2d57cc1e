"""Lines to and from a child process, which is watched for as long as we wait for it."""

import json
import os
import select
import time
from typing import Any, Generic, TypeVar

from evaluator.errors import masked
from harness.bot.clock import waiting_call
from harness.engine.faults import SeatError, Strike
from harness.processes.limits import Stopwatch, check_memory
from harness.processes.process import Process, supervision

MAX_LINE_BYTES = 65_536
_SPIN_SECONDS = 200e-6
_TICK_SECONDS = 0.02
_LONGEST_TICK_SECONDS = 0.1  # on a busy machine
_SHARED_TICK_SECONDS, _WEIGHING_SECONDS = 0.5, 2.0  # among many processes, which are slow to weigh
_TICK_MILLISECONDS = int(1000 * _TICK_SECONDS)

_decode = json.JSONDecoder().decode


class Lines:
    """A process that is gone, too large, or late by `limit_to` raises a `Strike`.

    The time limit of a decision is not kept here: the run's parent keeps it, as for any bot.
    """

    longest = MAX_LINE_BYTES

    def __init__(self, process: Process, reading: int, writing: int) -> None:
        self.process, self._reading, self._writing = process, reading, writing
        self._poll = select.poll()
        self._poll.register(reading, select.POLLIN)
        self._unread = b""
        self._in_long_line = False
        self._waited = self._weighed_since = 0.0
        self._loaded_weight = self._earlier_weight = self.weight = 0
        self.limit_to(None)

    def limit_to(self, seconds: float | None) -> None:
        """Whatever is read from now on must come within this time in all."""
        self._seconds, self._stopwatch = seconds, Stopwatch(_LONGEST_TICK_SECONDS)

    def send(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self._writing, data) :]
        except OSError:
            # Whether a write notices that the reader has gone is a race. The next read is sure to.
            return

    def receive(self) -> bytes:
        """The next line that is not blank, without its ending."""
        while True:
            line, ended, rest = self._unread.partition(b"\n")
            skipping = self._in_long_line
            if skipping or len(line) > self.longest:
                self._unread, self._in_long_line = rest, not ended
                if not skipping:
                    raise SeatError(
                        "oversized line", f"wrote over {self.longest:,} bytes in a line"
                    )
            elif ended:
                self._unread = rest
                if line := line.strip():
                    return line
            if not ended:
                self._unread += self._read()

    def wait(self) -> None:
        """Until there is something to read."""
        if not self._weighed_since or self._weighed_since != supervision.weighed_since:
            self._earlier_weight, self._weighed_since = self.weight, supervision.weighed_since
        while True:
            started = time.monotonic()
            ready = self._is_ready_in_a_tick(started)
            now = time.monotonic()
            self._waited += now - started
            if self._waited >= (_WEIGHING_SECONDS if waiting_call.get() else _TICK_SECONDS):
                self._waited = 0.0
                if supervision.memory_limit:
                    self._weigh()
            if self._seconds is not None and self._stopwatch.read() > self._seconds:
                raise Strike("time limit", f"did not answer within {self._seconds:g} s")
            if ready:
                return
            # A descendant may be holding the connection of a process that has ended.
            if self.process.status(0) is not None and not self._poll.poll(0):
                raise self.process.crash()

    def _weigh(self) -> None:
        """It is to blame if most of its growth came in this call, or in the games being weighed.

        Otherwise it may be a slow leak, which a new process cures.
        """
        self.weight = now = self.process.memory(with_descendants=True)
        if self._seconds is not None or not self._loaded_weight:  # loading has a limit of its own
            self._loaded_weight = self._earlier_weight = now
        lately, before = now - self._earlier_weight, self._earlier_weight - self._loaded_weight
        check_memory(now, supervision.memory_limit, lately >= before)

    def _is_ready_in_a_tick(self, started: float) -> bool:
        if (call := waiting_call.get()) and not call.off_the_clock:  # other games play meanwhile
            return bool(self._poll.poll(0) or call.readable(self._reading, _SHARED_TICK_SECONDS))
        # Waking a core that has gone idle takes longer than a quick program does to answer.
        while not self._poll.poll(0):
            if time.monotonic() > started + _SPIN_SECONDS:
                return bool(self._poll.poll(_TICK_MILLISECONDS))
            os.sched_yield()
        return True

    def _read(self) -> bytes:
        self.wait()
        try:
            data = os.read(self._reading, MAX_LINE_BYTES)
        except OSError:
            data = b""
        if not data:
            raise self.process.crash()
        return data


Link = TypeVar("Link", bound=Lines)


class Linked(Generic[Link]):
    """Has a process of its own, which is started when it is needed, also after `close`."""

    link: Link | None = None

    def close(self) -> None:
        link, self.link = self.link, None
        if link:
            link.process.end()


def rubbish(line: bytes, wanted: str) -> SeatError:
    shown = masked(line.decode(errors="replace"))[:80]
    return SeatError("rubbish", f"wrote {shown!r}, not {wanted}")


class Conversation(Lines):
    """Numbered JSON requests. Each has one reply, which repeats its number.

    Taking strict turns ties each fault to one call, whatever the timing.
    """

    _number = 0

    def ask(self, members: str, data: Any = b"") -> dict[str, Any]:
        """`members` is the inside of a JSON object, whose line the bytes `data` follow.

        After rubbish, both sides are in step again.
        """
        self.request(members, data)
        try:
            line = self.receive()
            if (reply := self.reply_in(line)) is None:
                raise rubbish(line, 'a JSON object with the "id" that it was sent')
        except Strike:
            raise
        except SeatError:
            self.catch_up('"type":"ping"')
            raise
        return reply

    def catch_up(self, members: str) -> dict[str, Any]:
        """Ask, and drop whatever comes before the reply."""
        self.request(members)
        while True:
            try:
                if (reply := self.reply_in(self.receive())) is not None:
                    return reply
            except Strike:
                raise
            except SeatError:
                continue

    def request(self, members: str, data: Any = b"") -> None:
        self._number += 1
        self.send(f'{{"id":{self._number},{members}}}\n'.encode() + data)

    def reply_in(self, line: bytes) -> dict[str, Any] | None:
        try:
            reply = _decode(line.decode())
        except (ValueError, RecursionError):
            return None
        return reply if type(reply) is dict and reply.get("id") == self._number else None


def members(**fields: Any) -> str:
    return json.dumps(fields, separators=(",", ":"))[1:-1]
