"""A line of progress on standard error, for a job that says how far it has come."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

_EVERY_SECONDS, _QUIET_SECONDS = 0.2, 1.0
# For rich's live displays. Their thread would draw while bots' output is captured.
BY_HAND: Any = {"auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}


@contextlib.contextmanager
def progress_bar(screen: Console, words: str, shown: bool = True) -> Iterator[Callable[..., None]]:
    """Gives a function to call with what is done, and any known whole. Only a terminal shows it."""
    columns = words, BarColumn(), TextColumn("{task.fields[figure]}"), TimeRemainingColumn()
    bar = Progress(*columns, console=screen, transient=True, **BY_HAND)
    task, drawn = bar.add_task(words, total=None, figure=""), 0.0
    quiet_until = time.monotonic() + _QUIET_SECONDS

    def watch(done: int, total: int | None = None, remark: str = "") -> None:
        nonlocal drawn
        due = drawn + _EVERY_SECONDS if total or drawn else quiet_until
        if done and shown and screen.is_terminal and (now := time.monotonic()) > due:
            drawn, text = now, f"{done / total:.0%}" if total else f"{done:,}"
            bar.update(task, completed=done, total=total, figure=text + remark)
            bar.start()
            bar.refresh()

    try:
        yield watch
    finally:
        if drawn:
            bar.stop()
