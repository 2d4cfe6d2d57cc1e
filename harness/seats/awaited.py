"""The driver of a Python bot that waits: one with `async def` methods, or a `concurrent` one."""

import contextlib
import contextvars
import ctypes
import functools
import inspect
import threading
from collections.abc import Callable
from typing import Any

from evaluator.errors import InputError
from harness.bot.base import Bot, is_compiled
from harness.seats.driver import Context
from harness.seats.privacy import Private
from harness.seats.python import PythonDriver
from harness.seats.waiting import Late, Wait, event_loop, settle, timed

Outcome = tuple[Any, BaseException | None]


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
            return functools.partial(self._call, in_a_task, method)
        if self._threaded and self._context.shared.overlapping:
            return functools.partial(self._call, self._in_a_thread, method)
        return method  # type: ignore[no-any-return]

    def _call(self, run: Callable[..., Outcome], method: Any, *arguments: Any) -> Any:
        self._context.waiting_entry = self._private
        try:
            with timed(self._context, self._bot) as wait:
                result, error = run(wait, functools.partial(method, *arguments))
        except Late as late:
            raise late.as_fault() from None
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


async def outcome_of(job: Callable[[], Any]) -> Outcome:
    try:
        return await job(), None
    except GeneratorExit:
        raise
    except BaseException as error:
        return None, error


def in_a_task(wait: Wait, job: Callable[[], Any]) -> Outcome:
    return wait.until(event_loop().create_task(outcome_of(job)))  # type: ignore[no-any-return]


class WaitingDriver(PythonDriver):
    def __init__(self, bot: Bot, context: Context) -> None:
        name = type(bot).__name__
        if is_compiled(type(bot)):
            raise InputError(f"{name} is async or concurrent, so it cannot be @compiled.")
        if inspect.iscoroutinefunction(bot.prepare):
            raise InputError(f"{name}'s prepare cannot be async. Await that work in its first act.")
        super().__init__(bot, context)

    def stand_in_for(self, instance: Bot, private: Private) -> Any:
        return Awaiting(instance, self._context, self._place, private)
