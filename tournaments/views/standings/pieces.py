"""The pieces that boards are made of."""

import dataclasses
import math
from collections.abc import Callable, Iterable

from rich.table import Table
from rich.text import Text

from tournaments.contests.results.parts import Firsts, Pairing, Pairings, Raw, WinLoss
from tournaments.contests.results.standings import (
    BB_PER_100,
    METRIC_NAMES,
    WIN_RATE,
    Result,
    Standing,
)
from tournaments.views.drawing.figures import compact, figure

RAW = "with the luck left in"


@dataclasses.dataclass(frozen=True)
class Column:
    heading: str
    cell: Callable[[Standing], str | Text]
    optional: bool = False  # it goes, last first, before a name is cut
    meaning: str = ""  # for the key, where the heading does not say it


class Drawing(Text):
    """A line of a picture made of characters. A page leaves it out, and has its own."""


def colour(low: float, high: float) -> str:
    """For an interval. It has none unless it leaves out zero."""
    return "green" if low > 0 else "red" if high < 0 else ""


def label(row: Standing) -> str:
    return row.bot if row.entries == 1 else f"{row.bot}@{row.entries}"


def measure(result: Result) -> str:
    """What the standings' figure is called. It is a score where draws have added to it."""
    for row in result.standings:
        record = row.find(WinLoss)
        if record and record.draws and not math.isclose(row.value, record.wins / sum(record)):
            return "score"
    return METRIC_NAMES[result.standings[0].metric]


def _record_column(result: Result) -> Column:
    def record(row: Standing) -> str:
        wins, losses, draws = row.part(WinLoss)
        counts = (wins, losses, draws) if draws else (wins, losses)
        return "-".join(f"{it:,}" if it < 10**5 else compact(it) for it in counts)

    drew = any((it := row.find(WinLoss)) and it.draws for row in result.standings)
    return Column("won-lost" + "-drew" * drew, record, True)


def figures_table(names: str | Text, *headings: str, style: str = "bold") -> Table:
    """A column of names in this style, and then columns of figures."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(names, style=style, no_wrap=True)
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def unadjusted(result: Result) -> list[Column]:
    """What was really won: the record in freezeouts, first places, or the raw rate in cash."""
    if result.standings[0].find(Firsts):
        return [Column("wins", lambda row: compact(row.part(Firsts).wins), True)]
    if result.standings[0].find(WinLoss):
        return [_record_column(result)]
    raw = Column("raw", lambda row: figure(row.part(Raw).raw, row), True, RAW)
    return [raw] if is_adjusted(result) else []


def both_sides(result: Result) -> dict[tuple[str, str], Pairing]:
    """Each pairing that has been played, by (bot, opponent)."""
    even, cells = 0.5 * any(row.metric == WIN_RATE for row in result), {}
    for pairing in result.part(Pairings).pairings:
        if pairing.games:
            value, low, high = (2 * even - it for it in (pairing.value, pairing.high, pairing.low))
            exact = None if pairing.predicted is None else 2 * even - pairing.predicted
            turned = pairing._replace(value=value, low=low, high=high, predicted=exact)
            cells[pairing.first, pairing.second] = pairing
            cells[pairing.second, pairing.first] = turned
    return cells


def is_adjusted(result: Result) -> bool:
    return any((it := row.find(Raw)) and abs(it.raw - row.value) > 1e-9 for row in result.standings)


def savings(figures: Iterable[Raw | None]) -> list[Text]:
    """What duplicate and the adjustment saved."""
    known = sorted(each.saving for each in figures if each and each.saving)
    if not known or all(abs(saving - 1) < 1e-9 for saving in known):
        return []
    ends = dict.fromkeys(f"{it:,.{it < 100:d}f}" for it in (known[0], known[-1]))
    return [Text(f"Luck taken out: worth {' to '.join(ends)} times as many hands.")]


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
