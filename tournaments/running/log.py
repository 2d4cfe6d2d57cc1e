"""The run's log."""

import contextlib
import logging
from pathlib import Path

from evaluator.errors import masked, printable
from harness.processes.output import BOT_OUTPUT_CAP

FILE = "run.log"
_PREFIX = 40  # the time and the process, before each line
_LOGGER = logging.getLogger("railbird")
_LOGGER.addHandler(logging.NullHandler())


class _QuietFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk it is the store that stops the run, with one clear message."""


class RunLog:
    """What is written before there is a folder is held until `open`."""

    def __init__(self) -> None:
        self._held: list[logging.LogRecord] = []
        self._file: logging.Handler | None = None
        self._room = BOT_OUTPUT_CAP

    def open(self, folder: Path) -> None:
        self._file = _QuietFile(folder / FILE, encoding="utf-8", errors="replace")
        self._file.setFormatter(logging.Formatter("%(asctime)s %(processName)s %(message)s"))
        for record in self._held:
            self._file.handle(record)

    @property
    def printed(self) -> str:
        """By the bots, before there was a folder."""
        return "\n".join(record.msg for record in self._held if record.processName != "run")

    def write(self, text: str, level: int = logging.INFO) -> None:
        """News of the run, which the caller's own handlers get too."""
        _LOGGER.log(level, "%s", printable(text))
        self._keep(text, "run")

    def _keep(self, text: str, process: str) -> None:
        record = logging.makeLogRecord({"msg": printable(text), "processName": process})
        (self._file.handle if self._file else self._held.append)(record)

    def from_worker(self, process: str, text: str) -> None:
        """What a bot printed or logged, for as long as there is room."""
        for line in masked(text).splitlines() if self._room > 0 else ():
            self._keep(line[: self._room], process)
            self._room -= len(line) + _PREFIX
            if self._room <= 0:
                self.write(f"Bots' output has reached {BOT_OUTPUT_CAP:,} characters, the cap.")
                return

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if self._file:
                self._file.close()
