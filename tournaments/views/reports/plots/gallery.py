"""The plots of the HTML page: which a run gets, what to say about them, and how each is drawn."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tournaments.contests.formats.mtt import Finishing, Places
from tournaments.contests.formats.sweep import Grid
from tournaments.contests.results.parts import Titles
from tournaments.contests.results.standings import BB_PER_100, ROI, WIN_RATE, Result, Standing
from tournaments.running.store import Store
from tournaments.study.analysis.course import Moment, course
from tournaments.views.drawing.figures import METRIC_NAMES, figure, round_figure
from tournaments.views.drawing.names import cut_names
from tournaments.views.reports.plots import drawing
from tournaments.views.standings.board import as_shown, restated
from tournaments.views.standings.boards.sweep import sweeps

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BOTS = 24  # a plot of more shows the leaders
WIDE, NARROW = 9.0, 3.7  # inches: across the page, and on a phone or as one of several
_NAME = 26
_DASHES = ("-", "--", ":")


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
            *itertools.starmap(_sweep, sweeps(result) if result.find(Grid) else ()),
            _convergence(result, moments),
            *_finishes(result),
            *_winnings(result, moments),
        ]


def _svgs(figures: Iterable["Figure"]) -> list[bytes]:
    return [drawing.picture(it, ".svg") for it in figures]


def _cut(result: Result) -> str:
    many = len(result.standings) > MOST_BOTS
    return f" Only the first {MOST_BOTS} bots are drawn." * many


def _convergence(result: Result, moments: Sequence[Moment]) -> Plot:
    caption = (
        "The band is a 95% confidence sequence: in 19 runs of 20 it holds the true value from "
        "start to end. So it is wider than the interval of a run whose length was fixed."
    )
    if any(row.predicted is not None for row in result.standings):
        caption += " The dashed line is the solver's prediction."
    what = "Return" if result.standings[0].metric == ROI else "Win rate"
    panels = _svgs(draw_convergence(result, *it, moments) for it in leaders(result))
    return Plot(f"{what} as the games add up", caption + _cut(result), panels)


def _finishes(result: Result) -> Iterator[Plot]:
    entrants, rows = sum(row.entries for row in result), leaders(result)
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
        draw_finishes(name, result.bots.index(row.bot), by_band[row.bot], even, top)
        for name, row in rows
    )
    caption = "Where each bot's entries finished. The dashed line is what equal players would get."
    yield Plot("Spread of finishes", caption + _cut(result), panels)


def _winnings(result: Result, moments: Sequence[Moment]) -> Iterator[Plot]:
    if not moments[-1].winnings:
        return
    caption = "Running totals over all of a bot's entries, with no adjustment for luck."
    caption += " The games that the sweep holds back are left out." * bool(result.find(Grid))
    narrow, wide = _svgs(draw_winnings(result, moments, it) for it in (NARROW, WIDE))
    yield Plot("Winnings over time", caption + _cut(result), [narrow], wide)


def leaders(result: Result) -> list[tuple[str, Standing]]:
    """Those that are drawn, each with its name as it fits."""
    rows = result.standings[:MOST_BOTS]
    return list(zip(cut_names([row.bot for row in rows], _NAME), rows, strict=True))


def draw_convergence(
    result: Result, name: str, row: Standing, moments: Sequence[Moment]
) -> "Figure":
    """One bot's, on a log axis, from when it has played enough, and scaled to the later part."""
    bot, start = result.bots.index(row.bot), min(moments[-1].games / 1000, 100)
    then = [(it.games, restated(result, it.standings[bot])) for it in moments]
    shown = [(at, it) for at, it in then if at >= start and not it.too_little] or then[-1:]
    games, value, low, high = np.array([(at, it.value, it.low, it.high) for at, it in shown]).T
    drawn, axes = _panel()
    colour, dot = _colour(bot), "o" if len(value) == 1 else ""
    axes.fill_between(games, low, high, color=colour, alpha=0.18, lw=6 * bool(dot))
    axes.plot(games, value, dot + "-", color=colour)
    centre = row.value if row.predicted is None else row.predicted
    if row.predicted is not None:
        label = f"predicted {figure(row.predicted, row, digits=3)}"
        axes.axhline(row.predicted, color="black", ls="--", lw=1, label=label)
        axes.legend(loc="upper right")
    elif row.metric != WIN_RATE:
        axes.axhline(0, color="grey", lw=0.8)
    reach = 8 * max(high[-1] - centre, centre - low[-1])
    bottom = max(centre - reach, min(low.min(), centre))
    top = min(centre + reach, max(high.max(), centre))
    if bottom < top and math.isfinite(top - bottom):
        axes.set_ylim(bottom - (top - bottom) / 40, top + (top - bottom) / 40)
    axes.set_title(f"{name}: {figure(row.value, row)}")
    axes.set(xscale="log" if games[-1] >= 100 * games[0] else "linear", xlabel="games")
    _count_along(axes)
    _measure_up(axes, row)
    return drawn


