"""Which plots a run gets, the numbers behind each, and what to say about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tournaments.reports import drawing, plots, wording
from tournaments.reports.course import Moment, course
from tournaments.reports.report import Report
from tournaments.results import WIN_RATE, Result, Standing
from tournaments.running.store import Store

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Drawn = Iterator[tuple[str, str, "Figure"]]  # a title, a caption and a figure, if there is one


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    svg: bytes


def plots_of(report: Report) -> list[Plot]:
    result = report.result
    with Store.open(result.run) as store:
        moments = course(store, result.games)
    if not moments:
        return []
    cut = f" Only the first {plots.MOST_BOTS} bots are drawn." * (len(result.bots) > plots.MOST_BOTS)
    with drawing.style():
        drawn = [
            *_convergence(result, moments),
            *_cross_table(report),
            *_winnings(result, moments),
        ]
        return [Plot(title, text + cut, drawing.picture(it, ".svg")) for title, text, it in drawn]


def _convergence(result: Result, moments: Sequence[Moment]) -> _Drawn:
    caption = (
        "The band is a 95% confidence sequence: in 19 runs of 20 it holds the true value from "
        "start to end. So it is wider than the interval of a run whose length was fixed."
    )
    if any(row.predicted is not None for row in result.standings):
        caption += " The dashed line is the solver's prediction."
    yield "Win rate as the games add up", caption, plots.convergence(result, moments)


def _cross_table(report: Report) -> _Drawn:
    if len(report.breakdowns) > 2:
        cells = {
            (bot, opponent): (row.bb_per_100, wording.signed(row.bb_per_100), row.is_clear)
            for bot, breakdown in report.breakdowns.items()
            for opponent, row in breakdown.opponent.items()
        }
        caption = (
            "What each row took from each column, in bb/100 of the hands that they shared, from "
            f"{report.source}. A * marks a 95% interval that leaves out zero."
        )
        yield "Cross-table", caption, plots.cross_table(list(report.breakdowns), cells)


def _winnings(result: Result, moments: Sequence[Moment]) -> _Drawn:
    first = result.standings[0]
    if "chips" in first.details:
        unit = "chips won"
    else:
        return
    totals = {bot: [it.standings[place].details["chips"] for it in moments] for place, bot in enumerate(result.bots)}
    yield "Winnings over time", "", plots.winnings(result, [it.games for it in moments], totals, unit)
