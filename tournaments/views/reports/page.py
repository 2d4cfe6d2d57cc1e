"""HTML, for a notebook or for a page that needs no other file and no network.

A board becomes tables and paragraphs, from the same columns and panels as on a terminal. What a bot
or a user wrote stays text.
"""

import base64
import contextlib
import importlib
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from evaluator import CLASS_NAMES, card_text
from evaluator.errors import InputError
from evaluator.machine import write_whole
from tournaments.contests.results.parts import Pairings
from tournaments.contests.results.standings import WIN_RATE, Result, Standing
from tournaments.study.analysis.report import Report
from tournaments.study.analysis.review.leaks import reviews_of
from tournaments.views.drawing import wording
from tournaments.views.drawing.figures import Scale, figure, measure
from tournaments.views.reports.plots import drawing
from tournaments.views.reports.plots.gallery import plots_of
from tournaments.views.standings import board as boards
from tournaments.views.standings.board import PLUS_MINUS
from tournaments.views.standings.boards.league import both_sides
from tournaments.views.standings.leaderboard import how_far, pace, summary
from tournaments.views.standings.pieces import Drawing, label

_ROOM = 1000  # so that no panel cuts a name
_STYLES = {"bold", "dim", "green", "red", "yellow"}
_MOST_CROSSED = 50
_AXIS = Markup('<div class="axis"><span>{}</span> <span>{}</span></div>')


