"""Waiting for a bot: the event loop, the clock of each call on it, and a waiting bot's driver.

A call is charged only for time in which the loop was free to serve it. So a rival that keeps the
process busy costs it nothing.
"""

import asyncio
import collections
import concurrent.futures
import contextlib
import contextvars
import ctypes
import functools
import inspect
import math
import os
import threading
import time
import types
from collections.abc import Awaitable, Callable, Generator, Iterator
from typing import Any

from evaluator.errors import InputError
from harness.bot import clock
from harness.bot.base import Bot, is_compiled
from harness.engine.faults import SeatError
from harness.seats.driver import MAX_LANES, Context
from harness.seats.privacy import Private
from harness.seats.python import PythonDriver

_LONGEST_TURN = 0.05  # seconds

Outcome = tuple[Any, BaseException | None]


class Late(Exception):
    """A call has used up its time."""


class Wait:
    """One call to a bot, which may wait several times."""

    def __init__(self, context: Context, bot: int, allowed: float) -> None:
        self.context, self.bot, self.allowed, self.used = context, bot, allowed, 0.0
        self.future: asyncio.Future[Any] | None = None
        self.off_the_clock = 0
        self.excused = False  # it has been off the clock at some time in this turn of the loop

    @property
    def is_over(self) -> bool:
        assert self.future is not None
        return self.future.done() or self.used >= self.allowed

    def until(self, future: "asyncio.Future[Any]") -> Any:
        """Its result, or Late. Other games play meanwhile, if there are any."""
        context, loop, self.future = self.context, event_loop(), future
        future.add_done_callback(lambda _: loop.stop())
        loop.waits.append(self)
        try:
            if hub := context.shared.overlapping:
                with context.blamed(-1):  # nobody's call is running while it is parked
                    hub.switch(None)
            while not self.is_over:
                loop.turn()
        finally:
            loop.waits.remove(self)
            late = future.cancel()
        if late:
            bank = ", with its time bank spent" if clock.limit.bank else ""
            raise Late(f"took more than {clock.limit.seconds:g} s over one decision{bank}")
        return future.result()

    def readable(self, descriptor: int, seconds: float) -> bool:
        loop = event_loop()
        future = loop.create_future()
        timer = loop.call_later(seconds, settle, future, False)
        loop.add_reader(descriptor, settle, future, True)
        try:
            return bool(self.until(future))
        finally:
            timer.cancel()
            loop.remove_reader(descriptor)

    def step(self, job: Callable[[], Any]) -> Any:
        """Run a stretch of the bot's own code, as a call that a supervisor can time and blame."""
        context, started = self.context, time.monotonic()
        others = context.waiting_entry.use() if context.waiting_entry else None
        try:
            with context.blamed(self.bot):
                clock.take_a_step()
                return context.shared.call(self.bot, job)
        finally:
            if others:
                others.use()
            seconds = time.monotonic() - started
            event_loop().stepping += seconds
            self.used += 0 if self.excused or self.off_the_clock else seconds


@contextlib.contextmanager
def timed(
    context: Context, bot: int, grace: float = 0.0, give_up: Callable[[], None] = lambda: None
) -> Iterator[Wait]:
    """A call under the time limit, and then the bot's bank for this game. Past both is a fault."""
    seconds, game = clock.limit.seconds, int(context.table.game)
    spent_in, spent = context.overtime.get(bot, (game, 0.0))
    spent = spent if spent_in == game else 0.0
    allowed = seconds + max(clock.limit.bank - spent, 0) + grace if seconds else math.inf
    wait = Wait(context, bot, allowed)
    before = clock.waiting_call.set(wait)
    try:
        yield wait
    except Late as late:
        clock.limit.on_overrun(bot)
        give_up()
        raise SeatError("time limit", str(late)) from None
    except SeatError as error:  # an isolated bot's own process may be the one to notice
        if error.kind == "time limit":
            clock.limit.on_overrun(bot)
        raise
    finally:
        clock.waiting_call.reset(before)
        context.overtime[bot] = game, spent + max(wait.used - seconds, 0)


def settle(future: "asyncio.Future[Any]", result: Any) -> None:
    if not future.done():
        future.set_result(result)


@types.coroutine
def _in_steps(awaitable: Awaitable[Any], wait: Wait) -> Generator[Any, Any, Any]:
    """Await it, with each stretch between two waits as a `Wait.step`."""
    steps = awaitable.__await__()
    job: Callable[[], Any] = steps.__next__
    while True:
        try:
            awaited = wait.step(job)
        except StopIteration as end:
            return end.value
        try:
            job = functools.partial(steps.send, (yield awaited))
        except GeneratorExit:
            steps.close()
            raise
        except BaseException as error:
            job = functools.partial(steps.throw, error)


