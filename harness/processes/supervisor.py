"""The supervisor of a child that runs bots: it holds them to the limits, and blames a breach."""

import collections
import contextlib
import functools
import multiprocessing
import os
import select
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing import heap
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any, NamedTuple, cast

import numpy as np

from evaluator.errors import InputError
from evaluator.jit import kernels as jit
from evaluator.jit.records import layout, new_record
from harness.engine.faults import Fault, Strike
from harness.engine.table import TABLE_BYTES, Table
from harness.processes.child import Compiling, Parent
from harness.processes.limits import Limits, Stopwatch, check_memory
from harness.processes.output import OutputReader
from harness.processes.process import Process

_MOST_BANKS = 10_000


@dataclass(frozen=True)
class Lost:
    """The last message of a child that crashed, or that is past a limit and must be ended."""

    cause: str
    fault: Fault | None = None  # at the call to a bot that was under way, if one was
    certain: bool = False  # whether that bot is to blame; if not, it is only once this recurs
    kind: str = "crash"
    loading: bool = False  # that bot was being loaded, and so the fault has no place in a game


class _Call(NamedTuple):
    bot: int = -1  # between calls
    game: int = 0
    hand: int = 0
    number: int = 0
    loading: int = 0
    step: int = 0


def start_method(needs_fork: bool = False) -> str:
    """Fork on Linux: it is the quickest, and serves bots that were defined in a notebook.

    Python's own default is nobody's choice: any library that makes a lock fixes it, as tqdm does.
    """
    pythons_own, *_ = known = multiprocessing.get_all_start_methods()
    if (chosen := os.environ.get("RAILBIRD_START_METHOD")) and chosen not in known:
        raise InputError(f"RAILBIRD_START_METHOD is fork, forkserver or spawn, not '{chosen}'.")
    scripts = multiprocessing.get_start_method(True) or pythons_own
    forks = sys.platform == "linux" and (needs_fork or scripts == pythons_own)
    return chosen or ("fork" if forks else scripts)


