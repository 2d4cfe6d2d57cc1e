"""The Python calls behind the commands that play.

Each takes the options of its format as keywords, as a spec file names them, and these:
`workers` (all cores), `out` (a new folder under runs/), and `watch`, which is called with the
`Result` so far a few times a second. In a notebook, it shows the run's progress by default.
"""

import contextlib
import dataclasses
import itertools
import sys
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from tournaments.contests.entrants.entrant import Entrant, Given
from tournaments.contests.results import notebook
from tournaments.contests.results.standings import Result
from tournaments.running.errors import FaultWarning
from tournaments.running.runs import Execution, go_on, start
from tournaments.running.spec import Spec


@contextlib.contextmanager
def _execution(options: dict[str, Any]) -> Iterator[Execution]:
    given = {it.name: options.pop(it.name, None) for it in dataclasses.fields(Execution)}
    with notebook.watching(given["watch"]) as given["watch"]:
        yield Execution(**given)


def _warned_of(result: Result) -> Result:
    """A caller that reads only the number must still hear of what spoils it."""
    words = [note for note in result.notes if note.startswith("Warning:")]
    if result.faults:
        first = result.faults[0]
        counts = ", ".join(f"{row.bot} had {row.faults:,}" for row in result if row.faults)
        words += [
            f"There were faults: {counts}. The first was {result.bots[first.bot]}'s {first.kind}: "
            f"{first.message}\n{first.traceback}".rstrip()
        ]
    if words:
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        ours = list(itertools.takewhile(lambda frame: frame.f_globals is globals(), frames))
        warnings.warn("\n".join(words), FaultWarning, stacklevel=len(ours) + 1)
    return result


def play(format: str, *bots: Given, out: str | Path | None = None, **options: Any) -> Result:
    """Play any format, by its name."""
    with _execution(options) as execution:
        return _warned_of(start(Spec({"format": format, "bots": bots, **options}), execution, out))


def match(*bots: Given, **options: Any) -> Result:
    """Heads-up freezeouts between two bots."""
    return play("match", *bots, **options)


def cash(*bots: Given, **options: Any) -> Result:
    """Hands at one table, with the stacks reset for each."""
    return play("cash", *bots, **options)


def league(*bots: Given, **options: Any) -> Result:
    """A round robin or a gauntlet, of freezeouts or cash."""
    return play("league", *bots, **options)


def bracket(*bots: Given, **options: Any) -> Result:
    """Heads-up knockouts."""
    return play("bracket", *bots, **options)


def mtt(*bots: Given, **options: Any) -> Result:
    """Multi-table tournaments; one table is a sit-and-go."""
    return play("mtt", *bots, **options)


def compare(new: Given, old: Given, **options: Any) -> Result:
    """Play two versions on the same cards until it is known which is better."""
    return play("compare", new, old, **options)


def sweep(bot: Given, **options: Any) -> Result:
    """Play each of a parameter's `values` on the same cards.

    Either the bot's name has `name=?` for each parameter, or `values` is a dict by name.
    """
    values = options.get("values")
    if isinstance(values, dict) and values and not (isinstance(bot, str) and "?" in bot):
        entrant = Entrant.of(bot)
        kept = {key: it for key, it in entrant.bot_name.keywords.items() if key not in values}
        name = str(dataclasses.replace(entrant.bot_name, keywords=kept))
        opening = f"{name[:-1]}, " if kept or entrant.bot_name.positional else f"{name}("
        bot = f"{opening}{', '.join(f'{key}=?' for key in values)})"
    return play("sweep", bot, **options)


def run(source: str | Path, *, out: str | Path | None = None, **options: Any) -> Result:
    """Play a preset or a spec file. Options given here replace its own."""
    with _execution(options) as execution:
        return _warned_of(start(Spec.read(source, **options), execution, out))


def resume(
    run: str | Path | Result,
    *,
    games: int | str | None = None,
    hands: int | str | None = None,
    precision: float | str | None = None,
    **options: Any,
) -> Result:
    """Finish a run, or extend it to a new total of games or hands, or to a precision."""
    with _execution(options) as execution:
        for name, given in options.items():
            if given is not None:
                raise InputError(
                    f"resume has no option '{name}'. "
                    "It has: cluster, games, hands, precision, watch, workers."
                )
        return _warned_of(
            go_on(Path(run), execution, games=games, hands=hands, precision=precision)
        )
