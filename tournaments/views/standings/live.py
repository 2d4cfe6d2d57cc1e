"""A run as it goes: a board that redraws on a terminal, and plain lines in a pipe."""

import contextlib
import time

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from evaluator.jit import kernels as jit
from tournaments.contests.options.reading import MAX_GAMES
from tournaments.contests.results.parts import HandsSoFar
from tournaments.contests.results.standings import Result
from tournaments.views.drawing.figures import compact, duration, figure, half_width
from tournaments.views.standings.board import as_shown
from tournaments.views.standings.leaderboard import Leaderboard
from tournaments.views.terminal.progress import BY_HAND

_LINE_SECONDS = 2.0
_LINES_AROUND = 3
_EARLY_NOTES = "Games are shortened", "Warning:"  # which a log should have before a long wait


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
        done, planned = progress(result)
        bar = ProgressBar(planned, done, min(room, 30))
        line.add_row(Text(words, no_wrap=True), bar)
        board = Leaderboard(result, max(self._console.height - _LINES_AROUND, 1))
        self._live.update(Group(board, line), refresh=True)


def progress(result: Result) -> tuple[int, int]:
    """(done, planned), in hands where their number is known beforehand, and otherwise in games."""
    hands = result.find(HandsSoFar)
    return hands[:2] if hands and hands.planned else (result.games, result.planned_games)


def pace(result: Result) -> str:
    if result.complete:
        return "All games are played; waiting for the solver's prediction"
    hands = result.find(HandsSoFar) or HandsSoFar(result.hands, 0)
    done, planned = progress(result)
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