def _new_task(loop: Any, coroutine: Any, **options: Any) -> "asyncio.Task[Any]":
    """A task that a bot starts is that bot's too."""

    async def stepped(wait: Wait) -> Any:
        return await _in_steps(coroutine, wait)

    wait = clock.waiting_call.get()
    own = wait and hasattr(coroutine, "__await__")
    return asyncio.Task(stepped(wait) if own else coroutine, loop=loop, **options)


class _Loop(asyncio.SelectorEventLoop):
    """It runs only for a `turn` at a time."""

    def __init__(self) -> None:
        super().__init__()
        self.waits: list[Wait] = []
        self.stepping = 0.0  # the seconds of this turn that bots' own code has taken
        self.set_task_factory(_new_task)
        # The usual few threads would put calls to `asyncio.to_thread` in a queue.
        self.set_default_executor(concurrent.futures.ThreadPoolExecutor(4 * MAX_LANES))

    def turn(self) -> None:
        """Until some wait is over, or for a moment."""
        left = min(wait.allowed - wait.used for wait in self.waits) if self.waits else math.inf
        seconds = min(_LONGEST_TURN, clock.limit.seconds / 4 or _LONGEST_TURN)
        alarm = self.call_later(max(min(seconds, left), 0.001), self.stop)
        self.stepping, started = 0.0, time.monotonic()
        outer = asyncio._get_running_loop()  # a notebook's
        asyncio._set_running_loop(None)
        try:
            with contextlib.ExitStack() as block:
                block.enter_context(contextlib.suppress(SystemExit))  # its task has it too
                # What happens outside any task, as in a thread, is blamed on the oldest call.
                for wait in self.waits[:1]:
                    block.enter_context(wait.context.blamed(wait.bot, outside=True))
                clock.take_a_step()
                self.run_forever()
        finally:
            asyncio._set_running_loop(outer)
            alarm.cancel()
        # A much longer turn means that the machine stood still.
        waited = min(time.monotonic() - started - self.stepping, 3 * _LONGEST_TURN)
        for wait in self.waits:
            wait.used += 0 if wait.excused else waited
            wait.excused = wait.off_the_clock > 0


_loops = collections.defaultdict[int, _Loop](_Loop)  # by process


def event_loop() -> _Loop:
    """One for the life of the process, so that a bot may keep a client that is bound to it."""
    return _loops[os.getpid()]


class _Overtaken(BaseException):
    """Raised in a thread whose call has used up its time."""


class Awaiting:
    """Wraps an instance, so that a call to any of its methods returns once that has finished."""

    def __init__(self, instance: Bot, context: Context, bot: int, private: Private) -> None:
        self._instance, self._context, self._bot, self._private = instance, context, bot, private
        self._threaded = getattr(instance, "concurrent", False) is True

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self._instance, name)
        if inspect.iscoroutinefunction(method):
            return functools.partial(self._call, _in_a_task, method)
        if self._threaded and self._context.shared.overlapping:
            return functools.partial(self._call, self._in_a_thread, method)
        return method  # type: ignore[no-any-return]

    def _call(self, run: Callable[..., Outcome], method: Any, *arguments: Any) -> Any:
        self._context.waiting_entry = self._private
        with timed(self._context, self._bot) as wait:
            result, error = run(wait, functools.partial(method, *arguments))
        if error is not None:
            raise error
        return result

    def _in_a_thread(self, wait: Wait, job: Callable[[], Any]) -> Outcome:
        loop = event_loop()
        future = loop.create_future()

        def work() -> None:
            with contextlib.suppress(_Overtaken):
                try:
                    outcome: Outcome = job(), None
                except BaseException as error:
                    outcome = None, error
                loop.call_soon_threadsafe(settle, future, outcome)

        thread = threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True)
        thread.start()
        try:
            return wait.until(future)  # type: ignore[no-any-return]
        except Late:
            if thread.is_alive():  # it meets this when it next runs Python
                raised = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Overtaken)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*raised)
            raise


def _in_a_task(wait: Wait, job: Callable[[], Any]) -> Outcome:
    async def work() -> Outcome:
        try:
            return await job(), None
        except GeneratorExit:
            raise
        except BaseException as error:
            return None, error

    return wait.until(event_loop().create_task(work()))  # type: ignore[no-any-return]


class WaitingDriver(PythonDriver):
    """Of a Python bot with `async def` methods, or a `concurrent` one."""

    def __init__(self, bot: Bot, context: Context) -> None:
        name = type(bot).__name__
        if is_compiled(type(bot)):
            raise InputError(f"{name} is async or concurrent, so it cannot be @compiled.")
        if inspect.iscoroutinefunction(bot.prepare):
            raise InputError(f"{name}'s prepare cannot be async. Await that work in its first act.")
        super().__init__(bot, context)

    def stand_in_for(self, instance: Bot, private: Private) -> Any:
        return Awaiting(instance, self._context, self._place, private)
