"""Starting an isolated bot's processes, and putting questions to its host."""

import contextlib
import json
import logging
import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluator.errors import InputError, Outage, keep_secret, notice_keys
from evaluator.jit.cache import SEALED_CACHE
from harness.bot.clock import off_the_clock
from harness.engine.faults import SeatError, Strike
from harness.processes.launching import ask_for_fork, launch_module
from harness.processes.mounts import SCRATCH
from harness.processes.output import (
    LOG_FORMAT,
    ending_of,
    last_printed,
    log_levels,
    tell_supervisor,
)
from harness.processes.process import Process, on_failure, supervision
from harness.processes.sandbox import Confinement, Sandbox
from harness.processes.supervisor import start_method
from harness.programs.isolation.caches import PrivateCache, base_cache
from harness.programs.lines import Conversation, Linked, members

FileNews = dict[str, str]  # the hash of each of the bot's files that has been newly seen or changed

_LOAD_SECONDS = 300.0  # to start, import and compile
_SETTINGS = "RAILBIRD_HOST"  # the variable that tells a new process what to mask and log
_REIMPORT_ALLOWANCE = 2  # times as long as a guest's first import took
_ALONE = (
    "\nIn the sandbox a bot that is one file sees only that file. If it has more, name its folder, "
    "as team/ or team/::mine.py."
)


def inherit_masks_and_logging() -> None:
    """In a process that a `Host` has started: mask what it masks, and log where it logs."""
    passed, levels = json.loads(os.environ.pop(_SETTINGS))
    for name in passed:
        keep_secret(name, os.environ[name])
    notice_keys()
    if levels is None:
        logging.basicConfig(level=logging.INFO, format=LOG_FORMAT)
    else:
        tell_supervisor(levels)


class _Link(Conversation):
    longest = 2**24
    pause_left = math.inf  # the seconds for which its bot may still stop the clock
    pause_at_new_game: float | None = None  # under a strict clock, which no other call may stop

    def __init__(self, process: Process, on_files: Callable[[FileNews], None]) -> None:
        super().__init__(process, process.links[0], process.links[0])
        self._on_files = on_files

    def ask(self, members: str, data: Any = b"") -> dict[str, Any]:
        if self.pause_at_new_game is not None:
            self.pause_left = self.pause_at_new_game * members.startswith('"type":"begin"')
        reply = super().ask(members, data)
        if "files" in reply:
            self._on_files({str(file): str(digest) for file, digest in reply["files"].items()})
        return reply

    def receive(self) -> bytes:
        """Its bot may stop the clock, and the reply starts it again at the latest."""
        line = super().receive()
        while line in (b"off the clock", b"on the clock"):
            with contextlib.ExitStack() as paused:
                if line == b"off the clock" and self.pause_left > 0:
                    paused.enter_context(off_the_clock())
                    paused.enter_context(self._within_the_pause())
                line = super().receive()
        return line

    @contextlib.contextmanager
    def _within_the_pause(self) -> Iterator[None]:
        before, started = self._seconds, time.monotonic()
        if before is None and self.pause_left < math.inf:
            self.limit_to(self.pause_left)
        try:
            yield
        finally:
            self.pause_left -= time.monotonic() - started
            self._seconds = before


