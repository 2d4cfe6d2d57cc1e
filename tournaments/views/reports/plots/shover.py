"""A picture of the game against an always-shover: the caller's chance, and what she calls with."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from evaluator.arrays import Integers
from evaluator.errors import InputError
from evaluator.machine import write_whole
from evaluator.solvers.pushfold.shover import ShoverSolution
from tournaments.views.reports.plots import drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_STACKS = 2000  # more columns than the picture has pixels
_LABELS = 14


def plot_shover(solution: ShoverSolution, file: str | Path = "shover.png") -> Path:
    """Draw her chance against her stack, and her calls at every stack, as PNG, SVG or PDF."""
    path = checked_file(file)
    with drawing.style():
        picture = drawing.picture(draw_shover(solution), path.suffix.lower())
    write_whole(path, lambda stream: stream.write(picture))
    return path


def checked_file(file: str | Path) -> Path:
    drawing.need_matplotlib("A plot")
    if Path(file).suffix.lower() not in drawing.PICTURE_KINDS:
        raise InputError(f"A plot is saved as .png, .svg or .pdf, and '{file}' is none of them.")
    return Path(file)


def draw_shover(solution: ShoverSolution) -> "Figure":
    total = solution.total_chips
    stacks = np.arange(1, total)
    if total > MOST_STACKS:
        shorter = np.geomspace(1, total / 2, MOST_STACKS // 2).round().astype(np.int64)
        stacks = np.union1d(shorter, total - shorter)
    seats = {" on the button": True, " off the button": False}
    seats = {"": True} if solution.stakes.check_is_free else seats
    figure = drawing.figure(9, 3.2 + 3.2 * len(seats))
    top, *below = figure.subplots(1 + len(seats), sharex=True)
    _draw_chance(top, solution, stacks)
    for axes, (seat, on_button) in zip(below, seats.items(), strict=True):
        _draw_calls(axes, solution, stacks, on_button)
        axes.set_title(f"She calls{seat} with the hands in blue")
    _stretch_ends(below[-1], total)
    return figure


def _stretch_ends(axes: "Axes", total: int) -> None:
    """The range changes fastest where either player is short, so the axis is log(hers / his)."""

    def place(chips: Any) -> Any:
        chips = np.clip(chips, 0, total)
        return np.log((chips + 0.5) / (total - chips + 0.5))

    def chips_at(place: Any) -> Any:
        return (total + 1) / (1 + np.exp(-place)) - 0.5

    axes.set_xscale("function", functions=(place, chips_at))
    axes.set_xlim(0.5, total - 0.5)
    # Labels of many digits need more room between them.
    steps = (1, 3) if total <= 10_000 else (1,)
    short = [step * 10**power for power in range(8) for step in steps]
    short = [chips for chips in short[:: 1 + (total > 10**6)] if chips < total / 4]
    axes.set_xticks([*short, total // 2, *(total - chips for chips in reversed(short))])
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_xlabel(f"her chips before posting, of {total:,}; both ends are stretched")


def _draw_chance(axes: "Axes", solution: ShoverSolution, stacks: Integers) -> None:
    total, blue = solution.total_chips, drawing.COLOURS[0]
    stacks = np.concatenate([[0], stacks, [total]])
    axes.plot(stacks, solution.values[stacks].mean(axis=1), color=blue, label="her chance")
    axes.plot(stacks, stacks / total, ":", color="grey", label="her share of the chips")
    start = f"{solution.caller_wins:.2%} from {solution.stack:,} chips"
    axes.plot(solution.stack, solution.caller_wins, "o", color=blue, label=start)
    axes.set(ylim=(0, 1.02), ylabel="chance of winning the freezeout")
    axes.set_title(f"The caller against an always-shover, {solution.stakes}")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(loc="upper left")
    axes.grid()


def _draw_calls(axes: "Axes", solution: ShoverSolution, stacks: Integers, on_button: bool) -> None:
    """Hands stand in order of strength, each as tall as its chance of being dealt."""
    hands = solution.hands
    order = np.argsort(-(hands.win + hands.tie / 2), kind="stable")
    calls = np.array([solution.calls(int(stack), on_button)[order] for stack in stacks]).T
    heights = np.concatenate([[0], np.cumsum(hands.dealt[order])])
    edges = np.concatenate([[0.5], (stacks[1:] + stacks[:-1]) / 2, [stacks[-1] + 0.5]])
    axes.pcolormesh(edges, heights, calls, cmap="Blues", vmin=-0.05, vmax=1.3, rasterized=True)
    # Deep stacks call with a few hands only, which a square-root scale lets one tell apart.
    axes.set_yscale("function", functions=(lambda share: np.sqrt(np.abs(share)), np.square))
    axes.set_yticks([0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1])
    marks = np.unique(np.searchsorted(heights, np.linspace(0, 0.999, _LABELS) ** 2, "right") - 1)
    names = axes.secondary_yaxis("right")  # it stays linear, whatever the scale on the left
    middles = (heights[marks] + heights[marks + 1]) / 2
    names.set_yticks(np.sqrt(middles), [hands.names[hand] for hand in order[marks]])
    axes.set(ylim=(0, 1), ylabel="share of hands, strongest first")
    axes.yaxis.set_major_formatter("{x:.0%}")
