"""The Python calls behind the commands that play.

Each takes the options of its format as keywords, as a spec file names them, and these:
`workers` (all cores), `out` (a new folder under runs/), and `watch`, which is called with the
`Result` so far a few times a second.
"""

import dataclasses
from pathlib import Path
from typing import Any

from tournaments.entrants.entrant import Given
from tournaments.results import Result
from tournaments.running.runs import Venue, go_on, start
from tournaments.spec import Spec


def _venue(options: dict[str, Any]) -> Venue:
    return Venue(**{it.name: options.pop(it.name, None) for it in dataclasses.fields(Venue)})


def play(format: str, *bots: Given, out: str | Path | None = None, **options: Any) -> Result:
    """Play any format, by its name."""
    venue = _venue(options)
    return start(Spec({"format": format, "bots": bots, **options}), venue, out)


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


def sweep(bot: str, **options: Any) -> Result:
    """Play each of a parameter's `values`, where the bot's name has a `?`, on the same cards."""
    return play("sweep", bot, **options)


def run(source: str | Path, *, out: str | Path | None = None, **options: Any) -> Result:
    """Play a preset or a spec file. Options given here replace its own."""
    venue = _venue(options)
    return start(Spec.read(source, **options), venue, out)


def resume(
    run: str | Path,
    *,
    games: int | str | None = None,
    hands: int | str | None = None,
    precision: float | str | None = None,
    **venue: Any,
) -> Result:
    """Finish a run, or extend it to a new total of games or hands, or to a precision."""
    return go_on(run, Venue(**venue), games=games, hands=hands, precision=precision)
