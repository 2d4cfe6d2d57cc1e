"""A training as it goes and when it is done, and a strategy as grids."""

import contextlib
import shlex
import time
from collections.abc import Callable, Iterator

from rich.console import Console, Group
from rich.text import Text

from tournaments.learning.training.api import Training
from tournaments.study.strategies import StrategyGrids
from tournaments.views.drawing.figures import duration
from tournaments.views.drawing.grid import grid
from tournaments.views.terminal.progress import progress_bar

_LINE_SECONDS = 30.0


@contextlib.contextmanager
def training_progress(screen: Console) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal. Elsewhere a line now and then, for a log."""
    due = time.monotonic() + _LINE_SECONDS

    def in_lines(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LINE_SECONDS
            screen.print(f"{done:,}/{total:,} deals")

    with progress_bar(screen, "Training") as watch:
        yield watch if screen.is_terminal else in_lines


def training_summary(made: Training) -> Text:
    recipe, name = made.recipe, shlex.quote(f'blueprint("{made.file}")')
    resumed = f", from a checkpoint at {made.resumed_at:,}" if made.resumed_at else ""
    return Text(
        f"Trained {made.decisions:,} decisions for {recipe.stack:,} chips at {recipe.stakes}.\n"
        f"{recipe.deals:,} deals{resumed}, in {duration(made.seconds)} of processor time.\n"
        f"Wrote {made.file} ({made.file.stat().st_size / 1e6:.1f} MB). It plays as {name}."
    )


def strategy_view(grids: StrategyGrids) -> Group:
    parts = [Text(grids.title, "bold")]
    for action, chances in grids.actions.items():
        heading = Text.assemble((action.capitalize(), "bold"), f" {grids.shares[action]:.1%}")
        parts += [Text(), heading, grid(chances)]
    key = "* only some of the time, or with some suits. Shares are of the hands that come here."
    return Group(*parts, Text(), Text(key, "dim"))
