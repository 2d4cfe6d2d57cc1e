"""A user's Python bot under `isolate`, as the run sees it: a stand-in that asks other processes.

A new interpreter, the bot's host, imports its file and never sees a card. It forks a process for
each entry, since starting an interpreter for each duplicate rotation would take a second.
`hosting` is the other side. Nothing that comes back is unpickled, or played unchecked.
"""

import contextlib
import dataclasses
import os
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import harness
from evaluator.errors import InputError
from harness import MIX, Action, Bot, HandResult, PushFoldBot, PushFoldSpot, Spot, off_the_clock
from harness.actions import action_of
from harness.faults import SeatError, Strike
from harness.programs.conversation import Conversation, members
from harness.programs.json_lines import ConversingRemote
from harness.programs.processes import Process, launch
from harness.programs.program import trial
from harness.programs.seat import RemoteSeat
from harness.seats.seat import Context, Seat, SeatsItself
from harness.stakes import Stakes
from tournaments.entrants.naming import BotName

_LOAD_SECONDS = 300.0  # to import and compile
_PURITY_SECONDS = 2.0
_MOST_CHARTS = 4096
_PASSED_ON = ("HOME", "LANG", "LD_LIBRARY_PATH", "PATH", "RAILBIRD_CACHE", "TMPDIR", "TZ")
_PREFIXES_PASSED_ON = ("LC_", "NUMBA_", "OMP_", "OPENBLAS_", "PYTHON", "XDG_")


class _Link(Conversation):
    longest = 2**20

    def receive(self) -> bytes:
        """Its bot may stop the clock, and the reply starts it again at the latest."""
        with contextlib.ExitStack() as paused:
            while (line := super().receive()) in (b"off the clock", b"on the clock"):
                paused.close()
                if line == b"off the clock":
                    paused.enter_context(off_the_clock())
        return line


class Host:
    """Each process that uses it starts an interpreter of its own, when it first needs to."""

    def __init__(self, name: BotName) -> None:
        self._name = name
        self._link: _Link | None = None
        self._owner = 0

    def start(self, errors: int = 2, plain: bool = False) -> dict[str, Any]:
        """Load the bot, and say what it is like."""
        self.close()
        ours, theirs = (end.detach() for end in socket.socketpair())
        words = [sys.executable, "-P", "-u", "-m", "tournaments.entrants.hosting", str(theirs)]
        process = launch(
            words,
            links=[ours],
            given=[theirs],
            pass_fds=[theirs],
            stdin=subprocess.DEVNULL,
            stdout=errors,
            stderr=errors,
            env=_environment(),
        )
        self._link, self._owner = _Link(process, ours, ours), os.getpid()
        about = self.ask(members(type="load", bot=str(self._name), plain=plain), _LOAD_SECONDS)
        if "refusal" in about:
            self.close()
            raise InputError(str(about["refusal"]))
        return about

    def warm_up(self) -> None:
        """Start now, and not in the time of play. If that fails it is met again there."""
        with contextlib.suppress(Strike):
            self.link()

    def link(self, plain: bool = False) -> _Link:
        if self._link is None or self._owner != os.getpid():
            with off_the_clock():
                self.start(plain=plain)
        assert self._link is not None
        return self._link

    def ask(self, message: str, seconds: float | None = None) -> dict[str, Any]:
        link = self.link()
        link.limit_to(seconds)
        with self._closing_on_error():
            return link.ask(message)

    def fork(self, plain: bool) -> _Link:
        """A process for one entry. The host writes its exit status to a pipe."""
        link = self.link(plain)
        ours, theirs = socket.socketpair()
        news, their_news = os.pipe()
        with ours, theirs, open(news, "rb", 0) as ending, open(their_news, "wb", 0):  # noqa: PTH123
            door = socket.socket(fileno=os.dup(link.process.links[0]))
            with door, contextlib.suppress(OSError):
                socket.send_fds(door, [b" "], [theirs.fileno(), their_news])
            pid = int(self.ask(members(type="fork"), _LOAD_SECONDS)["pid"])
            end, news = ours.detach(), os.dup(ending.fileno())
        return _Link(Process(pid, _Ending(news), [end], [news]), end, end)

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.process.end()

    @contextlib.contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise


class _Ending:
    """The `Status` of a process that is not our own child."""

    def __init__(self, news: int) -> None:
        self._news, self._poll = news, select.poll()
        self._poll.register(news, select.POLLIN)
        self._status: int | None = None

    def __call__(self, seconds: float) -> int | None:
        if self._status is None and self._poll.poll(1000 * seconds):
            self._status = -signal.SIGKILL  # if the host itself is gone
            with contextlib.suppress(ValueError):
                self._status = int(os.read(self._news, 16))
        return self._status


