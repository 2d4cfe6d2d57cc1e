"""A running count on standard error, for a job whose length is not known."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console

_QUIET_SECONDS, _EVERY_SECONDS = 1.0, 0.2


@contextlib.contextmanager
def counter(screen: Console, words: str, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the count. Only a terminal shows it, after a second."""
    stream, live = screen.file, shown and screen.is_terminal
    due, width = time.monotonic() + _QUIET_SECONDS, 0

    def show(count: int) -> None:
        nonlocal due, width
        if live and time.monotonic() >= due:
            line = f"{words}: {count:,}"
            due, width = time.monotonic() + _EVERY_SECONDS, len(line)
            print(f"\r{line}", end="", file=stream, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':{width + 2}}\r", end="", file=stream, flush=True)