def _sweep(title: str, parameter: str, points: Sequence[tuple[Any, Standing]]) -> Plot:
    """Numbers are drawn to scale, and other values in the order given."""
    drawn, axes = _panel()
    if numbers := all(isinstance(value, int | float) for value, _ in points):
        points = sorted(points, key=lambda point: point[0])
    along = [value if numbers else place for place, (value, _) in enumerate(points)]
    value, low, high = np.array([(it.value, it.low, it.high) for _, it in points]).T
    axes.plot(along, value, "o-", color=_colour(0))
    axes.vlines(along, low, high, color=_colour(0), alpha=0.4, lw=3)
    if not numbers:
        labels = cut_names([str(value) for value, _ in points], 12)
        axes.set_xticks(along, labels, rotation=60 * (sum(map(len, labels)) > 30))
    axes.set_xlabel(parameter)
    axes.grid()
    _measure_up(axes, points[0][1])
    return Plot(title, "Each setting's result, with its 95% interval.", _svgs([drawn]))


def draw_winnings(result: Result, moments: Sequence[Moment], width: float) -> "Figure":
    games, rows = [0, *(moment.games for moment in moments)], leaders(result)
    below = width == NARROW
    across = 1 + (max(len(name) for name, _ in rows) < 18 if below else len(rows) // 17)
    drawn = drawing.figure(width, 2.8 + 0.19 * len(rows) / across if below else 3.6)
    axes = drawn.subplots()
    won = [moment.winnings for moment in moments if moment.winnings]
    for _, row in rows:
        bot = result.bots.index(row.bot)
        dashes = _DASHES[bot // len(drawing.COLOURS) % len(_DASHES)]
        totals = [0, *(it.amounts[bot] for it in won)]
        axes.plot(games, totals, dashes, color=_colour(bot), label="bot")
    place: Any = "outside lower center" if below else "outside right upper"
    legend = drawn.legend(loc=place, ncols=across)
    for text, (name, _) in zip(legend.get_texts(), rows, strict=True):
        text.set_text(name)  # as a label, one that begins with _ is dropped
    axes.axhline(0, color="grey", lw=0.8)
    axes.set(xlabel="games", ylabel=won[0].unit)
    axes.yaxis.set_major_formatter(lambda amount, _: round_figure(round(amount, 6)))
    _count_along(axes)
    return drawn


def draw_finishes(
    name: str, bot: int, shares: dict[str, float], even: Sequence[float], top: float
) -> "Figure":
    """The share of one bot's entries in each band of places, beside an even share."""
    drawn, axes = _panel()
    places = np.arange(len(shares))
    axes.bar(places, list(shares.values()), color=_colour(bot), alpha=0.8)
    axes.hlines(even, places - 0.5, places + 0.5, color="black", ls="--", lw=1)
    axes.set_xticks(places, list(shares), rotation=60 * (sum(map(len, shares)) > 25))
    axes.set(ylim=(0, top), xlabel="place", ylabel="share of entries", title=name)
    axes.yaxis.set_major_formatter(_percent)
    axes.grid(axis="y")
    return drawn


def _panel() -> tuple["Figure", "Axes"]:
    drawn = drawing.figure(NARROW, 2.4)
    return drawn, drawn.subplots()


def _measure_up(axes: "Axes", row: Standing) -> None:
    axes.set_ylabel(METRIC_NAMES[row.metric])
    if row.metric != BB_PER_100:
        axes.yaxis.set_major_formatter(_percent)


def _percent(rate: float, _: object) -> str:
    return f"{round(100 * rate, 6):g}%"


def _count_along(axes: "Axes") -> None:
    axes.xaxis.set_major_formatter(lambda games, _: round_figure(games) if games % 1 == 0 else "")
    axes.minorticks_off()
    axes.margins(x=0)
    axes.grid()


def _colour(bot: int) -> str:
    return drawing.COLOURS[bot % len(drawing.COLOURS)]