def _environment() -> dict[str, str]:
    """Only what Python and its libraries need: the rest may hold the seed."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in _PASSED_ON or name.startswith(_PREFIXES_PASSED_ON)
    }
    path = [*(str(Path(it).absolute()) for it in sys.path), str(Path(harness.__file__).parents[1])]
    return kept | {"PYTHONPATH": os.pathsep.join(path)}


def _raise_fault(reply: dict[str, Any]) -> None:
    if fault := reply.get("fault"):
        kind, message, traceback = map(str, fault)
        raise SeatError("".join(filter(str.isprintable, kind))[:80], message, traceback)


class _Entry(ConversingRemote):
    def __init__(self, host: Host, context: Context, plain: bool) -> None:
        self._host, self._context, self._plain = host, context, plain

    def start(self) -> Conversation:
        return self._host.fork(self._plain)

    def new_game(self, conversation: Conversation) -> None:
        _raise_fault(conversation.ask(members(type="begin", key=self.key, payouts=self.payouts)))

    def act(self, spot: Spot) -> Action:
        reply = self.running().ask(f'"type":"act","public":"{spot._public.hex()}"')
        _raise_fault(reply)
        if "mix" in reply:
            choices = tuple((action_of(code), float(chance)) for code, chance in reply["mix"])
            action = Action(harness.Kind(MIX), choices=choices)
        else:
            action = action_of(reply["code"])
        return action.with_note(reply["note"]) if "note" in reply else action

    def hand_ended(self, result: HandResult) -> None:
        _raise_fault(self.running().ask(f'"type":"hand_ended","public":"{result._public.hex()}"'))


class Isolated:
    """What the two kinds of stand-in share."""

    host: Host


class IsolatedBot(SeatsItself, Isolated):
    listens: bool = False

    def seat(self, context: Context, plain: bool) -> Seat:
        return _HostedSeat(self, context, lambda: _Entry(self.host, context, plain), self.listens)

    def act(self, spot: Spot) -> Action:
        raise InputError("An isolated bot is asked through its seat, not by calling act.")

    def prepare(self) -> None:
        """`isolated` sets the host."""


class _HostedSeat(RemoteSeat):
    def __init__(self, bot: IsolatedBot, *arguments: Any) -> None:
        super().__init__(bot, *arguments)
        self._host = bot.host

    def close(self) -> None:
        super().close()
        self._host.close()


class IsolatedPushFold(PushFoldBot, Isolated):
    """The host is asked about all 169 classes at once, so it never learns which one is held.

    The numbers are drawn here, so it plays at compiled speed and keeps its exact predictions.
    """

    def prepare(self) -> None:
        # By the mask of the facts that a chart depends on, and then by those facts.
        self._charts: dict[int, dict[tuple[int, ...], dict[str, Any]]] = {}

    def shove_chance(self, spot: PushFoldSpot) -> float:
        chart = self._chart(list(spot._facts))
        spot._read |= chart["reads"][spot.hand_class]
        if (chance := chart["chances"][spot.hand_class]) is None:
            _raise_fault({"fault": chart["faults"][str(spot.hand_class)]})
        return float(chance)

    def _chart(self, facts: list[int]) -> dict[str, Any]:
        for mask, charts in self._charts.items():
            if (key := _among(facts, mask)) in charts:
                return charts[key]
        chart, mask = self.host.ask(members(type="chart", facts=facts)), 0
        for read in chart["reads"]:
            mask |= read
        if sum(map(len, self._charts.values())) >= _MOST_CHARTS:
            self._charts.clear()
        self._charts.setdefault(mask, {})[_among(facts, mask)] = chart
        return chart


def _among(facts: Sequence[int], mask: int) -> tuple[int, ...]:
    return tuple(fact for place, fact in enumerate(facts) if mask >> place & 1)


def isolated(name: BotName, stack: int, stakes: Stakes) -> tuple[Bot, list[Path]]:
    """(a stand-in, the bot's files). A bot that would be refused in this process is refused."""
    host = Host(name)
    with trial(Path(name.source).name, "while it was loading") as errors:
        about = host.start(errors)
    bot: IsolatedBot | IsolatedPushFold
    if about["push_fold"]:
        bot = IsolatedPushFold()
        question = members(type="check", stack=stack, stakes=dataclasses.asdict(stakes))
        # One that hangs or crashes here is left to the workers, where that is a fault.
        with contextlib.suppress(Strike):
            if refusal := host.ask(question, _PURITY_SECONDS).get("refusal"):
                host.close()
                raise InputError(str(refusal))
    else:
        bot = IsolatedBot(listens=bool(about["listens"]))
        host.close()
    bot.host = host
    return bot, list(map(Path, about["files"]))
