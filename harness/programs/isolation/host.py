"""Starting an isolated bot's processes, and putting questions to its host."""

import contextlib
import os
from collections.abc import Callable
from typing import Any

from evaluator.support.errors import InputError
from evaluator.support.versions import VERSION_VARIABLE
from harness.bot.clock import off_the_clock
from harness.processes.forking import ask_for_fork
from harness.processes.launching import launch_module
from harness.processes.process import Process
from harness.processes.supervisor import start_method
from harness.programs.conversation import Conversation, members

FileNews = dict[str, str]  # the hash of each of the bot's files that has been newly seen or changed

_LOAD_SECONDS = 300.0  # to start, import and compile
_PASSED_ON = (
    "HOME",
    "LANG",
    "LD_LIBRARY_PATH",
    "PATH",
    "RAILBIRD_CACHE",
    "TMPDIR",
    "TZ",
    VERSION_VARIABLE,
)
_PREFIXES_PASSED_ON = ("LC_", "MKL_", "NUMBA_", "OMP_", "OPENBLAS_", "PYTHON", "XDG_")


class _Link(Conversation):
    longest = 2**20

    def __init__(self, process: Process, on_files: Callable[[FileNews], None]) -> None:
        super().__init__(process, process.links[0], process.links[0])
        self._on_files = on_files

    def ask(self, members: str) -> dict[str, Any]:
        reply = super().ask(members)
        if "files" in reply:
            self._on_files({str(file): str(digest) for file, digest in reply["files"].items()})
        return reply

    def receive(self) -> bytes:
        """Its bot may stop the clock, and the reply starts it again at the latest."""
        with contextlib.ExitStack() as paused:
            while (line := super().receive()) in (b"off the clock", b"on the clock"):
                paused.close()
                if line == b"off the clock":
                    paused.enter_context(off_the_clock())
        return line


class Host:
    """Each process that uses it starts an interpreter of its own, when it first needs to.

    That runs the module `loader`, which calls `serving.main` with a way to load the bot `name`.
    """

    def __init__(self, loader: str, name: str, on_files: Callable[[FileNews], None]) -> None:
        self._loader, self._name, self._on_files = loader, name, on_files
        self._can_fork = False
        self._link: _Link | None = None
        self._owner = 0

    def start(self, plain: bool = False) -> dict[str, Any]:
        """Load the bot, and say what it is like."""
        self.close()
        (self._link, about), self._owner = self._interpreter(plain), os.getpid()
        self._can_fork = bool(about.get("can_fork"))
        return about

    def ask(self, message: str, seconds: float | None = None) -> dict[str, Any]:
        link = self._running()
        link.limit_to(seconds)
        try:
            return link.ask(message)
        except BaseException:
            self.close()
            raise

    def entry(self, plain: bool) -> Conversation:
        """A process for one entry. A fork saves the second that an interpreter takes to start."""
        if start_method() == "spawn" or not self._can_fork:
            return self._interpreter(plain)[0]
        link, request = self._running(plain).process.links[0], members(type="fork")
        return _Link(
            ask_for_fork(link, lambda: int(self.ask(request, _LOAD_SECONDS)["pid"])), self._on_files
        )

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.process.end()

    def _running(self, plain: bool = False) -> _Link:
        if self._link is None or self._owner != os.getpid():
            with off_the_clock():
                self.start(plain)
        assert self._link is not None
        return self._link

    def _interpreter(self, plain: bool) -> tuple[_Link, dict[str, Any]]:
        link = _Link(launch_module(self._loader, _environment(), stdout=2), self._on_files)
        link.limit_to(_LOAD_SECONDS)
        try:
            about = link.ask(members(type="load", bot=self._name, plain=plain))
            if "refusal" in about:
                raise InputError(str(about["refusal"]))
        except BaseException:
            link.process.end()
            raise
        link.limit_to(None)
        return link, about


def _environment() -> dict[str, str]:
    """Only what Python and its libraries need: the rest may hold the seed."""
    return {
        name: value
        for name, value in os.environ.items()
        if name in _PASSED_ON or name.startswith(_PREFIXES_PASSED_ON)
    }
