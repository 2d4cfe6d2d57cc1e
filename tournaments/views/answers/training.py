"""A training as it goes and when it is done, and a strategy as grids."""

import contextlib
import shlex
import time
from collections.abc import Callable, Iterator

from rich.console import Console, Group
from rich.text import Text

from tournaments.learning.api import NetTraining
from tournaments.learning.training import Training
from tournaments.study.strategies import StrategyGrids
from tournaments.views.drawing.figures import duration
from tournaments.views.drawing.grid import SHOWN, grid
from tournaments.views.terminal.progress import progress_bar

_LINE_SECONDS, _TRIAL_SECONDS, _LONG_SECONDS = 30.0, 2.0, 180.0
_GRID_KEY = "AKs37: 37% of the time, over its suits. Shares are of the hands that come here."


@contextlib.contextmanager
def training_progress(screen: Console, unit: str) -> Iterator[Callable[..., None]]:
    """A bar on a terminal, and elsewhere a line now and then. A long wait is announced."""
    first: tuple[float, int] | None = None
    due = time.monotonic() + _LINE_SECONDS
    announced = False

    def watch(done: int, total: int, rate: float | None = None) -> None:
        nonlocal first, due, announced
        now, remark = time.monotonic(), "" if rate is None else f", winning {rate:+z,.0f} bb/100"
        first = first or (now, done)
        left = (now - first[0]) * (total - done) / max(done - first[1], 1)
        if not announced and left > _LONG_SECONDS and now > first[0] + _TRIAL_SECONDS:
            announced = True
            screen.print(f"These {total:,} {unit} will take about {duration(left)} more.")
        if not screen.is_terminal and now >= due:
            due = now + _LINE_SECONDS
            screen.print(f"{done:,}/{total:,} {unit}{remark}, {duration(left)} left")
        bar(done, total, remark)
        if done >= total:
            shown.close()

    with contextlib.ExitStack() as shown:
        bar = shown.enter_context(progress_bar(screen, "Training"))
        yield watch


def training_summary(made: Training | NetTraining) -> Text:
    if isinstance(made, Training):
        return _blueprint_summary(made)
    done, name = made.practised, shlex.quote(f'regular("{made.file}")')
    resumed = f", from a checkpoint at {done.resumed_at:,}" if done.resumed_at else ""
    lines = [f"Practised {done.hands:,} hands{resumed}, in {duration(made.seconds)}."]
    if made.against:
        field = ", ".join(made.against)
        lines += [f"At the end it won {done.rates[-1]:+z,.0f} bb/100 from {field}."]
        lines += ["It was still improving: raise --hands."] * done.was_improving
    return Text("\n".join([*lines, f"Wrote {made.file}. Play it as {name}."]))


def _blueprint_summary(made: Training) -> Text:
    recipe, name = made.recipe, shlex.quote(f'blueprint("{made.file}")')
    resumed = f", from a checkpoint at {made.resumed_at:,}" if made.resumed_at else ""
    return Text(
        f"Trained {made.decisions:,} decisions for {recipe.stack:,} chips at {recipe.stakes}.\n"
        f"{recipe.deals:,} deals{resumed}, in {duration(made.seconds)} of processor time.\n"
        f"Wrote {made.file} ({made.file.stat().st_size / 1e6:.1f} MB). It plays as {name}."
    )


def strategy_view(grids: StrategyGrids) -> Group:
    parts, notes = [Text(grids.title, "bold")], grids.notes
    for action, chances in grids.actions.items():
        heading = Text.assemble((action.capitalize(), "bold"), f" {grids.shares[action]:.1%}")
        parts += [heading] if grids.hole else [Text(), heading]
        parts += [grid(chances, in_figures=True)] * (not grids.hole and max(chances) > SHOWN)
    if not grids.hole:
        notes = [_GRID_KEY, *notes]
    return Group(*parts, *[Text()] * bool(notes), *(Text(it, "dim") for it in notes))
