"""The pieces that boards are made of."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

from rich.table import Table
from rich.text import Text

from tournaments.contests.results.parts import WinLoss
from tournaments.contests.results.standings import METRIC_NAMES, Result, Standing
from tournaments.views.drawing.figures import compact


@dataclasses.dataclass(frozen=True)
class Column:
    heading: str
    cell: Callable[[Standing], str | Text]
    optional: bool = False  # it goes, last first, before a name is cut
    meaning: str = ""  # for the key, where the heading does not say it


class Drawing(Text):
    """A line of a picture made of characters. A page leaves it out, and has its own."""


def changed(result: Result, **changes: Any) -> Result:
    shown = dataclasses.replace(result, **changes)
    shown.parts = result.parts
    return shown


def label(row: Standing) -> str:
    return row.bot if row.entries == 1 else f"{row.bot}@{row.entries}"


def measure(result: Result) -> str:
    """What the standings' figure is called. It is a score where draws have added to it."""
    for row in result.standings:
        record = row.find(WinLoss)
        if record and record.draws and not math.isclose(row.value, record.wins / sum(record)):
            return "score"
    return METRIC_NAMES[result.standings[0].metric]


def record_column(result: Result) -> Column:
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
