"""The plots of the HTML page. Call them within `drawing.style()`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tournaments.analysis.course import Moment
from tournaments.results.standings import BB_PER_100, METRIC_NAMES, WIN_RATE, Result
from tournaments.views.figures import compact, figure
from tournaments.views.leaderboard import shortened
from tournaments.views.plots import drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BOTS = 24  # a plot of more shows the leaders
_WIDTH = 9.0
_NAME = 28
_DASHES = ("-", "--", ":")

Cell = tuple[float, str, bool]  # how far above even, the text, and whether that is beyond luck


def convergence(result: Result, moments: Sequence[Moment]) -> "Figure":
    """A panel for each bot, on a log axis, and scaled to the later part of the run."""
    games = np.array([moment.games for moment in moments])
    shown = games >= min(games[-1] / 1000, 100)
    rows = result.standings[:MOST_BOTS]
    drawn, panels = _panels(len(rows))
    for axes, row in zip(panels, rows, strict=True):
        bot = result.bots.index(row.bot)
        then = [moment.standings[bot] for moment in moments]
        value, low, high = np.array([(it.value, it.low, it.high) for it in then])[shown].T
        colour, dot = _colour(bot), "o" if len(value) == 1 else ""
        axes.fill_between(games[shown], low, high, color=colour, alpha=0.18, lw=6 * bool(dot))
        axes.plot(games[shown], value, dot + "-", color=colour)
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
        axes.set_title(f"{shortened(row.bot, _NAME)}: {figure(row.value, row)}")
        axes.set(xscale="log" if games[-1] >= 100 else "linear", xlabel="games")
        axes.set_ylabel(METRIC_NAMES[row.metric])
        _count_along(axes)
        if row.metric != BB_PER_100:
            axes.yaxis.set_major_formatter(lambda rate, _: f"{round(100 * rate, 6):g}%")
    return drawn


def winnings(result: Result, moments: Sequence[Moment]) -> "Figure":
    games = [0, *(moment.games for moment in moments)]
    drawn = drawing.figure(_WIDTH, 3.6)
    axes = drawn.subplots()
    names = [row.bot for row in result.standings[:MOST_BOTS]]
    won = [moment.winnings for moment in moments if moment.winnings]
    for name in names:
        bot = result.bots.index(name)
        dashes = _DASHES[bot // len(drawing.COLOURS) % len(_DASHES)]
        totals = [0, *(it.amounts[bot] for it in won)]
        axes.plot(games, totals, dashes, color=_colour(bot), label="bot")
    legend = drawn.legend(loc="outside right upper", ncols=1 + len(names) // 17)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(shortened(name, _NAME))  # as a label, one that begins with _ is dropped
    axes.axhline(0, color="grey", lw=0.8)
    axes.set(xlabel="games", ylabel=won[0].unit)
    axes.yaxis.set_major_formatter(lambda amount, _: _short(amount))
    _count_along(axes)
    return drawn


def cross_table(names: Sequence[str], cells: dict[tuple[str, str], Cell]) -> "Figure":
    """Each row's result against each column. Blue is ahead, and red is behind."""
    names = names[:MOST_BOTS]
    size = len(names)
    drawn = drawing.figure(_WIDTH, min(1.4 + 0.5 * size, _WIDTH))
    axes = drawn.subplots()
    edges = np.array([[cells.get((a, b), (np.nan,))[0] for b in names] for a in names], float)
    reach = float(np.nanmax(abs(edges), initial=0)) or 1.0
    axes.pcolormesh(edges, cmap="RdBu", vmin=-1.7 * reach, vmax=1.7 * reach, ec="white", lw=1)
    for (row, column), _ in np.ndenumerate(edges):
        if cell := cells.get((names[row], names[column])):
            text, points = cell[1] + "*" * cell[2], min(9, 100 / size)
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=points)
    labels, middles = [shortened(name, 20) for name in names], np.arange(size) + 0.5
    upright = max(map(len, labels)) * size > 90
    axes.set_xticks(middles, labels, rotation=90 * upright)
    axes.set_yticks(middles, labels)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    return drawn


def finishes(
    result: Result, labels: Sequence[str], shares: dict[str, list[float]], even: Sequence[float]
) -> "Figure":
    """For each bot, the share of its entries in each band of places, beside an even share."""
    rows = result.standings[:MOST_BOTS]
    drawn, panels = _panels(len(rows))
    top = 1.1 * max(*even, *(max(shares[row.bot]) for row in rows))
    for axes, row in zip(panels, rows, strict=True):
        places = np.arange(len(labels))
        axes.bar(places, shares[row.bot], color=_colour(result.bots.index(row.bot)), alpha=0.8)
        axes.hlines(even, places - 0.5, places + 0.5, color="black", ls="--", lw=1)
        axes.set_xticks(places, labels, rotation=60 * (sum(map(len, labels)) > 30))
        axes.set(ylim=(0, top), xlabel="place", ylabel="share of entries")
        axes.set_title(shortened(row.bot, _NAME))
        axes.yaxis.set_major_formatter(lambda rate, _: f"{round(100 * rate, 6):g}%")
        axes.grid(axis="y")
    return drawn


def _panels(count: int) -> tuple["Figure", list["Axes"]]:
    across = min(count, 2 if count == 4 else 3)
    down = -(-count // across)
    drawn = drawing.figure(_WIDTH, down * (3.2 if down == 1 else 2.4))
    return drawn, [drawn.add_subplot(down, across, place + 1) for place in range(count)]


def _count_along(axes: "Axes") -> None:
    axes.xaxis.set_major_formatter(lambda games, _: _short(games) if games % 1 == 0 else "")
    axes.minorticks_off()
    axes.margins(x=0)
    axes.grid()


def _short(number: float) -> str:
    """20k, where the leaderboard has 20.0k."""
    text = compact(number) if abs(number) >= 1000 else f"{round(number, 6):g}"
    return f"{float(text[:-1]):g}{text[-1]}" if text[-1].isalpha() else text


def _colour(bot: int) -> str:
    return drawing.COLOURS[bot % len(drawing.COLOURS)]
