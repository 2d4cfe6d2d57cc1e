"""A sweep's results along one parameter, drawn in characters."""

import itertools
from collections.abc import Sequence
from typing import Any

from rich.text import Text

from tournaments.contests.results.standings import Standing
from tournaments.views.drawing.figures import figure
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings.pieces import Drawing

HEIGHT = 11
_MOST_GAP = 12  # columns between points


def curve(points: Sequence[tuple[Any, Standing]], winner: str, width: int) -> list[Text]:
    """Numbers are drawn to scale, and other values in the order given. It takes two or more."""
    if all(isinstance(value, int | float) for value, _ in points):
        points = sorted(points, key=lambda point: point[0])
        along = [value for value, _ in points]
    else:
        along = list(range(len(points)))
    rows = [row for _, row in points]
    bottom, top = min(row.low for row in rows), max(row.high for row in rows)
    worst, best = min(row.value for row in rows), max(row.value for row in rows)
    if best > worst:  # wide intervals run off the chart, and do not flatten it
        bottom, top = max(bottom, 2 * worst - best), min(top, 2 * best - worst)
    labels = {
        line: figure(top - (top - bottom) * line / (HEIGHT - 1), rows[0])
        for line in (0, HEIGHT // 2, HEIGHT - 1)
    }
    margin = max(map(len, labels.values()))
    span = max(min(width - margin - 9, _MOST_GAP * (len(points) - 1)), 1)
    columns = [2 + round(span * (at - along[0]) / (along[-1] - along[0])) for at in along]

    def line_of(score: float) -> int:
        down = (top - score) / (top - bottom) if top > bottom else 0.5
        return min(max(round(down * (HEIGHT - 1)), 0), HEIGHT - 1)

    cells = [[(" ", "")] * (span + 3) for _ in range(HEIGHT)]
    placed = list(zip(columns, rows, strict=True))
    for (start, left), (end, right) in itertools.pairwise(placed):
        for column in range(start + 1, end):
            between = left.value + (right.value - left.value) * (column - start) / (end - start)
            cells[line_of(between)][column] = ("·", "dim")
    for column, row in sorted(placed, key=lambda point: point[1].bot == winner):
        for line in range(line_of(row.high), line_of(row.low) + 1):
            cells[line][column] = ("│", "cyan")
        mark = ("◆", "bold yellow") if row.bot == winner else ("●", "bold cyan")
        cells[line_of(row.value)][column] = mark
    lines = [
        Text.assemble((f"{labels.get(line, ''):>{margin}} {'│┤'[line in labels]}", "dim"), *drawn)
        for line, drawn in enumerate(cells)
    ]
    axis = "".join("─┬"[column in columns] for column in range(span + 3))
    ticks = _ticks(columns, [str(value) for value, _ in points], width - margin - 2)
    for text in lines:
        text.rstrip()
    lines += [Text(f"{'':{margin}} └{axis}", "dim"), Text(f"{'':{margin}}  {ticks}")]
    return list(map(Drawing.assemble, lines))


def _ticks(columns: Sequence[int], values: Sequence[str], width: int) -> str:
    """Each value under its column, but for those that would touch the one before."""
    text = ""
    for column, label in zip(columns, cut_names(values, _MOST_GAP - 1), strict=True):
        start = min(max(column - len(label) // 2, 0), width - len(label))
        if not text or start > len(text):
            text = text.ljust(start) + label
    return text
