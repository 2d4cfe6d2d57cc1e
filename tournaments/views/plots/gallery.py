"""Which plots a run gets, the numbers behind each, and what to say about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tournaments.analysis.course import Moment, course
from tournaments.analysis.report import Report
from tournaments.formats import Spread
from tournaments.results.parts import Pairings
from tournaments.results.standings import WIN_RATE, Result
from tournaments.running.store import Store
from tournaments.views import wording
from tournaments.views.plots import charts, drawing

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
    cut = f" Only the first {charts.MOST_BOTS} bots are drawn." * (
        len(result.bots) > charts.MOST_BOTS
    )
    with drawing.style():
        drawn = [
            *_convergence(result, moments),
            *_cross_table(report),
            *_finishes(result, moments[-1].spread),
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
    yield "Win rate as the games add up", caption, charts.convergence(result, moments)


def _cross_table(report: Report) -> _Drawn:
    """A league stores its own. Any other format's comes from the breakdowns."""
    result, cells = report.result, {}
    if league := result.find(Pairings):
        names = [row.bot for row in result.standings]
        in_games = result.standings[0].metric == WIN_RATE
        even, text = (0.5, "{:.1%}".format) if in_games else (0.0, wording.signed)
        for it in league.pairings:
            edge, clear = it.value - even, not it.low <= even <= it.high
            if it.games:
                cells[it.first, it.second] = edge, text(even + edge), clear
                cells[it.second, it.first] = -edge, text(even - edge), clear
        caption = f"Each row's {'win rate' if in_games else 'bb/100'} against each column."
    elif len(names := list(report.breakdowns)) > 2:
        for bot, breakdown in report.breakdowns.items():
            for opponent, row in breakdown.opponent.items():
                cells[bot, opponent] = row.bb_per_100, wording.signed(row.bb_per_100), row.is_clear
        caption = (
            "What one entry of each row took from all of each column's, in bb/100 of the hands "
            f"that they shared, from {report.source}."
        )
    if cells:
        caption += " A * marks a result whose 95% interval leaves out an even one."
        yield "Cross-table", caption, charts.cross_table(names, cells)


def _finishes(result: Result, spread: Spread | None) -> _Drawn:
    if not spread:
        return
    bands, shares = spread
    entrants = sum(row.entries for row in result.standings)
    labels = [f"{first}" if first == last else f"{first}–{last}" for first, last in bands]
    even = [(last - first + 1) / entrants for first, last in bands]
    caption = "Where each bot's entries finished. The dashed line is what equal players would get."
    yield "Spread of finishes", caption, charts.finishes(result, labels, shares, even)


def _winnings(result: Result, moments: Sequence[Moment]) -> _Drawn:
    if not moments[-1].winnings:
        return
    caption = "Running totals over all of a bot's entries, with no adjustment for luck."
    caption = f"{caption} {moments[-1].winnings.remark}".strip()
    yield "Winnings over time", caption, charts.winnings(result, moments)
