"""Intervals and amounts, drawn as bars."""

from collections.abc import Sequence

from rich.text import Text

from tournaments.results.standings import WIN_RATE, Standing

_BARS = "▁▂▃▄▅▆▇█"


def interval_bars(rows: Sequence[Standing], width: int) -> list[Text]:
    """Where every bot has a prediction, each bar is drawn around its own, which is the mark.

    Otherwise the bars share one axis, so that they can be compared, and the mark is 0 bb/100.
    """
    width -= 1 - width % 2
    predictions = [row.predicted for row in rows if row.predicted is not None]
    if len(predictions) == len(rows):
        pairs = list(zip(rows, predictions, strict=True))
        reach = max(max(row.high - row.low, row.high - at, at - row.low) for row, at in pairs)
        return [
            bar(row.low, row.value, row.high, (at - reach, at + reach), at, width)
            for row, at in pairs
        ]
    mark = None if rows[0].metric == WIN_RATE else 0.0
    axis = min(0.0, *(row.low for row in rows)), max(0.0, *(row.high for row in rows))
    return [bar(row.low, row.value, row.high, axis, mark, width) for row in rows]


def bar(
    low: float, value: float, high: float, axis: tuple[float, float], mark: float | None, width: int
) -> Text:
    def cell(at: float) -> int:
        start, end = axis
        along = (at - start) / (end - start) if end > start else 0.5
        return min(max(round(along * (width - 1)), 0), width - 1)

    cells = [("·", "dim")] * width
    cells[cell(low) : cell(high) + 1] = [("━", "cyan")] * (cell(high) + 1 - cell(low))
    if mark is not None:
        cells[cell(mark)] = ("╋", "yellow") if low <= mark <= high else ("│", "yellow")
    cells[cell(value)] = ("●", "bold cyan")
    return Text.assemble(*cells)


def height_bar(amount: float, largest: float) -> str:
    """The height goes as the square root, so that one tall bar does not flatten the others."""
    return _BARS[round((len(_BARS) - 1) * (amount / largest) ** 0.5)] if amount else "·"
