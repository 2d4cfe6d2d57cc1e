"""A tuning as it goes, and when it is done."""

import contextlib
import shlex
import time
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from tournaments.contests.results.standings import BB_PER_100
from tournaments.learning.tuning.api import Tuning, TuningWatch
from tournaments.learning.tuning.search import ParameterSearch
from tournaments.views.drawing.figures import compact, duration
from tournaments.views.terminal.progress import progress_bar

_LINE_SECONDS = 5.0


@contextlib.contextmanager
def tuning_progress(screen: Console) -> Iterator[TuningWatch]:
    """Where the search stands: under a bar on a terminal, and elsewhere as a line now and then."""
    due = time.monotonic() + _LINE_SECONDS

    def watch(done: int, total: int, search: ParameterSearch) -> None:
        nonlocal due
        said = f"generation {len(search.generations)}, of {search.generations[-1].games:,} games"
        values = [f"{name}={value!r}" for name, value in search.winner.items()]
        bar(done, total, "\n".join([f", {said}", *values]))
        if not screen.is_terminal and time.monotonic() > due:
            due = time.monotonic() + _LINE_SECONDS
            screen.print(f"{done / total:.0%}, {said}: {', '.join(values)}", soft_wrap=True)

    with progress_bar(screen, "Tuning") as bar:
        yield watch


def tuning_view(made: Tuning) -> Text:
    def estimate(figures: Sequence[float]) -> str:
        form, unit = ("+z,.2f", " bb/100") if made.metric == BB_PER_100 else ("+z.2%", "")
        return f"{figures[0]:{form}}{unit} ({figures[1]:{form}} to {figures[2]:{form}})"

    winner, claim = made.winner, ("Confirmed: it beats the defaults.", "bold green")
    if not winner.confirmed:
        why = f", since {winner.withheld}" if winner.withheld else " as better than the defaults"
        claim = f"Not confirmed{why}.", "bold yellow"
    lines = [
        Text(f"◆ Winner: {shlex.quote(winner.bot)}", "bold"),
        Text(f"On fresh deals: {estimate((winner.value, winner.low, winner.high))}"),
        Text(f"Its gain there over the defaults: {estimate(made.gain[1:])}"),
        Text(*claim),
        Text("\nWhat it loses when one parameter goes back to its default. A * mattered.", "dim"),
    ]
    for it in made.effects:
        change = f"{it.parameter}={winner.parameters[it.parameter]!r}, from {it.default!r}"
        lines += [Text(f"{' *'[it.mattered]} {change}: {estimate(it[2:5])}")]
    took = f"{compact(made.hands)} hands in {duration(made.seconds)}"
    took = f"{made.generations} generations, {took}. Seed {made.seed}, stored in {made.run}"
    return Text("\n").join([*lines, Text(f"\n{took}", "dim")])
