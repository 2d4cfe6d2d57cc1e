"""What bots print or log: keeping it off the terminal, and passing it to a supervisor.

A log record or a key to mask travels among the output as a *frame*, which is one line of JSON. So a
key comes before any print of it.
"""

import contextlib
import functools
import io
import json
import logging
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any

from evaluator.errors import is_key, keep_secret, masked, printable, spellings

LOG_FORMAT = "%(levelname)s %(name)s: %(message)s"  # of what bots log
BOT_OUTPUT_CAP = 1_000_000  # characters that bots may print or log at each start or resumption
_KEPT_BYTES, _QUOTED_LINES, _QUOTED_CHARACTERS = 100_000, 12, 2_000

Levels = dict[str, int]  # by the logger's name, which for the root is empty

_FRAME = re.compile(rb"\x1e([\[{][^\x1e\n]*)\n")
_LONGEST_LINE, _LONGEST_KEY, _LONGEST_FIELD = 1 << 20, 4096, 30_000
_MOST_KEYS = 1000
_FORMATTER = logging.Formatter(LOG_FORMAT)
_SPENT_FIELDS = {"args": None, "exc_info": None}  # of a record that has been formatted
_putenv = os.putenv


class _Output(io.TextIOWrapper):
    """Standard output as bots share it: one that closes it does not make another's print fail."""

    def __init__(self) -> None:
        raw = _Descriptor(1, "w", closefd=False)
        raw.name = "<stdout>"
        super().__init__(raw, "utf-8", "replace", line_buffering=True)

    def close(self) -> None:
        self.flush()


class _Descriptor(io.FileIO):
    def write(self, data: Any) -> int:
        with contextlib.suppress(OSError):
            return os.write(1, data)
        return len(data)

    def close(self) -> None:
        pass


def print_to(descriptor: int, *, errors_too: bool = True, flush: bool = True) -> None:
    """Flush what was printed, and mend the streams, which a bot may have replaced or closed."""
    for stream in (sys.stdout, sys.stderr) if flush else ():
        with contextlib.suppress(Exception):
            stream.flush()
    for standard in (1, 2) if errors_too else (1,):
        os.dup2(descriptor, standard)
    sys.stdout = sys.stderr = _Output()


def last_printed(file: IO[bytes]) -> str:
    """To this file, by another process."""
    file.seek(max(os.fstat(file.fileno()).st_size - _KEPT_BYTES, 0))
    return file.read(_KEPT_BYTES).decode(errors="replace")


def ending_of(printed: str) -> str:
    """A sentence that quotes the last of a process's output, if it had any."""
    last = "\n".join(printable(printed).strip().splitlines()[-_QUOTED_LINES:])
    return last and f" Its output ends:\n{last[-_QUOTED_CHARACTERS:]}"


@contextlib.contextmanager
def captured_output() -> Iterator[list[str]]:
    """Keep what bots print, from Python or from C, off standard output. The list gets it after."""
    printed: list[str] = []
    streams = sys.stdout, sys.stderr
    with tempfile.TemporaryFile("w+", 1, "utf-8", errors="replace") as file:
        terminal = os.dup(1)
        # By way of the descriptor: a bot may keep the stream, and print to it in a worker.
        print_to(file.fileno(), errors_too=False)
        try:
            yield printed
        finally:
            print_to(terminal, errors_too=False)
            sys.stdout, sys.stderr = streams
            os.close(terminal)
            file.seek(0)
            printed.append(file.read(BOT_OUTPUT_CAP))


def _loggers() -> dict[str, logging.Logger]:
    known = logging.root.manager.loggerDict.copy()
    return {"": logging.root} | {
        name: it for name, it in known.items() if isinstance(it, logging.Logger)
    }


def log_levels() -> Levels:
    """For a child: this process's, but INFO is always wanted for the run's log."""
    own = {name: it.level for name, it in _loggers().items() if it.level}
    # numba's own DEBUG lines would fill that log.
    return {"numba": logging.INFO, **own, "": min(logging.root.level, logging.INFO)}


def _plain(value: object) -> object:
    return value if isinstance(value, int | float | None) else masked(str(value))[:_LONGEST_FIELD]


