"""A progress bar on standard error, for a job that says how far it has come."""

import contextlib
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn


@contextlib.contextmanager
def progress_bar(screen: Console, words: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with what is done and the whole. Only a terminal shows the bar."""
    columns = words, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task(words, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
