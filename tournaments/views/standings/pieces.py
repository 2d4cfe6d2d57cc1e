"""The pieces that boards are made of."""

import dataclasses
from collections.abc import Callable, Iterable

from rich.text import Text

from tournaments.contests.results.parts import Firsts, Raw, Titles, WinLoss
from tournaments.contests.results.standings import Result, Standing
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


def _record_column(result: Result) -> Column:
    def record(row: Standing) -> str:
        wins, losses, draws = row.part(WinLoss)
        counts = (wins, losses, draws) if draws else (wins, losses)
        return "-".join(f"{it:,}" if it < 10**5 else compact(it) for it in counts)

    drew = any((it := row.find(WinLoss)) and it.draws for row in result.standings)
    return Column("won-lost" + "-drew" * drew, record, True)


def _matches(row: Standing) -> str:
    return "-".join(map(compact, row.part(Titles)[2:]))


def unadjusted(result: Result) -> list[Column]:
    """What was really won: titles, first places, the record in freezeouts, or cash's raw rate."""
    if result.standings[0].find(Titles):
        titles = Column("titles", lambda row: compact(row.part(Titles).titles), True)
        finals = Column("finals", lambda row: compact(row.part(Titles).finals), True)
        return [titles, finals, Column("matches", _matches, True)]
    if result.standings[0].find(Firsts):
        return [Column("wins", lambda row: compact(row.part(Firsts).wins), True)]
    if result.standings[0].find(WinLoss):
        return [_record_column(result)]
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
