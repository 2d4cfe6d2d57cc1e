"""The run's log, and the channel by which each worker's records reach it."""

import contextlib
import logging
import logging.handlers
import multiprocessing
from collections.abc import Iterator
from multiprocessing.context import BaseContext
from pathlib import Path
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

FILE = "run.log"
BOT_OUTPUT_CAP = 1_000_000  # characters that bots may print or log in one sitting of a run
_PREFIX = 40  # the time and the process, before each line


class _QuietFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk it is the store that stops the run, with one clear message."""


class RunLog:
    def __init__(self, folder: Path) -> None:
        self._file = _QuietFile(folder / FILE, encoding="utf-8", errors="replace")
        self._file.setFormatter(logging.Formatter("%(asctime)s %(processName)s %(message)s"))
        self._room = BOT_OUTPUT_CAP

    def write(self, text: str, process: str = "run") -> None:
        self._file.handle(logging.makeLogRecord({"msg": printable(text), "processName": process}))

    def from_worker(self, process: str, text: str) -> None:
        """What a bot printed or logged, for as long as there is room."""
        for line in text.splitlines() if self._room > 0 else ():
            self.write(line[: self._room], process)
            self._room -= len(line) + _PREFIX
            if self._room <= 0:
                self.write(f"Bots' output has reached {BOT_OUTPUT_CAP:,} characters, the cap.")
                return

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._file.close()


def printable(text: str) -> str:
    """No escape sequence of a bot's reaches the terminal of whoever reads this."""
    if text.isprintable():
        return text
    return "".join(it if it.isprintable() or it in "\n\t" else repr(it)[1:-1] for it in text)


class _Forward(logging.Handler):
    def __init__(self, log: RunLog) -> None:
        super().__init__()
        self._log = log

    def emit(self, record: logging.LogRecord) -> None:
        text = f"{record.levelname} {record.name}: {self.format(record)}"
        self._log.from_worker(record.processName or "worker", text)


class _Listener(logging.handlers.QueueListener):
    def dequeue(self, block: bool) -> Any:
        try:
            return super().dequeue(block)
        except (EOFError, OSError):
            return None  # the listener's own signal to stop


@contextlib.contextmanager
def _forking_by_default() -> Iterator[None]:
    """The handler's queue would fix the default start method, which from 3.14 is not fork."""
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method("fork", force=True)
    try:
        yield
    finally:
        multiprocessing.set_start_method(before, force=True)


class Channel:
    """One worker's way to the log. No queue is shared, so killing a worker blocks nobody.

    multiprocessing-logging carries the records under fork, the only start method that it supports.
    The standard library's queue handler does under the others.
    """

    def __init__(self, log: RunLog, context: BaseContext) -> None:
        self._carrier: Any
        if context.get_start_method() == "fork":
            with _forking_by_default():
                self._carrier = self.worker_end = MultiProcessingHandler("log", _Forward(log))
        else:
            self.worker_end = context.Queue()
            self._carrier = _Listener(self.worker_end, _Forward(log))
            self._carrier.start()

    def worker_started(self) -> None:
        """Leave the worker as the only writer, so that any end of it also ends the reader."""
        self._carrier.queue._writer.close()

    def close(self) -> None:
        """After the worker has ended: wait for the last of its records."""
        if isinstance(self._carrier, _Listener):
            self._carrier._thread.join(1.0)  # type: ignore[union-attr]
        else:
            self._carrier._receive_thread.join(1.0)
            self._carrier.close()


def join_log(worker_end: Any) -> None:
    """In a worker: send every record of INFO and above to the run's log."""
    is_handler = isinstance(worker_end, logging.Handler)
    root = logging.getLogger()
    root.handlers[:] = [worker_end if is_handler else logging.handlers.QueueHandler(worker_end)]
    root.setLevel(logging.INFO)
