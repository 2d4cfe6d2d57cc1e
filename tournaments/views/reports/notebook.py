"""Results as a notebook shows them, and a run's progress there."""

import contextlib
import importlib
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from tournaments.contests.results.standings import Result
from tournaments.study.analysis.report import Report
from tournaments.views.reports.markup import render
from tournaments.views.standings.live import pace
from tournaments.views.standings.live import progress as how_far


def html(shown: Result | Report) -> str:
    report, result = (shown, shown.result) if isinstance(shown, Report) else (None, shown)
    if result and not result.standings:  # a ladder that nobody has joined
        return f"<pre>{escape(str(shown))}</pre>"
    return render("notebook", result=result, report=report, pace="")


@contextlib.contextmanager
def progress() -> Iterator[Callable[[Result], None]]:
    """A watcher that keeps one output of the cell up to date, and empties it at the end."""
    display: Any = importlib.import_module("IPython.display").display
    output = display({"text/plain": "Loading the bots..."}, raw=True, display_id=True)

    def watch(result: Result) -> None:
        words = pace(result)
        page = render("notebook", result=result, report=None, pace=words, done=how_far(result))
        output.update({"text/html": page, "text/plain": words}, raw=True)

    try:
        yield watch
    finally:
        output.update({"text/plain": ""}, raw=True)
