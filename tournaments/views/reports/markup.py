"""Filling the HTML templates, for a page or a notebook. What a bot or a user wrote stays text."""

import base64
import contextlib
import importlib
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import Any

import jinja2

from evaluator import CLASS_NAMES, card_text
from tournaments.contests.results.standings import Result
from tournaments.study.analysis.report import Report
from tournaments.views.drawing import wording
from tournaments.views.reports import sheets
from tournaments.views.standings.leaderboard import how_far, pace, summary


def templates_in(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


_templates = templates_in(Path(__file__).with_name("templates"))
_templates.filters["card"] = card_text
_templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
_templates.globals.update(classes=CLASS_NAMES, sheets=sheets, summary=summary, wording=wording)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html.jinja").render(values)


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
