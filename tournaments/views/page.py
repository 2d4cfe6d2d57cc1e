"""A report as one HTML page that needs no other file and no network."""

import base64
import io
from pathlib import Path

from rich.console import Console

from evaluator import CLASS_NAMES, card_text
from evaluator.support.errors import InputError
from tournaments.analysis.report import Report
from tournaments.results.standings import Result
from tournaments.views import wording
from tournaments.views.leaderboard import Leaderboard, summary
from tournaments.views.plots import drawing
from tournaments.views.plots.gallery import plots_of

PAGE = "report.html"
_TEMPLATE = Path(__file__).with_name("page.html.jinja")
_COLUMNS = 110


def check_ready(file: str | Path | None) -> None:
    """Refuse now what would otherwise fail after the games have been looked through."""
    drawing.need("The HTML report", "jinja2", "matplotlib")
    if file is not None and Path(file).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The page's name must end in .html, and '{file}' does not.")
    if file is not None and not Path(file).parent.is_dir():
        raise InputError(f"Cannot write {file}: there is no folder {Path(file).parent}.")


def write_page(report: Report, file: str | Path | None = None) -> Path:
    """Write the page, by default in the run's folder, and return where."""
    check_ready(file)
    import jinja2

    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["card"] = card_text
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    result = report.result
    page = templates.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        report=report,
        result=result,
        summary=summary(result),
        leaderboard=_leaderboard(result),
        plots=plots_of(report),
        classes=CLASS_NAMES,
        wording=wording,
    )
    return drawing.write(Path(file or result.run / PAGE), page.encode(errors="replace"))


def _leaderboard(result: Result) -> str:
    """The terminal's own, with whatever the format adds to it, as escaped HTML."""
    screen = Console(
        file=io.StringIO(), record=True, width=_COLUMNS, markup=False, emoji=False, highlight=False
    )
    screen.print(Leaderboard(result))
    _title, _, rest = screen.export_html(inline_styles=True, code_format="{code}").partition("\n")
    return rest
