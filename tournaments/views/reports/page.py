"""A report as one HTML page that needs no other file and no network."""

from pathlib import Path

from evaluator.errors import InputError
from evaluator.machine import write_whole
from tournaments.study.analysis.report import Report
from tournaments.study.analysis.review.leaks import reviews_of
from tournaments.views.reports.markup import render
from tournaments.views.reports.plots import drawing
from tournaments.views.reports.plots.gallery import plots_of

PAGE = "report.html"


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
    target = Path(file or (path / PAGE if path.is_dir() else f"{path}.html"))
    write_whole(target, lambda stream: stream.write(page.encode(errors="replace")))
    return target