class Supervisor:
    """Runs `job(parent, *arguments)` in a child, where `parent` is a `Parent`.

    `on_output` gets the lines that the child prints or logs, and this process's log handlers get
    its records. It may have up to `lanes` more tables. `method` is the start method.
    """

    def __init__(
        self,
        job: Callable[..., None],
        *arguments: Any,
        limits: Limits,
        name: str,
        lanes: int = 0,
        method: str = "",
        on_output: Callable[[str], object] = lambda text: None,
    ) -> None:
        context: Any = multiprocessing.get_context(method or start_method())
        self.name, self.limits, self.reader = name, limits, OutputReader(on_output)
        self._connection, their_connection = context.Pipe()
        self._output, their_output = context.Pipe(duplex=False)
        # Unlike an array this is not cleared, so the lanes' tables that go unused cost nothing.
        self._shared = heap.BufferWrapper((1 + lanes) * TABLE_BYTES)
        self._memory = self._shared.create_memoryview()
        self._memory[:TABLE_BYTES] = bytes(TABLE_BYTES)
        self.table: Any = new_record(Table, self._memory)
        self.table.called = -1
        parent = Parent(their_connection, their_output, self._shared)
        child = context.Process(None, parent.serve, name, (job, limits, *arguments))
        with _as_a_plain_parent(context.get_start_method()):
            child.start()
        their_connection.close()
        their_output.close()
        os.set_blocking(self._output.fileno(), False)
        self.process = Process(child.pid, functools.partial(_status, child), [], [])
        self.ends = [self._connection, self._output, child.sentinel]  # to wait on for news of it
        self._last_seen, self._looked = self._call(), 0.0
        self.milliseconds = collections.Counter[int]()  # for which each bot was seen to run
        self._stopwatch, self._blame_above = Stopwatch(limits.period), 0.0
        # By (game, bot): the latest call that went over the limit, and the time bank spent before.
        self._overtime: dict[tuple[int, int], tuple[_Call, float, float]] = {}

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # a dead child is found out by `receive`
            self._connection.send(message)

    @property
    def has_room(self) -> bool:
        """Whether a short message can be sent without waiting."""
        poll = select.poll()
        poll.register(self._connection, select.POLLOUT)
        return bool(poll.poll(0))

    def receive(self) -> list[Any]:
        """The messages that have come, without waiting. Call it every `Limits.period`."""
        self._pass_on_output()
        messages, alive = list[Any](), self.process.status(0) is None
        try:
            while self._connection.poll():
                match message := self._connection.recv():
                    case Compiling():
                        jit.tell_of_compiling()
                    case Strike():
                        messages.append(_lost(message, self._call()))
                    case _:
                        messages.append(message)
        except (EOFError, OSError):
            alive = False
        if messages:
            return messages
        if not alive:
            return [_lost(self.process.crash(), self._call())]
        try:
            if time.monotonic() >= self._looked + self.limits.period:
                self._hold_to_the_limits()
        except Strike as strike:
            # Memory that did not grow in this call is not its bot's to answer for.
            return [_lost(strike, self._last_seen if strike.certain else _Call())]
        return []

    def messages(self) -> Iterator[Any]:
        """Each message as it comes, without end."""
        while True:
            wait(self.ends, self.limits.period)
            yield from self.receive()

    def close(self, give_up: float = 0.0) -> None:
        """End the child and all that it started. It has until `give_up` to leave by itself."""
        if self._connection.closed:
            return
        while time.monotonic() < give_up and self.process.status(0.002) is None:
            self._pass_on_output()
        self.process.end()
        self._pass_on_output()
        self.reader.close()
        self._connection.close()
        self._output.close()

    @property
    def hands_played(self) -> int:
        """On all its tables, since the child last cleared their counts."""
        return int(self.table["hands_played"] + self._lane_tables()["hands_played"].sum())

    def _lane_tables(self) -> Any:
        return np.frombuffer(self._memory, layout(Table), self.table["lanes"], TABLE_BYTES)

    def _call(self) -> _Call:
        table = self.table
        if table["lanes"]:
            lanes = self._lane_tables()
            table = next(iter(lanes[np.flatnonzero(lanes["called"] >= 0)[:1]]), table)
        place = table["called"], table["game"], table["hand"]["hand_number"], table["calls"]
        return _Call(*map(int, (*place, table["loading"], self.table["steps"])))

    def _is_past_the_bank(self, call: _Call, over: float) -> bool:
        last, spent, then = self._overtime.pop(key := (call.game, call.bot), (call, 0.0, 0.0))
        if last != call:  # an earlier number means that the game is being played again
            spent = spent + then if last.number <= call.number else 0.0
        self._overtime[key] = call, spent, over
        if len(self._overtime) > _MOST_BANKS:
            del self._overtime[next(iter(self._overtime))]
        return spent + over > self.limits.bank

    def _hold_to_the_limits(self) -> None:
        gap = min(time.monotonic() - self._looked, 3 * self.limits.period)
        before, self._last_seen, self._looked = self._last_seen, self._call(), time.monotonic()
        call, limits, table = self._last_seen, self.limits, self.table
        if call.bot >= 0 and not call.loading:
            # Time off the clock is mostly ours, as in restarting a bot, so it counts for a tenth.
            self.milliseconds[call.bot] += round((100 if table["off_the_clock"] else 1000) * gap)
        same_call = call == before and call.bot >= 0
        if not same_call or table["off_the_clock"]:
            self._stopwatch = Stopwatch(limits.period)
        seconds = limits.loading_seconds if call.loading else limits.seconds
        over = self._stopwatch.read() - seconds
        if seconds and over > 0 and (call.loading or self._is_past_the_bank(call, over)):
            bank = ", with its time bank spent" if limits.bank else ""
            task = "to load" if call.loading else f"over one decision{bank}"
            raise Strike("time limit", f"took more than {seconds:g} s {task}")
        floor = int(table["memory_floor"])
        used = self.process.memory(with_descendants=False)  # a program has a limit of its own
        if not same_call:
            self._blame_above = used + limits.gigabytes * 1e9 / 2
        evident = call.loading or used > (table["blame_above"] or self._blame_above)
        if floor and floor == table["memory_floor"]:
            check_memory(used - floor, limits.gigabytes, bool(evident and call == self._call()))

    def _pass_on_output(self) -> None:
        with contextlib.suppress(OSError):
            self.reader.read(os.read(self._output.fileno(), 1 << 20))


def _lost(strike: Strike, call: _Call) -> Lost:
    if call.bot < 0:
        return Lost(str(strike), kind=strike.kind)
    fault = Fault(call.bot, strike.kind, str(strike), call.game, call.hand, call.number)
    return Lost(str(strike), fault, strike.certain, strike.kind, bool(call.loading))


@contextlib.contextmanager
def _as_a_plain_parent(method: str) -> Iterator[None]:
    """Start a child from any process. A spawned one does not run the user's script again, and a
    daemon may have one, since it cannot outlive its parent."""
    process, main = multiprocessing.current_process(), sys.modules["__main__"]
    daemon, process._config["daemon"] = process.daemon, False  # type: ignore[attr-defined]
    sys.modules["__main__"] = main if method == "fork" else ModuleType("__main__")
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
            yield
    finally:
        process._config["daemon"], sys.modules["__main__"] = daemon, main  # type: ignore[attr-defined]


def _status(child: Any, seconds: float) -> int | None:
    if seconds:
        child.join(seconds)
    return cast(int | None, child.exitcode)


@contextlib.contextmanager
def compiling_meanwhile(job: Callable[[], object]) -> Iterator[None]:
    """If this block has to compile, a fork runs `job` beside it, and the block's end waits for it.

    numba compiles one function at a time, so a second core takes a process. The fork only fills the
    cache. If it fails, whoever needs that code compiles it as usual.
    """
    forks: list[Supervisor] = []

    def fork() -> None:
        if not forks:
            forks.append(Supervisor(_run_and_report, job, limits=Limits(0, 0), name="compiler"))

    jit.on_compile.append(fork)
    try:
        yield
        for child in forks:
            next(child.messages())
    finally:
        if fork in jit.on_compile:
            jit.on_compile.remove(fork)
        for child in forks:
            child.close()


def _run_and_report(parent: Parent, job: Callable[[], object]) -> None:
    job()
    parent.send(None)
