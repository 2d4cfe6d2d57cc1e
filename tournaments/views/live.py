"""A run as it goes: a board that redraws on a terminal, and plain lines in a pipe."""

import time
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from tournaments.results.standings import Result
from tournaments.views.figures import compact, duration, figure, half_width
from tournaments.views.leaderboard import Leaderboard, shortened

_LINE_SECONDS = 2.0
_LINES_AROUND_ROWS = 8


class LiveBoard:
    """Call it with each result so far. It has no thread, and leaves nothing on a terminal."""

    def __init__(self, console: Console, *, names_seed: bool = True) -> None:
        self._console, self._names_seed = console, names_seed
        self._live: Live | None = None
        self._next_line: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def __call__(self, result: Result) -> None:
        if self._next_line is None:
            if self._names_seed:
                said = f"Seed {result.seed}, stored in {result.run}"
                self._console.print(said, style="dim", soft_wrap=True)
            self._next_line = time.monotonic() + _LINE_SECONDS
        if self._console.is_terminal and not self._console.is_dumb_terminal:
            self._redraw(result)
        elif time.monotonic() >= self._next_line:
            # Lines thin out as the run goes on, so that a night's log stays short.
            self._next_line = time.monotonic() + max(_LINE_SECONDS, result.play_seconds / 10)
            self._console.print(f"{_pace(result)}{_leader(result)}", soft_wrap=True)

    def _redraw(self, result: Result) -> None:
        if self._live is None:
            self._live = Live(
                console=self._console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        progress = Table.grid(padding=(0, 1))
        pace = _pace(result)
        room = max(self._console.width - len(pace) - 1, 1)
        bar = ProgressBar(result.planned_games, result.games, min(room, 30))
        progress.add_row(Text(pace, no_wrap=True), bar)
        rows = max(self._console.height - _LINES_AROUND_ROWS - len(result.notes), 2)
        self._live.update(Group(Leaderboard(result, rows), progress), refresh=True)


def _pace(result: Result) -> str:
    if result.complete:
        return "All games are played; waiting for the solver's prediction"
    done = f"{compact(result.games)}/{compact(result.planned_games)} games"
    if not (result.games and result.play_seconds):
        return done
    left = (result.planned_games - result.games) * result.play_seconds / result.games
    return f"{done}, {compact(result.hands / result.play_seconds)} hands/s, {duration(left)} left"


def _leader(result: Result) -> str:
    row = result.standings[0]
    leader = f": {shortened(row.bot, 20)} {figure(row.value, row)} +/- {half_width(row)}"
    return leader if result.games else ""
