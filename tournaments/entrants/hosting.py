"""What runs in an isolated bot's own processes: its host, and the entries that the host forks.

It is started as a program, with the descriptor of its connection. `isolation` is the other side.
"""

import contextlib
import faulthandler
import json
import logging
import os
import signal
import socket
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from evaluator.cards import CLASSES
from evaluator.errors import InputError
from harness import Bot, PushFoldBot, PushFoldSpot, clock
from harness.faults import own_traceback
from harness.programs.lone import LoneBot
from harness.pushfold import ask, check_purity, plays_from_table
from harness.stakes import Stakes
from tournaments.entrants.entrant import Entrant

Message = dict[str, Any]

_MAX_TEXT = 4_000


class _Clock:
    """Stands for the run's table in `off_the_clock`, and passes the news on."""

    def __init__(self, link: socket.socket) -> None:
        self._link, self._depth = link, 0

    @property
    def off_the_clock(self) -> int:
        return self._depth

    @off_the_clock.setter
    def off_the_clock(self, depth: int) -> None:
        self._depth = depth
        self._link.sendall(b"off the clock\n" if depth else b"on the clock\n")


def _serve(link: socket.socket, answer: Callable[[Message], Message], fds: list[int]) -> None:
    """Answer until the other side hangs up. Descriptors that come are added to `fds`."""
    for message in _messages(link, fds):
        clock.tables[:] = [_Clock(link)]  # type: ignore[list-item]
        reply = {} if message["type"] == "ping" else answer(message)
        link.sendall(json.dumps({"id": message["id"], **reply}).encode() + b"\n")


def _messages(link: socket.socket, fds: list[int]) -> Iterator[Message]:
    line = b""
    while True:
        data, more, _, _ = socket.recv_fds(link, 65_536, 2)
        if not data:
            return
        fds += more
        if (line := line + data).endswith(b"\n"):
            yield json.loads(line.decode())
            line = b""


class _Host:
    _bot: Bot
    _lone: LoneBot

    def __init__(self, link: socket.socket) -> None:
        self._link = link
        self._fds: list[int] = []
        self._entries: dict[int, int] = {}  # each process's pipe for its exit status

    def serve(self) -> None:
        signal.signal(signal.SIGCHLD, self._report_endings)
        _serve(self._link, self._answer, self._fds)

    def _answer(self, message: Message) -> Message:
        try:
            match message["type"]:
                case "load":
                    return self._load(message["bot"], message["plain"])
                case "fork":
                    return {"pid": self._fork()}
            assert isinstance(self._bot, PushFoldBot)
            if message["type"] == "chart":
                return _chart(self._bot, message["facts"])
            check_purity(self._bot, message["stack"], Stakes(**message["stakes"]))
        except InputError as error:
            return {"refusal": str(error)}
        return {}

    def _load(self, name: str, plain: bool) -> Message:
        entrant = Entrant.of(name)
        self._bot = entrant.bot
        about = {"files": list(map(str, entrant.files))}
        if plays_from_table(type(self._bot)):
            return about | {"push_fold": True}
        self._lone = LoneBot(self._bot, plain=plain)
        return about | {"push_fold": False, "listens": self._lone.listens}

    def _fork(self) -> int:
        link, news = self._fds
        self._fds.clear()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
            pid = os.fork()
        if pid == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for descriptor in (self._link.detach(), news, *self._entries.values()):
                os.close(descriptor)
            _run(lambda: _serve(socket.socket(fileno=link), _Entry(self._lone).answer, []))
        os.close(link)
        self._entries[pid] = news
        self._report_endings()
        return pid

    def _report_endings(self, *_: object) -> None:
        for pid in list(self._entries):
            with contextlib.suppress(OSError):
                ended, status = os.waitpid(pid, os.WNOHANG)
                if ended:
                    with open(self._entries.pop(pid), "wb", 0) as news:  # noqa: PTH123
                        news.write(b"%d" % os.waitstatus_to_exitcode(status))


def _chart(bot: PushFoldBot, facts: list[int]) -> Message:
    chances: list[float | None] = []
    reads, faults = [], {}
    for hand_class in range(CLASSES):
        spot = PushFoldSpot(hand_class, facts)
        try:
            chances.append(ask(bot, spot))
        except BaseException as error:
            chances.append(None)
            frames = own_traceback(error)[-_MAX_TEXT:]
            faults[hand_class] = type(error).__name__, str(error)[:1000], frames
        reads.append(spot._read)
    return {"chances": chances, "reads": reads, "faults": faults}


class _Entry:
    def __init__(self, lone: LoneBot) -> None:
        self._lone, self._lineup = lone, lone.lineup
        self._notes: dict[int, str] = {}
        self._lineup.context.notes = self._notes

    def answer(self, message: Message) -> Message:
        reply: Message = {}
        if message["type"] == "act":
            reply["code"] = code = self._lone.reply(bytes.fromhex(message["public"]))
            if choices := self._lone.choices(code):
                reply["mix"] = choices
            if self._notes:
                reply["note"] = self._notes.popitem()[1][:_MAX_TEXT]
        elif message["type"] == "hand_ended":
            self._lone.hand_ended(bytes.fromhex(message["public"]))
        else:
            self._lineup.set_payouts(message["payouts"])
            self._lone.begin(message["key"])
        if self._lineup.first_faults:
            fault = self._lineup.take_faults()[1][0]
            reply["fault"] = fault.kind, fault.message, fault.traceback[-_MAX_TEXT:]
        return reply


def _run(job: Callable[[], None]) -> NoReturn:
    """End without waiting for a bot's threads, and without returning into the host's loop."""
    try:
        with contextlib.suppress(ConnectionError):
            job()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.enable(all_threads=False)
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    _run(_Host(socket.socket(fileno=int(sys.argv[1]))).serve)
