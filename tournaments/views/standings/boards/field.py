import math
from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from tournaments.contests.formats.field import Ratio, Sizes
from tournaments.contests.results.parts import Estimate
from tournaments.contests.results.standings import Result
from tournaments.views.drawing.figures import compact
from tournaments.views.drawing.names import cut_names

_FIGURES, _LEAST_NAME = 70, 10
_COLOURS = {"more": "bold green", "less": "bold red"}


def conclusion(result: Result, width: int) -> Iterator[RenderableType]:
    rows = [row for row in result.part(Sizes).comparisons if row.trials]
    if not rows:
        return
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("field", style="bold", no_wrap=True)
    for heading in ("N", "wins", "tournament", "knockout", "ratio"):
        table.add_column(heading, justify="right")
    table.add_column("verdict", no_wrap=True)
    names = cut_names([row.field for row in rows], max(width - _FIGURES, _LEAST_NAME))
    for name, row in zip(names, rows, strict=True):
        table.add_row(
            Text(name),
            f"{row.entrants:,}",
            compact(row.wins),
            _chance(row.tournament, row.too_rare),
            _chance(row.knockout.beside),
            _ratio(row.ratio).replace(" to ", " to " if width >= _FIGURES else "–"),
            Text(row.verdict, _COLOURS.get(row.verdict, "dim")),
        )
    trials, seats = min(row.trials for row in rows), result.part(Sizes).seats
    yield Text()
    yield Text(f"{result.bots[0]} in {trials:,} tournaments of each size, {seats} seats", "bold")
    yield table
    yield Text("knockout is (heads-up chance)^(log2 N). All intervals are 95%.", "dim")
    if any(row.too_rare for row in rows):
        yield Text("<: wins are too rare to count, so this is an upper bound. Play more games.")


def _chance(estimate: Estimate, too_rare: bool = False) -> str:
    if too_rare:
        return f"<{_digits(100 * estimate.high, 2)}%"
    value, half = 100 * estimate.value, 50 * (estimate.high - estimate.low)
    if not half:
        return f"{_digits(value, 3)}%"
    if half > value / 2:  # too lopsided for a ±
        return f"{_digits(100 * estimate.low, 1)}–{_digits(100 * estimate.high, 2)}%"
    decimals = _decimals(half, 2 if f"{half:e}"[0] in "12" else 1)
    return f"{value:.{decimals}f}% ±{half:.{decimals}f}"


def _ratio(estimate: Ratio) -> str:
    value, low, high = estimate
    if high is None:
        return f">{_digits(low, 2)}" if low else "?"
    return f"{_digits(low or 0, 2)} to {_digits(high, 2)}" if value else f"<{_digits(high, 2)}"


def _decimals(number: float, digits: int) -> int:
    return min(max(digits - 1 - math.floor(math.log10(number)), 0), 9) if number else 0


def _digits(number: float, digits: int) -> str:
    return compact(number) if number >= 100 else f"{number:.{_decimals(number, digits)}f}"
