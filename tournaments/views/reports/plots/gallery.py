"""Which plots a run gets, the numbers behind each, and what to say about them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tournaments.contests.formats.bracket import Titles
from tournaments.contests.formats.mtt import Finishing, Places
from tournaments.contests.formats.sweep import Grid
from tournaments.contests.results.standings import ROI, Result
from tournaments.running.store import Store
from tournaments.study.analysis.course import Moment, course
from tournaments.views.reports.plots import charts, drawing
from tournaments.views.standings.board import as_shown
from tournaments.views.standings.boards.sweep import sweeps

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Plot:
    """The `panels` flow across the page. Where there is room, `wide` stands for the only one."""

    title: str
    caption: str
    panels: list[bytes]
    wide: bytes | None = None


def plots_of(result: Result) -> list[Plot]:
    with Store.open(result.run) as store:
        moments = course(store, result.games)
    if not moments:
        return []
    result = as_shown(result)
    with drawing.style():
        return [
            *_sweeps(result),
            _convergence(result, moments),
            *_finishes(result),
            *_winnings(result, moments),
        ]


def _svgs(figures: Iterable["Figure"]) -> list[bytes]:
    return [drawing.picture(it, ".svg") for it in figures]


def _cut(result: Result) -> str:
    many = len(result.standings) > charts.MOST_BOTS
    return f" Only the first {charts.MOST_BOTS} bots are drawn." * many


def _sweeps(result: Result) -> Iterator[Plot]:
    for title, parameter, points in sweeps(result) if result.find(Grid) else ():
        caption = "Each setting's result, with its 95% interval."
        yield Plot(title, caption, _svgs([charts.sweep(parameter, points)]))


def _convergence(result: Result, moments: Sequence[Moment]) -> Plot:
    caption = (
        "The band is a 95% confidence sequence: in 19 runs of 20 it holds the true value from "
        "start to end. So it is wider than the interval of a run whose length was fixed."
    )
    if any(row.predicted is not None for row in result.standings):
        caption += " The dashed line is the solver's prediction."
    what = "Return" if result.standings[0].metric == ROI else "Win rate"
    panels = _svgs(charts.convergence(result, *it, moments) for it in charts.leaders(result))
    return Plot(f"{what} as the games add up", caption + _cut(result), panels)


def _finishes(result: Result) -> Iterator[Plot]:
    entrants, rows = sum(row.entries for row in result), charts.leaders(result)
    if places := result.find(Places):
        bands = places.finish_bands
        shares = {row.bot: row.part(Finishing).finishes for row in result}
    elif result.standings[0].find(Titles):
        bands, shares = [[1, 1], [2, 2], [3, entrants]][:entrants], {}
        for row in result:
            played = row.entries * result.games
            reached = [0, *row.part(Titles)[:2], played][: len(bands) + 1]
            shares[row.bot] = (np.diff(reached) / played).tolist()
    else:
        return
    labels = [f"{first}" if first == last else f"{first}–{last}" for first, last in bands]
    even = [(last - first + 1) / entrants for first, last in bands]
    top = 1.1 * max(*even, *(max(shares[row.bot]) for _, row in rows))
    by_band = {bot: dict(zip(labels, it, strict=True)) for bot, it in shares.items()}
    panels = _svgs(
        charts.finishes(name, result.bots.index(row.bot), by_band[row.bot], even, top)
        for name, row in rows
    )
    caption = "Where each bot's entries finished. The dashed line is what equal players would get."
    yield Plot("Spread of finishes", caption + _cut(result), panels)


def _winnings(result: Result, moments: Sequence[Moment]) -> Iterator[Plot]:
    if not moments[-1].winnings:
        return
    caption = "Running totals over all of a bot's entries, with no adjustment for luck."
    caption += " The games that the sweep holds back are left out." * bool(result.find(Grid))
    narrow, wide = _svgs(
        charts.winnings(result, moments, it) for it in (charts.NARROW, charts.WIDE)
    )
    yield Plot("Winnings over time", caption + _cut(result), [narrow], wide)
