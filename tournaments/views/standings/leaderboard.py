"""A result's board on a terminal, as wide as there is room for.

As a run goes it is redrawn, and a pipe gets plain lines.
"""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from evaluator.jit import kernels as jit
from tournaments.contests.options.reading import MAX_GAMES
from tournaments.contests.results.parts import HandsSoFar
from tournaments.contests.results.standings import Result, Standing
from tournaments.views.drawing.figures import Scale, compact, duration, figure, half_width, key_to
from tournaments.views.drawing.names import cut_names
from tournaments.views.standings import board
from tournaments.views.standings.board import PLUS_MINUS, as_shown
from tournaments.views.standings.pieces import Column, label
from tournaments.views.terminal.progress import BY_HAND

_LEAST_NAME = 14  # to keep this much of a name, even a format's own columns go
_LEAST_BAR, _MOST_BAR = 11, 41
_GAP = 2
_LINE_SECONDS = 2.0
_LINES_AROUND = 3
_EARLY_NOTES = "Games are shortened", "Warning:"  # which a log should have before a long wait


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
    scale = Scale.of(rows, bar_width) if bar_width else None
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
    marks = key_to(drawings) if scale else ["±: half the 95% interval"] * drawn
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


class LiveBoard(contextlib.AbstractContextManager["LiveBoard"]):
    """Call it with each result so far. It has no thread, and leaves nothing on a terminal."""

    def __init__(self, console: Console, *, names_seed: bool = True) -> None:
        self._console, self._names_seed = console, names_seed
        self._live = Live(console=console, transient=True, **BY_HAND)
        self._next_line: float | None = None
        self._hands, self._compiling_at = 0, -1

    def __exit__(self, *_: object) -> None:
        if self._live.is_started:
            jit.on_compile.clear()
            self._live.stop()

    def __call__(self, result: Result) -> None:
        redraws = self._console.is_terminal and not self._console.is_dumb_terminal
        if self._next_line is None:
            if self._names_seed:
                said = f"Seed {result.seed}, stored in {result.run}"
                self._console.print(said, style="dim", soft_wrap=True)
            for note in () if redraws else result.notes:
                if note.startswith(_EARLY_NOTES):
                    self._console.print(note, soft_wrap=True)
            self._next_line = time.monotonic() + _LINE_SECONDS
        if redraws:
            self._redraw(result)
        elif time.monotonic() >= self._next_line:
            # Lines thin out as the run goes on, so that a night's log stays short.
            self._next_line = time.monotonic() + max(_LINE_SECONDS, result.play_seconds / 10)
            self._console.print(f"{pace(result)}{_leader(result)}", soft_wrap=True)

    def _hear_of_compiling(self) -> None:
        self._compiling_at = self._hands

    def _redraw(self, result: Result) -> None:
        if not self._live.is_started:
            self._live.start()
            jit.on_compile[:] = [self._hear_of_compiling]  # a line of its own would tear the board
        line = Table.grid(padding=(0, 1))
        words = pace(result) + ", compiling" * (self._compiling_at == result.hands)
        self._hands = result.hands
        room = max(self._console.width - len(words) - 1, 1)
        done, planned = how_far(result)
        bar = ProgressBar(planned, done, min(room, 30))
        line.add_row(Text(words, no_wrap=True), bar)
        board = Leaderboard(result, max(self._console.height - _LINES_AROUND, 1))
        self._live.update(Group(board, line), refresh=True)


def how_far(result: Result) -> tuple[int, int]:
    """(done, planned), in hands where their number is known beforehand, and otherwise in games."""
    hands = result.find(HandsSoFar)
    return hands[:2] if hands and hands.planned else (result.games, result.planned_games)


def pace(result: Result) -> str:
    if result.complete:
        return "All games are played; waiting for the solver's prediction"
    hands = result.find(HandsSoFar) or HandsSoFar(result.hands, 0)
    done, planned = how_far(result)
    of = f"/{compact(planned)}" * (planned < MAX_GAMES)
    parts = [f"{compact(done)}{of} {'hands' if hands.planned else 'games'}"]
    parts += [f"{compact(hands.played)} hands"] * bool(hands.played and not (done or hands.planned))
    if hands.played and result.play_seconds:
        rate = hands.played / result.play_seconds
        parts.append(f"{compact(rate) if rate >= 10 else f'{rate:.2g}'} hands/s")
        if done and of:
            parts.append(f"{duration(max(planned - done, 0) * result.play_seconds / done)} left")
    return ", ".join(parts)


def _leader(result: Result) -> str:
    row = as_shown(result).standings[0]
    leader = f": {row.bot} {figure(row.value, row)} +/- {half_width(row)}"
    return leader if result.games else ""
