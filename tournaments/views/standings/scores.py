"""What the boards of leagues, comparisons and sweeps share."""

from collections.abc import Iterable

from rich.text import Text

from tournaments.contests.results.parts import Firsts, Raw
from tournaments.contests.results.standings import BB_PER_100, WIN_RATE, Result
from tournaments.views.drawing.figures import compact, figure
from tournaments.views.standings.pieces import Column, record_column

RAW = "with the luck left in"


def unadjusted(result: Result) -> list[Column]:
    """What was really won: the record in freezeouts, first places, or the raw rate in cash."""
    if result.standings[0].find(Firsts):
        return [Column("wins", lambda row: compact(row.part(Firsts).wins), True)]
    if result.standings[0].metric == WIN_RATE:
        return [record_column(result)]
    raw = Column("raw", lambda row: figure(row.part(Raw).raw, row), True, RAW)
    return [raw] if is_adjusted(result) else []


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
