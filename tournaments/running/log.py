"""The run's log."""

import contextlib
import logging
import logging.handlers
from pathlib import Path

from evaluator.support.errors import printable
from harness.processes.output import BOT_OUTPUT_CAP

FILE = "run.log"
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
