"""Numbers as short text, in tables, and as bars."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from rich.table import Table
from rich.text import Text

from tournaments.contests.results.parts import WinLoss
from tournaments.contests.results.standings import BB_PER_100, ROI, WIN_RATE, Result, Standing

PLACES = "first", "second", "third"
METRIC_NAMES = {WIN_RATE: "win rate", BB_PER_100: "bb/100", ROI: "return"}

_BARS = "▁▂▃▄▅▆▇█"


def compact(number: float, *, signed: bool = False) -> str:
    """1,234, 56.7k, 8.90M."""
    sign = "-" if number < 0 else "+" if signed and number else ""
    size = abs(number)
    if size < 9999.5:
        return f"{sign}{size:,.0f}"
    for suffix in "kMGTP":
        size /= 1000
        if size < 999.5:
            return f"{sign}{size:#.3g}".rstrip(".") + suffix
    return f"{number:.2e}"


def round_figure(number: float) -> str:
    """For an axis: 20k, where `compact` has 20.0k."""
    text = compact(number) if abs(number) >= 1000 else f"{number + 0.0:.6g}"
    return f"{float(text[:-1]):g}{text[-1]}" if text[-1].isalpha() else text


def duration(seconds: float) -> str:
    if seconds < 99.5:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    if seconds < 6000:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 172_800 else f"{seconds / 86_400:,.0f} days"


def share(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.1%}"


def figure(value: float | None, row: Standing, *, digits: int = 2) -> str:
    """A value in the row's metric. Small win rates get the digits that they need."""
    if value is None:
        return ""
    if row.metric == WIN_RATE:
        return f"{value:.{digits + (0 < row.high < 0.01) + (0 < row.high < 0.001)}%}"
    if row.metric == ROI:
        return f"{value:+z,.2%}"
    return f"{value:+z,.{2 if abs(value) < 1000 else 0}f}"


def half_width(row: Standing) -> str:
    return "?" if row.too_little else figure((row.high - row.low) / 2, row).strip("+%")


class Scale(NamedTuple):
    """The one axis that a board's bars share. It takes in 0, and ends at round numbers."""

    start: float
    end: float
    metric: str
    width: int

    @classmethod
    def of(cls, rows: Sequence[Standing], width: int) -> Self:
        known = [(it.low, it.high, it.predicted or 0) for it in rows if not it.too_little]
        start, end = min(0, *map(min, known)), max(0, *map(max, known))
        step = 10.0 ** math.floor(math.log10((end - start or 1) / 3))
        start, end = math.floor(start / step + 1e-9) * step, math.ceil(end / step - 1e-9) * step
        return cls(start, end if end > start else step, rows[0].metric, width)

    def along(self, value: float) -> float:
        """From 0 at the start to 1 at the end."""
        return min(max((value - self.start) / (self.end - self.start), 0), 1)

    def labels(self) -> tuple[str, str]:
        scale, unit = (1, "") if self.metric == BB_PER_100 else (100, "%")
        start, end = (
            f"{'+' * (it > 0 and self.metric != WIN_RATE)}{round_figure(scale * it)}{unit}"
            for it in self[:2]
        )
        return start, end

    def axis(self) -> Text:
        start, end = self.labels()
        room = self.width - len(start) - len(end) - 2
        return Text(f"{start} {'─' * room} {end}" if room >= 0 else f"to {end}", "dim")

    def bar(self, row: Standing) -> Text:
        return Text() if row.too_little else self.draw(row.low, row.value, row.high, row.predicted)

    def draw(self, low: float, value: float, high: float, predicted: float | None = None) -> Text:
        def cell(at: float) -> int:
            return round(self.along(at) * (self.width - 1))

        cells = [("·", "dim")] * self.width
        cells[cell(low) : cell(high) + 1] = [("━", "cyan")] * (cell(high) + 1 - cell(low))
        if self.metric != WIN_RATE:
            cells[cell(0)] = ("╋" if low <= 0 <= high else "│", "yellow")
        if predicted is not None:
            cells[cell(predicted)] = ("◇", "magenta")
        cells[cell(value)] = ("●", "bold cyan")
        return Text.assemble(*cells)


def key_to(bars: Sequence[Text]) -> list[str]:
    """What the marks in these bars mean."""
    marks = {mark for it in bars for mark in it.plain}
    zero = "".join(mark for mark in "│╋" if mark in marks)
    found = ["● result", "━ 95% interval (± is half of it)"]
    return found + [f"{zero} zero"] * bool(zero) + ["◇ predicted"] * ("◇" in marks)


def height_bar(amount: float, largest: float) -> str:
    """The height goes as the square root, so that one tall bar does not flatten the others."""
    return _BARS[round((len(_BARS) - 1) * (amount / largest) ** 0.5)] if amount else "·"


def measure(result: Result) -> str:
    """What the standings' figure is called. It is a score where draws have added to it."""
    for row in result.standings:
        record = row.find(WinLoss)
        if record and record.draws and not math.isclose(row.value, record.wins / sum(record)):
            return "score"
    return METRIC_NAMES[result.standings[0].metric]


def figures_table(names: str | Text, *headings: str, style: str = "bold") -> Table:
    """A column of names in this style, and then columns of figures."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(names, style=style, no_wrap=True)
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def amount(value: float, result: Result, *, signed: bool = True) -> str:
    """A figure in the result's metric, with its unit."""
    if result.standings[0].metric != BB_PER_100:
        return f"{value:{'+' * signed}.2%}"
    return f"{value:{'+' * signed},.2f} bb/100"


def estimate(figures: Iterable[float], result: Result, signed: bool = True) -> str:
    """A value, and the two ends of its interval."""
    value, low, high = (amount(it, result, signed=signed) for it in figures)
    if all(row.too_little for row in result.standings):
        return f"{value} ±?"
    return f"{value} ({low.removesuffix(' bb/100')} to {high.removesuffix(' bb/100')})"
