"""A run's outcomes as flat columns, named after the bots."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tournaments.contests.formats import Outcomes, from_columns
from tournaments.running.spec import Spec
from tournaments.running.store import Store
from tournaments.study.analysis.selection import Games, game_ranges


def outcomes(run: str | Path, game: Games = None) -> Outcomes:
    """One row for each game, as a structured array that `pandas.DataFrame` takes as it is.

    `game` comes first. A figure that each entry has is a column for each, such as `won_alice`, or
    `won_bob#2` for a bot's second entry. `winner` and its like hold names, and none for a draw.
    """
    parts = list(outcome_batches(run, game))
    return np.concatenate(parts) if parts else np.zeros(0, [("game", np.int64)])


def outcome_batches(run: str | Path, game: Games = None) -> Iterator[Outcomes]:
    """The same rows, a stored batch at a time."""
    with Store.open(run) as store:
        spec = store.spec()
        for stretch in game_ranges(game, store.progress().games):
            for batch, stored in store.parts_of(stretch):
                games = np.arange(batch.first, batch.first + batch.count)
                yield from_columns({"game": games} | dict(_columns(spec, stored)))


def _entry_names(spec: Spec) -> list[str]:
    """`bob@2 bob` has a bot called bob#2, so the first one's entries are then bob[1] and bob[2]."""
    taken, names = {entrant.name for entrant in spec.entrants}, list[str]()
    for entrant in spec.entrants:
        own, stem = [entrant.name], entrant.name
        numbers = range(1, entrant.entries + 1)
        if entrant.entries > 1:
            own = [f"{stem}#{number}" for number in numbers]
            while not taken.isdisjoint(own):
                own, stem = [f"{stem}[{number}]" for number in numbers], f"{stem}_"
        taken.update(own)
        names += own
    return names


def _columns(spec: Spec, stored: Outcomes) -> Iterator[tuple[str, NDArray[Any]]]:
    bots, entries = [entrant.name for entrant in spec.entrants], _entry_names(spec)
    by_place = "entries" in spec.format.entry_fields  # a league's figures go with those
    labels = {2: ["first", "second"]} if by_place else {len(bots): bots, len(entries): entries}
    for field in stored.dtype.names or ():
        values = stored[field]
        if field in spec.format.entry_fields:  # a draw is -1
            values = np.array([*(bots[bot] for bot in spec.format.bot_of), ""])[values]
            field = "bot" if values.ndim > 1 else field
        elif field in spec.format.bot_fields:
            values = np.array(bots)[values]
        elif values.dtype.kind in "iu":
            values = values.astype(np.int64)  # so that differences and sums do not wrap
        shape = values.shape[1:]
        for place in np.ndindex(shape):
            parts = [str(index) for index in place]
            if shape and shape[-1] in labels:
                parts[-1] = labels[shape[-1]][place[-1]]
            yield "_".join([field, *parts]), values[:, *place]