def send_records(send: Callable[[str], object], levels: Levels) -> None:
    """Have all that is logged here sent as JSON, and by no handler that a fork has inherited."""

    class Sender(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            try:
                _FORMATTER.format(record)  # which works out its message and its traceback
                fields = vars(record) | _SPENT_FIELDS | {"msg": record.message, "message": None}
                send(json.dumps({name: _plain(it) for name, it in fields.items()}))
            except Exception:
                self.handleError(record)

    for logger in _loggers().values():
        logger.handlers, logger.filters, logger.propagate = [], [], True
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)
    logging.root.addHandler(Sender())


def tell_supervisor(levels: Levels) -> None:
    """From now on, in a process whose standard output an `OutputReader` reads."""
    descriptor = os.dup(1)

    def send(text: str) -> None:
        with contextlib.suppress(OSError):
            os.write(descriptor, b"\x1e%s\n" % text.encode())

    @functools.wraps(_putenv)
    def putenv(variable: Any, setting: Any) -> None:
        _putenv(variable, setting)
        if is_key(name := os.fsdecode(variable), value := os.fsdecode(setting)):
            keep_secret(name, value)
            send(json.dumps([name, os.fsencode(value).hex()]))

    os.putenv = putenv  # which os.environ calls
    send_records(send, levels)


def handle_record(sent: str | bytes, keys: Mapping[str, str] = {}) -> str:
    """Give a record to this process's handlers, if it has any. Returns its text for a log."""
    fields = {
        name: printable(masked(it, keys)) if isinstance(it, str) else it
        for name, it in json.loads(sent).items()
        if not hasattr(logging.LogRecord, name)
    }
    record = logging.makeLogRecord(fields | _SPENT_FIELDS)
    line, name, level = _FORMATTER.format(record), record.name + "", int(record.levelno)
    while name and name not in logging.root.manager.loggerDict:  # a new logger would stay for ever
        name = name.rpartition(".")[0]
    if (logger := logging.getLogger(name)).isEnabledFor(level) and logger.hasHandlers():
        logger.handle(record)
    return line


class OutputReader:
    """`on_output` gets whole lines, masked. A child's keys are masked in its own output alone, so
    that it cannot garble other text by calling that a key."""

    def __init__(self, on_output: Callable[[str], object]) -> None:
        self._on_output, self._unfinished = on_output, b""
        self._keys: dict[str, str] = {}

    def read(self, printed: bytes) -> None:
        *pieces, rest = _FRAME.split(self._unfinished + printed)
        self._unfinished = b""
        for text, frame in zip(pieces[::2], pieces[1::2], strict=True):
            self._take_text(text)
            with contextlib.suppress(
                ValueError, TypeError, AttributeError, ArithmeticError, RecursionError
            ):
                self._take_frame(frame)
        self._take_text(rest)

    def close(self) -> None:
        self._pass_on(self._unfinished.partition(b"\x1e")[0].decode(errors="replace"))

    def finds_a_key(self, content: bytes) -> bool:
        """One of the child's, or of this process's."""
        return masked(text := content.decode(errors="replace"), self._keys) != text

    def _take_frame(self, frame: bytes) -> None:
        if frame.startswith(b"{"):
            self._pass_on(handle_record(frame, self._keys))
        elif len(self._keys) <= _MOST_KEYS:
            name, value = json.loads(frame)
            self._keys |= spellings(str(name)[:100], os.fsdecode(bytes.fromhex(value)))

    def _take_text(self, printed: bytes) -> None:
        whole, _, self._unfinished = (self._unfinished + printed).rpartition(b"\n")
        self._pass_on(whole.decode(errors="replace"))
        if len(self._unfinished) > _LONGEST_LINE:  # its end may be the start of a key
            text = masked(self._unfinished.decode(errors="replace"), self._keys)
            self._unfinished = text[-_LONGEST_KEY:].encode(errors="replace")
            self._pass_on(text[:-_LONGEST_KEY])

    def _pass_on(self, text: str) -> None:
        if text and len(self._keys) <= _MOST_KEYS:  # past that, some could not be masked
            self._on_output(masked(text, self._keys))
