"""Which plots a run gets, the numbers behind each, and what to say about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from tournaments.reports import drawing, plots, wording
from tournaments.reports.course import Moment, course
from tournaments.reports.report import Report
from tournaments.results import WIN_RATE, Result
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
    cut = f" Only the first {plots.MOST_BOTS} bots are drawn." * (
        len(result.bots) > plots.MOST_BOTS
    )
    with drawing.style():
        drawn = [
            *_convergence(result, moments),
            *_cross_table(report),
            *_finishes(result),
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
    """A league stores its own. Any other format's comes from the breakdowns."""
    result, cells = report.result, {}
    if "pairings" in result.details:
        names, in_games = [row.bot for row in result.standings], _is_win_rate(result)
        even, text = (0.5, "{:.1%}".format) if in_games else (0.0, wording.signed)
        for it in result.details["pairings"]:
            edge, clear = it["value"] - even, not it["low"] <= even <= it["high"]
            if it["games"]:
                cells[it["first"], it["second"]] = edge, text(even + edge), clear
                cells[it["second"], it["first"]] = -edge, text(even - edge), clear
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
        yield "Cross-table", caption, plots.cross_table(names, cells)


def _finishes(result: Result) -> _Drawn:
    rows, entrants = result.standings, sum(row.entries for row in result.standings)
    if "finish_bands" in result.details:
        bands = result.details["finish_bands"]
        shares = {row.bot: row.details["finishes"] for row in rows}
    elif result.format == "bracket":
        bands, shares = [(1, 1), (2, 2), (3, entrants)][:entrants], {}
        for row in rows:
            played = row.entries * result.games
            reached = [0, row.details["titles"], row.details["finals"], played][: len(bands) + 1]
            shares[row.bot] = [(more - fewer) / played for fewer, more in pairwise(reached)]
    else:
        return
    labels = [f"{first}" if first == last else f"{first}–{last}" for first, last in bands]
    even = [(last - first + 1) / entrants for first, last in bands]
    caption = "Where each bot's entries finished. The dashed line is what equal players would get."
    yield "Spread of finishes", caption, plots.finishes(result, labels, shares, even)


def _winnings(result: Result, moments: Sequence[Moment]) -> _Drawn:
    if not moments[-1].winnings:
        return
    caption = "Running totals over all of a bot's entries, with no adjustment for luck."
    if result.format == "sweep":
        caption += " The games that the sweep holds back are left out."
    yield "Winnings over time", caption, plots.winnings(result, moments)


def _is_win_rate(result: Result) -> bool:
    return result.standings[0].metric == WIN_RATE
