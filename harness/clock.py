"""A way for a bot to do slow, one-time work without meeting the time limit."""

import contextlib
from collections.abc import Iterator

from harness.table import Table

tables: list[Table] = []  # the table of this process's latest lineup


@contextlib.contextmanager
def off_the_clock() -> Iterator[None]:
    """The time limit does not apply in this block: load a model or run a solver here."""
    paused = list(tables)
    for table in paused:
        table.off_the_clock += 1
    try:
        yield
    finally:
        for table in paused:
            table.off_the_clock -= 1
