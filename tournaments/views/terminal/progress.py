"""A progress bar on standard error, for a job that says how far it has come."""

import contextlib
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn


@contextlib.contextmanager
def progress_bar(screen: Console, words: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with what is done and the whole. Only a terminal shows the bar.

    It starts at the first call, so that a child process can be forked before its thread exists.
    """
    columns = words, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal)
    task = bar.add_task(words, total=None)

    def watch(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield watch
    finally:
        bar.stop()
