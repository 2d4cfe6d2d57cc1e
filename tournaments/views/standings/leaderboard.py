"""A result's board on a terminal, as wide as there is room for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from tournaments.contests.results.standings import Result, Standing
from tournaments.views.drawing import bars
from tournaments.views.drawing.figures import compact, duration
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings import board
from tournaments.views.standings.board import PLUS_MINUS
from tournaments.views.standings.pieces import Column, label

_LEAST_NAME = 14  # to keep this much of a name, even a format's own columns go
_LEAST_BAR, _MOST_BAR = 11, 41
_GAP = 2


@dataclass(frozen=True)
class Leaderboard:
    """The standings come last, so that they stay in sight. A live board keeps to `height` lines."""

    result: Result
    height: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        result, width = board.as_shown(self.result), options.max_width

        def lines(*parts: RenderableType) -> int:
            return len(console.render_lines(Group(*parts), options.reset_height(), pad=False))

        title, notes = Text(result.title, style="bold"), [*map(Text, result.notes)]
        table = [*_standings(result, result.standings[: self.height], width)]
        ending = board.conclusion(result, width)
        if self.height and (over := lines(title, *notes, *table, *ending) - self.height) > 0:
            count = min(len(result.standings), self.height)
            kept = max(count - over + lines(*notes, *ending) - 1, 2)
            yield from (title, *_standings(result, result.standings[:kept], width))
            return
        crowded = self.height and 2 * len(result.standings) > self.height
        panels = [] if crowded else board.panels(result, width)
        above = [*panels, *notes, *[Text()] * bool(panels)]
        if self.height and lines(title, *above, *table, *ending) > self.height:
            above = [*notes]
        yield from (title, *above, *table, *ending)


def _standings(result: Result, rows: Sequence[Standing], width: int) -> Iterator[Text]:
    cells = {it: [Text() + it.cell(row) for row in rows] for it in board.columns(result)}
    widths = {it: max(cell_len(it.heading), *map(len, texts)) for it, texts in cells.items()}
    names, digits = list(map(label, rows)), len(str(len(rows)))
    drawn = bool(result.games) and not all(row.too_little for row in rows)
    longest = max(3, *map(cell_len, names))
    columns, name_width, bar_width = _fitted(widths, longest, width - digits - _GAP, drawn)
    names = cut_names(names, name_width)
    name_width = max(3, *map(cell_len, names))
    scale = bars.Scale.of(rows, bar_width) if bar_width else None
    bar_after = 1 + [it.heading for it in columns].index(PLUS_MINUS)

    def line(place: str, name: Text, texts: list[Text], bar: Text) -> Text:
        for text, column in zip(texts, columns, strict=True):
            text.align("right", widths[column])
        name.align("left", name_width)
        bar.align("left", bar_width)
        middle = *texts[:bar_after], *[bar] * bool(scale), *texts[bar_after:]
        joined = Text(" " * _GAP).join([Text(place.rjust(digits), "dim"), name, *middle])
        joined.rstrip()
        return joined

    headings = [Text(it.heading, "dim") for it in columns]
    yield line("#", Text("bot", "dim"), headings, scale.axis() if scale else Text())
    drawings = [scale.bar(row) if scale else Text() for row in rows]
    for place, (name, bar) in enumerate(zip(names, drawings, strict=True)):
        yield line(str(place + 1), Text(name, "bold"), [cells[it][place] for it in columns], bar)
    if len(rows) < len(result.standings):
        yield Text(f"... and {len(result.standings) - len(rows):,} more", style="dim")
    marks = bars.key(drawings) if scale else ["±: half the 95% interval"] * drawn
    meanings = [f"{it.heading}: {it.meaning}" for it in columns if it.meaning and result.games]
    yield from _flowed([*marks, *meanings], width)


def _fitted(
    widths: dict[Column, int], longest: int, room: int, wants_bar: bool
) -> tuple[list[Column], int, int]:
    """(the columns, the names' width, the bar's). Whole names come first, and then the bar."""
    kept = [it for it in widths if not it.optional]

    def spare() -> int:
        return room - sum(widths[it] + _GAP for it in kept)

    own = kept[: [it.heading for it in kept].index(PLUS_MINUS) - 1]
    while own and spare() < min(longest, _LEAST_NAME):
        kept.remove(own.pop())
    name_width = max(min(longest, spare()), 3)
    has_bar = wants_bar and spare() >= name_width + _GAP + _LEAST_BAR
    for column in widths:
        needed = name_width + has_bar * (_GAP + _LEAST_BAR) + _GAP + widths[column]
        kept += [column] * (column.optional and spare() >= needed)
    bar_width = has_bar * min(spare() - name_width - _GAP, _MOST_BAR)
    return [it for it in widths if it in kept], name_width, bar_width


def _flowed(items: list[str], width: int) -> Iterator[Text]:
    """As many to a line as fit, and none split."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + 3 + len(item) <= width:
            lines[-1] += f"   {item}"
        else:
            lines.append(item)
    return (Text(line, "dim") for line in lines)


def summary(result: Result) -> str:
    """How much was played, and how fast."""
    rate = result.hands / result.play_seconds if result.play_seconds else 0
    speed = f", {compact(rate)} a second" * (rate >= 1)
    games = f"{result.games:,}" + ("" if result.complete else f" of {result.planned_games:,}")
    games += " game" if games == "1" else " games"
    hands = f"{compact(result.hands)} hand{'s' * (result.hands != 1)}"
    return f"{games}, {hands} in {duration(result.play_seconds)}{speed}"
