"""The leaderboard: a result as a table that fits 80 columns.

A format adds to it with a module of its own name in `boards/`, which may have `columns(result)`,
the columns that stand in for the record, and `panels(result, width)`, which go below the table.
"""

import importlib
import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from tournaments.results.parts import Style, WinLoss
from tournaments.results.standings import METRIC_NAMES, Result, Standing
from tournaments.views.bars import interval_bars
from tournaments.views.figures import compact, duration, figure, half_width, share

_LEAST_NAME, _MOST_NAME = 10, 40
_LEAST_BAR, _MOST_BAR = 9, 41


@dataclass(frozen=True)
class Column:
    heading: str
    cell: Callable[[Standing], str | Text]
    optional: bool = False  # dropped, last first, when the table would be too wide


@dataclass(frozen=True)
class Leaderboard:
    """`most_rows` keeps a live board within the screen."""

    result: Result
    most_rows: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        result, width = self.result, options.max_width
        yield Text(result.title, style="bold")
        yield self._table(width)
        if self.most_rows and len(result.standings) > self.most_rows:
            yield Text(f"... and {len(result.standings) - self.most_rows} more", style="dim")
        if not self.most_rows:
            yield from self._panels(width)
        elif (room := self.most_rows - len(result.standings)) > 0:
            panels = self._panels(width)
            yield from panels if _height(console, options, panels) <= room else ()
        for note in result.notes:
            yield Text(note)
        for standing in result.standings:
            if standing.disagrees:
                yield Text(f"{standing.bot} disagrees with its prediction.", style="bold red")

    def _panels(self, width: int) -> list[RenderableType]:
        counted = any(standing.find(Style) for standing in self.result.standings)
        styles = [_styles(self.result)] if counted else []
        return [*_from_board(self.result, "panels", [], width), *styles]

    def _table(self, width: int) -> Table:
        rows = self.result.standings[: self.most_rows]
        columns = _columns(self.result)
        cells = [[Text() + column.cell(row) for row in rows] for column in columns]
        widths = [
            max(len(it.heading), *map(len, texts)) for it, texts in zip(columns, cells, strict=True)
        ]
        names = [row.bot if row.entries == 1 else f"{row.bot}@{row.entries}" for row in rows]
        name_width = min(max(3, *(Text(name).cell_len for name in names)), _MOST_NAME)

        def room() -> int:
            """For the name and the bar. Columns are two spaces apart."""
            return width - len(str(len(rows))) - 4 - sum(widths) - 2 * len(widths)

        for place in reversed(range(len(columns))):
            if columns[place].optional and room() < min(name_width, _LEAST_NAME) + _LEAST_BAR:
                del columns[place], cells[place], widths[place]
        name_width = max(min(name_width, room() - _LEAST_BAR), 3)
        bar_width = max(min(room() - name_width, _MOST_BAR), 3)
        bar_place = 1 + next(place for place, it in enumerate(columns) if it.heading == "±")
        table = Table(box=None, pad_edge=False, header_style="dim")
        table.add_column("#", justify="right", style="dim")
        table.add_column("bot", style="bold", no_wrap=True)
        for place, column in enumerate(columns):
            table.add_column(Text(column.heading), justify="right", no_wrap=True)
            if place + 1 == bar_place:
                table.add_column("95% interval"[: 3 if bar_width < 12 else None], no_wrap=True)
        bars = interval_bars(rows, bar_width) if self.result.games else [Text()] * len(rows)
        for place, bar in enumerate(bars):
            line = [texts[place] for texts in cells]
            name = Text(shortened(names[place], name_width))
            table.add_row(str(place + 1), name, *line[:bar_place], bar, *line[bar_place:])
        return table


def shortened(name: str, width: int) -> str:
    """Cut from the middle, since names that begin alike mostly differ at the end."""
    if len(name) <= width:
        return name
    return f"{name[: width // 2]}…{name[len(name) - (width - 1) // 2 :]}"


def _height(console: Console, options: ConsoleOptions, parts: list[RenderableType]) -> int:
    return len(console.render_lines(Group(*parts), options.reset_height(), pad=False))


def _from_board(result: Result, name: str, default: Any, *more: Any) -> Any:
    module = f"tournaments.views.boards.{result.format}"
    board = importlib.import_module(module) if importlib.util.find_spec(module) else None
    return getattr(board, name)(result, *more) if hasattr(board, name) else default


def _columns(result: Result) -> list[Column]:
    rows = result.standings
    heading = METRIC_NAMES[rows[0].metric]
    record = [Column("record", _record, True)] if rows[0].find(WinLoss) else []
    columns = [
        *_from_board(result, "columns", record),
        Column(heading, lambda row: Text(figure(row.value, row) if result.games else "", "bold")),
        Column("±", lambda row: half_width(row) if result.games else ""),
    ]
    if any(row.predicted is not None for row in rows):
        columns.append(Column("predicted", lambda row: figure(row.predicted, row, digits=3)))
        columns.append(Column("SE off", _errors_away))
    return [*columns, Column("faults", _faults)]


def _record(row: Standing) -> str:
    wins, losses, draws = row.part(WinLoss)
    counts = (wins, losses, draws) if draws else (wins, losses)
    return "-".join(f"{it:,}" if it < 10**6 else compact(it) for it in counts)


def _errors_away(row: Standing) -> Text:
    if row.errors_away is None:
        return Text()
    return Text(f"{row.errors_away:+.1f}", style="bold red" if row.disagrees else "green")


def _faults(row: Standing) -> Text:
    return Text("sat out" if row.sat_out else compact(row.faults), "red" if row.faults else "dim")


def _styles(result: Result) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("style")
    for heading in ("VPIP", "PFR", "aggression", "showdown"):
        table.add_column(heading, justify="right")
    for row in result.standings:
        table.add_row(Text(shortened(row.bot, _MOST_NAME)), *map(share, row.part(Style)))
    return table


def summary(result: Result) -> str:
    """How much was played, and how fast."""
    speed = (
        f", {compact(result.hands / result.play_seconds)} a second" if result.play_seconds else ""
    )
    games = f"{result.games:,}" + ("" if result.complete else f" of {result.planned_games:,}")
    games += " game" if games == "1" else " games"
    hands = f"{compact(result.hands)} hand{'s' * (result.hands != 1)}"
    return f"{games}, {hands} in {duration(result.play_seconds)}{speed}"
