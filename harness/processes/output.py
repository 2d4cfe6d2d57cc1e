"""Keeping what bots print off the terminal, whatever they do to the streams."""

import contextlib
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from typing import IO, Any

from evaluator.errors import printable

LOG_FORMAT = "%(levelname)s %(name)s: %(message)s"  # of what bots log
BOT_OUTPUT_CAP = (
    1_000_000  # characters that bots may print or log each time that a run starts or resumes
)
_KEPT_BYTES, _QUOTED_LINES, _QUOTED_CHARACTERS = 100_000, 12, 2_000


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