def templates_in(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html.jinja").render(values)


def check_ready(file: str | Path | None) -> None:
    """Refuse now what would otherwise fail after the games have been looked through."""
    drawing.need_matplotlib("The HTML report")
    if file is not None and Path(file).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The page's name must end in .html, and '{file}' does not.")
    if file is not None and not Path(file).parent.is_dir():
        raise InputError(f"Cannot write {file}: there is no folder {Path(file).parent}.")


def write_page(report: Report, file: str | Path | None = None) -> Path:
    """Write the page, by default in the run's folder or beside the file, and return where."""
    check_ready(file)
    result, path = report.result, report.path
    plots, reviews = (plots_of(result), reviews_of(path)) if result else ([], [])
    page = render("page", report=report, result=result, plots=plots, reviews=reviews)
    target = Path(file or (path / "report.html" if path.is_dir() else f"{path}.html"))
    write_whole(target, lambda stream: stream.write(page.encode(errors="replace")))
    return target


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


class Entry(NamedTuple):
    """A table's cell, or a paragraph."""

    content: str
    classes: str = ""


class HtmlTable(NamedTuple):
    rows: Sequence[Sequence[Entry]]  # the first has the headings
    kind: str = ""


def board(result: Result) -> Iterator[Entry | HtmlTable]:
    result = boards.as_shown(result)
    yield from _standings(result)
    for part in (*boards.conclusion(result, _ROOM), *result.notes, *boards.panels(result, _ROOM)):
        if isinstance(part, Table):
            yield _sheet(part)
        elif not isinstance(part, Drawing) and (entry := _entry(part)).content:
            yield entry


def _standings(result: Result) -> Iterator[Entry | HtmlTable]:
    rows, columns = result.standings, boards.columns(result)
    drawn = result.games and not all(row.too_little for row in rows)
    scale = Scale.of(rows, 0) if drawn else None
    table = [
        [Entry("#"), *(Entry(str(at + 1), "dim") for at in range(len(rows)))],
        [Entry("bot", "name"), *(Entry(label(it), "name bold") for it in rows)],
    ]
    for column in columns:
        extra = "extra" * column.optional
        table += [[Entry(column.heading, extra), *(_entry(column.cell(it), extra) for it in rows)]]
        if scale and column.heading == PLUS_MINUS:
            axis = Entry(_AXIS.format(*scale.labels()))
            table += [[axis, *(Entry(_bar(scale, it), "bar") for it in rows)]]
    yield HtmlTable(list(zip(*table, strict=True)), "standings")
    if scale:
        marks = "The dot is the result, the bar is its 95% interval, and ± is half of that."
        marks += " The grey line is zero." * (scale.metric != WIN_RATE)
        if any(it.predicted is not None for it in rows):
            marks += " The purple line is the prediction."
        yield Entry(marks, "dim")
    for it in (column for column in columns if column.meaning):
        yield Entry(f"{it.heading}: {it.meaning}.", f"dim {'extra' * it.optional}")


def _bar(scale: Scale, row: Standing) -> str:
    if row.too_little:
        return ""

    def at(value: float) -> str:
        return f"{100 * scale.along(value):.2f}%"

    def upright(value: float | None, colour: str) -> str:
        line = '<line x1="{0}" x2="{0}" y2="100%" stroke="{1}"/>'
        return "" if value is None else line.format(at(value), colour)

    return Markup(
        f'<svg><line x2="100%" y1="50%" y2="50%" stroke="#8883"/>'
        f"{upright(None if scale.metric == WIN_RATE else 0, '#888')}"
        f'<line x1="{at(row.low)}" x2="{at(row.high)}" y1="50%" y2="50%" stroke="#56b4e9" '
        f'stroke-width="5"/><circle cx="{at(row.value)}" cy="50%" r="3.5" fill="#0072b2"/>'
        f"{upright(row.predicted, '#b04aa0')}</svg>"
    )


def _entry(part: RenderableType, *classes: str) -> Entry:
    if not isinstance(part, Text):
        return Entry(str(part), " ".join(classes))
    whole = [it.style for it in part.spans if (it.start, it.end) == (0, len(part))]
    styles = {word for style in (part.style, *whole) for word in str(style).split()} & _STYLES
    return Entry(part.plain.strip(), " ".join([*classes, *sorted(styles)]).strip())


def _sheet(table: Table) -> HtmlTable:
    """Its first column holds names."""
    rows = zip(*((column.header, *column.cells) for column in table.columns), strict=True)
    return HtmlTable([[_entry(name, "name"), *map(_entry, figures)] for name, *figures in rows])


def cross_table(result: Result, report: Report | None) -> list[Entry | HtmlTable]:
    """A league stores its own. Any other format's comes from a report's breakdowns."""
    result, cells = boards.as_shown(result), {}
    names, top = [row.bot for row in result.standings], result.standings[0]
    names += [bot for bot in result.bots if bot not in names]  # such as a sweep's field
    if result.find(Pairings):
        even = 0.5 * (top.metric == WIN_RATE)
        for pair, it in both_sides(result).items():
            text = f"{it.value:.1%}" if even else wording.signed(it.value)
            exact = "" if it.predicted is None else f"\n({figure(it.predicted, top, digits=1)})"
            cells[pair] = _crossed(text, it.low > even, it.high < even, exact)
        caption = f"Each row's {measure(result)} against each column."
        caption += " Predictions are in brackets." * any("(" in it.content for it in cells.values())
    elif report and len(names := [it for it in names if it in report.breakdowns]) > 2:
        for bot, breakdown in report.breakdowns.items():
            for opponent, row in breakdown.opponent.items():
                text = wording.signed(row.bb_per_100)
                cells[bot, opponent] = _crossed(text, row.low > 0, row.high < 0)
        caption = (
            "What one entry of each row took from all of each column's, in bb/100 of the hands "
            f"that they shared, from {report.source}."
        )
    if not cells:
        return []
    caption += " A * marks a result whose 95% interval leaves out an even one."
    caption += f" Only the first {_MOST_CROSSED} bots are shown." * (len(names) > _MOST_CROSSED)
    names = names[:_MOST_CROSSED]
    places = [Entry(str(at + 1), "dim") for at in range(len(names))]
    rows = [[Entry(""), Entry(""), *places]]
    for place, bot in zip(places, names, strict=True):
        rows += [[place, Entry(bot, "name"), *(cells.get((bot, it), Entry("")) for it in names)]]
    return [Entry(caption, "dim"), HtmlTable(rows, "cross")]


def _crossed(text: str, ahead: bool, behind: bool, below: str = "") -> Entry:
    return Entry(text + "*" * (ahead or behind) + below, "ahead" * ahead + "behind" * behind)


_templates = templates_in(Path(__file__).with_name("templates"))
_templates.filters["card"] = card_text
_templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
_templates.globals.update(classes=CLASS_NAMES, summary=summary, wording=wording)
_templates.globals.update(board_blocks=board, cross_table_blocks=cross_table)
