"""Loading and asking bots in a supervised child, where limits hold and a crash has a culprit."""

import contextlib
import ctypes
import functools
import inspect
import os
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import psutil

from evaluator.errors import InputError, printable
from evaluator.jit.records import new_record, offset, record_address
from evaluator.solvers.remembering import Watch
from harness.bot.pushfold import plays_from_table
from harness.engine.table import Table
from harness.processes.child import Broken, Parent
from harness.processes.limits import Limits
from harness.processes.output import ending_of
from harness.processes.supervisor import Lost, Supervisor, start_method
from harness.seats.driver import Callback, Wrapper
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.building import refuse_while_importing
from tournaments.contests.entrants.entrant import Entrant, file_of_class
from tournaments.contests.entrants.files import notice_files
from tournaments.contests.entrants.scopes import (
    LazyScopes,
    Scope,
    activate,
    active,
    running_bots_files,
)

Answer = TypeVar("Answer")

_EXIT_SECONDS = 0.2  # for exit hooks


def method_for(entrants: Sequence[Entrant]) -> str:
    """The start method for a child that loads these. Any but a fork must find each by its name."""
    unnamed = [it.name for it in entrants if _has_no_name(it)]
    if (method := start_method(needs_fork=bool(unnamed))) != "fork" and unnamed:
        raise InputError(
            f"{unnamed[0]} is not defined at the top of a file, so a process that is started by "
            f"{method} cannot load it. Put its class in a file, and name that."
        )
    return method


def _has_no_name(entrant: Entrant) -> bool:
    """Whether its class cannot be imported, as when a notebook or a function defines it."""
    if not (entrant.handed_over and entrant.is_users_python):
        return False
    own = type(entrant._instance)
    return "<locals>" in own.__qualname__ or not ((file := file_of_class(own)) and file.is_file())


def load_all(parent: Parent, entrants: Sequence[Entrant]) -> None:
    if any(entrant.handed_over and entrant.is_users_python for entrant in entrants):
        _reopen_files()
    if any(entrant.is_users_python for entrant in entrants):
        notice_files(running_bots_files)
    for place, entrant in enumerate(entrants):
        with contextlib.nullcontext() if entrant.is_built_in else parent.loading(place):
            entrant.bot  # noqa: B018


def _reopen_files() -> None:
    """A fork shares its place in each open file with its siblings, which would move it."""
    for file in psutil.Process().open_files():
        if getattr(file, "mode", "") == "r":
            with contextlib.suppress(OSError), open(file.path, "rb", 0) as own:  # noqa: PTH123
                own.seek(file.position)
                os.dup2(own.fileno(), file.fd, os.get_inheritable(file.fd))


def loading_failure(lost: Lost, entrants: Sequence[Entrant], printed: str) -> InputError:
    """For a child that was lost while it loaded a bot. `printed` is its output."""
    assert lost.fault
    hints = {
        "time limit": " Raise time_limit, or put the slow part under `with off_the_clock():`.",
        "memory": " Raise memory_limit.",
    }
    return InputError(
        f"{entrants[lost.fault.bot].name} failed while it was loading: {lost.cause}."
        + hints.get(lost.kind, "")
        + ending_of(printed)
    )


def switching_scopes(entrants: Sequence[Entrant]) -> Wrapper:
    scopes = [entrant.scope for entrant in entrants]

    def switching(bot: int, function: Callback) -> Callback:
        def call(argument: Any, scope: Scope | None = scopes[bot]) -> int:
            activate(scope)
            return function(argument)

        return call if (own := scopes[bot]) and not own.switches_itself else function

    return switching


def call_in_own_scopes(lineup: Lineup, entrants: Sequence[Entrant], *wrappers: Wrapper) -> None:
    """Have the lineup call each Python bot in its own scope, and through these wrappers."""
    scopes = [entrant.scope for entrant in entrants]
    users = [scope for scope in scopes if scope]

    def running() -> Scope | None:
        bot = int(lineup.context.shared.running.table.called)
        return scopes[bot] if bot >= 0 else None

    def switch_at_each_call() -> None:
        lineup.wrap_calls(switching_scopes(entrants), *wrappers)

    if len(users) < 2:
        activate(users[0] if users else None)  # and it stays active
        lineup.wrap_calls(*wrappers)
    elif all(scope.can_switch_lazily for scope in users):
        activate(LazyScopes(users, running, switch_at_each_call))
        lineup.wrap_calls(*wrappers)
    else:
        activate(None)
        switch_at_each_call()


