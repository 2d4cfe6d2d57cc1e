"""A line on a terminal that says what a wait is for. It goes as soon as anything is printed.

Every command starts one before its imports, so this must import nothing heavy.
"""

import contextlib
import itertools
import os
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

_QUIET_SECONDS, _EVERY_SECONDS = 0.7, 0.15
_ERASE = b"\r\x1b[K"

_current: list["_Ticker"] = []


@contextlib.contextmanager
def waiting(words: str) -> Iterator[None]:
    """On standard error, after a moment, with the seconds so far. It ends any earlier one."""
    end_wait()
    if not sys.stderr.isatty() or os.environ.get("TERM") in ("dumb", "unknown"):
        yield
        return
    with contextlib.closing(_Ticker(words)):
        yield


def now_waiting_for(words: str) -> None:
    for ticker in _current:
        ticker.words = words


def explain_wait(why: str) -> bool:
    """Add a reason to the line, and say whether there is a line."""
    for ticker in _current:
        ticker.why = f" ({why})"
    return bool(_current)


def end_wait() -> None:
    for ticker in _current[:]:
        ticker.stop()


class _Ticker:
    """Its thread writes to the descriptor and holds no lock of Python's, so a fork is safe."""

    why = ""

    def __init__(self, words: str) -> None:
        self.words, self._process, self._ended = words, os.getpid(), threading.Event()
        self._thread = threading.Thread(target=self._tick, args=[sys.stderr.fileno()], daemon=True)
        sys.stdout, sys.stderr = _Watched(sys.stdout, self), _Watched(sys.stderr, self)
        _current.append(self)
        self._thread.start()

    def stop(self) -> None:
        if os.getpid() == self._process and self in _current:
            _current.remove(self)
            self._ended.set()
            self._thread.join()

    def close(self) -> None:
        self.stop()
        for name in ("stdout", "stderr"):
            if isinstance(stream := getattr(sys, name), _Watched) and stream.ticker is self:
                setattr(sys, name, stream.stream)

    def _tick(self, terminal: int) -> None:
        started = time.monotonic()
        if self._ended.wait(_QUIET_SECONDS):
            return
        with contextlib.suppress(OSError):
            for mark in itertools.cycle("|/-\\"):
                line = f"{mark} {self.words}... {time.monotonic() - started:.0f} s{self.why}"
                width = os.get_terminal_size(terminal).columns or 80
                os.write(terminal, _ERASE + line[: width - 1].encode())
                if self._ended.wait(_EVERY_SECONDS):
                    break
            os.write(terminal, _ERASE)


class _Watched:
    """A stream that ends the line before it is written to."""

    def __init__(self, stream: Any, ticker: _Ticker) -> None:
        self.stream, self.ticker = stream, ticker

    def write(self, text: str) -> Any:
        if text:
            self.ticker.stop()
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        if name in ("buffer", "writelines"):
            self.ticker.stop()
        return getattr(self.stream, name)