@dataclass(eq=False)
class Host(Linked[_Link]):
    """Each process that uses it starts an interpreter of its own, when it first needs to.

    That runs the module `loader`, which calls `serving.main` with a way to load the bot `name`.
    It works in `folder`, or in the sandbox's.
    """

    loader: str
    name: str
    on_files: Callable[[FileNews], None]
    confinement: Confinement
    sandbox: Sandbox | None
    folder: Path | None

    _plain: bool = False
    _can_fork: bool = False
    _import_seconds: float = 0.0  # of a bot that is imported anew for each game
    _owner: int = 0

    def start(self, plain: bool = False) -> dict[str, Any]:
        """Load the bot, and say what it is like."""
        self.close()
        (self.link, about), self._owner = self._interpreter(plain), os.getpid()
        self._can_fork, self._plain = bool(about.get("can_fork")), plain
        return about

    def ask(self, message: str, seconds: float | None = None) -> dict[str, Any]:
        link = self._running()
        link.limit_to(seconds)
        with on_failure(self.close):
            return link.ask(message)

    def entry(self, plain: bool) -> Conversation:
        """A process for one entry. A fork saves the second that an interpreter takes to start.

        Forks would share one sandbox, so there the host itself becomes the first entry.
        """
        if self.sandbox:
            if self.link and self._owner == os.getpid() and self._plain == plain:
                link, self.link = self.link, None
                return link
            return self._interpreter(plain)[0]
        if start_method() == "spawn" or not self._can_fork:
            return self._interpreter(plain)[0]
        door, request = self._running(plain).process.links[0], members(type="fork")
        fork = ask_for_fork(door, lambda: int(self.ask(request, _LOAD_SECONDS)["pid"]))
        return self._in_play(_Link(fork, self.on_files))

    def explained(self, refusal: str) -> str:
        """With a hint, where it may have failed to load for want of its other files."""
        missing = "No module named" in refusal or "FileNotFoundError" in refusal
        alone = self.sandbox is not None and len(self.sandbox.own) == 1 and not self.folder
        return refusal + _ALONE * (missing and alone)

    def _running(self, plain: bool = False) -> _Link:
        if self.link is None or self._owner != os.getpid():
            with off_the_clock():
                self.start(plain)
        assert self.link is not None
        return self.link

    def _interpreter(self, plain: bool) -> tuple[_Link, dict[str, Any]]:
        try:
            if not (sandbox := self.sandbox):
                if self.confinement.has_strict_clock:  # so that our own kernels are compiled
                    base_cache(self.loader)
                return self._loaded(self._launch(stdout=2, cwd=self.folder), plain)
            with off_the_clock():
                cache = PrivateCache(self.loader, self.name, sandbox.own)
            with tempfile.TemporaryFile() as compiled:
                process = self._launch_in(sandbox, cache.folder, compiled.fileno())
                loaded = self._loaded(process, plain)
                cache.keep(compiled)
            return loaded
        except Strike:
            with off_the_clock():
                self._try_without_the_bot()
            raise

    def _launch(self, *descriptors: int, sealed: Path | None = None, **how: Any) -> Process:
        settings = self.confinement.pass_env, log_levels() if supervision.supervised else None
        cache = {SEALED_CACHE: str(sealed)} if sealed else {}
        environment = self.confinement.environment() | cache | {_SETTINGS: json.dumps(settings)}
        return launch_module(self.loader, environment, *descriptors, **how)

    def _launch_in(self, sandbox: Sandbox, cache: Path, *descriptors: int, **how: Any) -> Process:
        start = Sandbox((*sandbox.own, cache), sandbox.folder).launch
        return self._launch(*descriptors, sealed=cache, start=start, **how)

    def _try_without_the_bot(self) -> None:
        """If a process with nothing of the bot's in it fails too, the bot is not to blame."""
        with tempfile.TemporaryFile() as said:
            how: dict[str, Any] = {"stdout": said.fileno(), "stderr": said.fileno()}
            try:
                if self.sandbox:
                    process = self._launch_in(Sandbox((), SCRATCH), base_cache(self.loader), **how)
                else:
                    process = self._launch(**how)
                link = _Link(process, self.on_files)
                link.limit_to(_LOAD_SECONDS)
                try:
                    link.ask(members(type="ping"))
                finally:
                    process.end()
            except SeatError as error:
                where = "sandbox" if self.sandbox else "isolate"
                raise Outage(
                    f"{where}: Python cannot start here even without a bot: {error}."
                    + ending_of(last_printed(said))
                ) from None

    def _loaded(self, process: Process, plain: bool) -> tuple[_Link, dict[str, Any]]:
        link, started = _Link(process, self.on_files), time.monotonic()
        link.limit_to(_LOAD_SECONDS)
        with on_failure(process.end):
            about = link.ask(members(type="load", bot=self.name, plain=plain))
            if "refusal" in about:
                raise InputError(self.explained(str(about["refusal"])))
        link.limit_to(None)
        self._import_seconds = (time.monotonic() - started) * bool(about.get("guest"))
        return self._in_play(link), about

    def _in_play(self, link: _Link) -> _Link:
        if self.confinement.has_strict_clock:
            link.pause_at_new_game = _REIMPORT_ALLOWANCE * self._import_seconds
        elif self.sandbox:
            link.pause_left = _LOAD_SECONDS
        return link