@contextlib.contextmanager
def asked_directly(
    entrants: Sequence[Entrant], table: Table, barred: Collection[int] = ()
) -> Iterator[None]:
    """In this block a solver's calls to the bots show on the table, and are timed as decisions are.

    A `barred` bot has cost a process already, and fails without being asked.
    """
    # A solver makes millions of calls, and a record's own fields are slow to reach.
    calls, called = (
        ctypes.c_int64.from_address(record_address(table) + offset(Table, field))
        for field in ("calls", "called")
    )

    def shown(method: Callable[..., Any], place: int) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(*arguments: Any, **keywords: Any) -> Any:
            if place in barred:
                raise RuntimeError("it hung or crashed when it was asked")
            activate(entrants[place].scope)
            calls.value += 1
            outer, called.value = called.value, place
            try:
                return method(*arguments, **keywords)
            finally:
                called.value = outer

        return call

    with contextlib.ExitStack() as patches:
        for place, entrant in enumerate(entrants):
            # A push/fold bot is asked as it is; any other, through new instances.
            bot = entrant.bot
            asked = plays_from_table(type(bot))
            owner, names = (bot, ("shove_chance", "chart")) if asked else (type(bot), ("act",))
            for name in () if entrant.is_built_in else names:
                method: Any = getattr(owner, name, None)
                if callable(method) and not inspect.iscoroutinefunction(method):
                    own = vars(owner).get(name)
                    undo = (setattr, owner, name, own) if own else (delattr, owner, name)
                    setattr(owner, name, shown(method, place))
                    patches.callback(*undo)
        yield


def ask_apart(
    question: Callable[..., Answer],
    entrants: Sequence[Entrant],
    limits: Limits,
    watch: Watch | None = None,
    seats_them: bool = False,
    refusal: type[InputError] = InputError,
) -> Answer:
    """`question(*bots)`, put in a supervised child if there is a user's bot that it can load.

    What the bots print there goes to standard error. Given a `watch`, the question gets one too.
    One that `seats_them` itself gets the child's `memory` for its `Lineup`, and has a single bot.
    If the child is lost, it raises `refusal`.
    """
    refuse_while_importing("a solver")
    method = start_method(needs_fork=any(map(_has_no_name, entrants)))
    unreachable = method != "fork" and any(it.handed_over for it in entrants)
    put = functools.partial(_put, question, entrants, seats_them)
    if unreachable or all(entrant.is_built_in for entrant in entrants):
        with active(None):
            return put(watch, None)
    on_output = lambda text: print(printable(text), file=sys.stderr)  # noqa: E731
    job = _answer, put, entrants, bool(watch)
    child = Supervisor(*job, limits=limits, name="solver", method=method, on_output=on_output)
    try:
        for reply in child.messages():
            if not (watch and isinstance(reply, _Advance)):
                break
            watch(*reply)
    finally:
        child.close(time.monotonic() + _EXIT_SECONDS)
    if isinstance(reply, Broken):
        raise (reply.refusal or RuntimeError)(reply.account)
    if isinstance(reply, Lost) and reply.loading:
        raise loading_failure(reply, entrants, "")
    if isinstance(reply, Lost):
        who = entrants[reply.fault.bot].name if reply.fault else "The solver's process"
        raise refusal(f"{who} failed, so there is no answer: {reply.cause}.")
    return cast(Answer, reply)


class _Advance(NamedTuple):
    done: int
    total: int


def _answer(parent: Parent, put: Any, entrants: Sequence[Entrant], watched: bool) -> None:
    def watch(done: int, total: int) -> None:
        parent.send(_Advance(done, total))

    load_all(parent, entrants)
    parent.count_memory_from_now()
    parent.send(put(watch if watched else None, parent))


def _put(
    question: Callable[..., Answer],
    entrants: Sequence[Entrant],
    seats_them: bool,
    watch: Watch | None,
    parent: Parent | None,
) -> Answer:
    bots, more = [entrant.bot for entrant in entrants], {"watch": watch} if watch else {}
    if seats_them:
        activate(entrants[0].scope)
        return question(*bots, memory=parent and parent.memory, **more)
    with asked_directly(entrants, parent.table if parent else new_record(Table)):
        return question(*bots, **more)
