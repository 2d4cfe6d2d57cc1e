"""Playing stored games again from the seed. Everything that does so goes through `Replayer`."""

import contextlib
import itertools
import pickle
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from evaluator.support.errors import InputError
from harness.engine.faults import Fault
from harness.histories.recorder import Recorder
from harness.processes.output import captured_output
from harness.seats.lineup import Lineup
from tournaments.formats import Outcomes
from tournaments.running.batches import Batch, play_games
from tournaments.running.store import Store

Stage = TypeVar("Stage")

_HELD_HANDS = 20_000  # the most that are in memory at once
_STRETCH_HANDS = 4_000  # short games are played this many hands at a time


class NotRepeatable(InputError):
    """A game that was played again did not end as it is stored."""


class Replayer:
    """Nothing of a game is given out before it has been checked against its stored outcome.

    `plain` runs compiled bots as Python, which keeps their notes. `debugging` lets the bots print,
    and lets them have been edited since the run.
    """

    def __init__(self, store: Store, *, plain: bool = False, debugging: bool = False) -> None:
        self._store, self.spec = store, store.spec()
        self._quietly = contextlib.nullcontext if debugging else _undisturbed
        with self._quietly():
            if not debugging:
                store.check_sources(self.spec)
            self.lineup = self.spec.lineup(plain=plain)
        self._stretch = 1

    def close(self) -> None:
        self.lineup.close()

    def check(self, batch: Batch, stored: Outcomes | None) -> None:
        """Play these games, and raise NotRepeatable unless they end as `stored`, if they are."""
        with self._quietly():
            outcomes = play_games(self.spec, self.lineup, batch)
        self.lineup.take_faults()
        if stored is not None:
            self._compare(batch, outcomes, stored)

    def stages(
        self, batch: Batch, stored: Outcomes, play: Callable[[Lineup], Iterator[Stage]]
    ) -> Iterator[Stage]:
        """One game, a stage at a time. `play` yields the stages, and returns the outcome."""
        self.check(batch, stored)
        self.lineup.force(batch.forced, batch.strikes)
        stages = play(self.lineup)
        while True:
            try:
                with self._quietly():
                    stage = next(stages)
            except StopIteration as end:
                return self._compare(batch, end.value, stored)
            yield stage

    def records(self, games: range) -> Iterator[bytes]:
        """The `Recorder`'s record of each hand of these games."""
        for batch, stored in self._store.stretch(games):
            done = 0
            while done < batch.count:
                part = batch.part(batch.first + done, min(self._stretch, batch.count - done))
                yield from self._records(part, stored[done : done + part.count])
                done += part.count

    def _records(self, part: Batch, stored: Outcomes) -> Iterator[bytes]:
        """A kernel cannot yield. So a long game runs on unrecorded once memory is full, and is
        played a second time, to a temporary file, only if its later hands are asked for."""
        held: list[bytes] = []

        def hold(_: int, record: bytes) -> None:
            held.append(record)
            if len(held) == _HELD_HANDS:
                recorder.stop()

        with Recorder(self.lineup, hold) as recorder:
            self.check(part, stored)
        fitting = _STRETCH_HANDS * part.count // max(len(held), 1)
        self._stretch = max(1, min(2 * self._stretch, fitting))
        yield from held
        if len(held) == _HELD_HANDS:
            yield from self._later_records(part, stored)

    def _later_records(self, part: Batch, stored: Outcomes) -> Iterator[bytes]:
        with tempfile.TemporaryFile() as file:
            seen = itertools.count()

            def spool(_: int, record: bytes) -> None:
                if next(seen) >= _HELD_HANDS:
                    pickle.dump(record, file)

            with Recorder(self.lineup, spool):
                self.check(part, stored)
            file.seek(0)
            for _ in range(_HELD_HANDS, next(seen)):
                yield pickle.load(file)

    def _compare(self, batch: Batch, outcomes: Outcomes, stored: Outcomes) -> None:
        if outcomes.tobytes() == stored.tobytes():
            return
        alike = [a.tobytes() == b.tobytes() for a, b in zip(outcomes, stored, strict=True)]
        why = (
            "Its bots are all built in, so this Railbird plays differently from the one that "
            "stored it. That is a fault in Railbird: use the one that began the run."
            if all(entrant.is_built_in for entrant in self.spec.entrants)
            else "So a bot does not repeat itself. Have it draw its luck from spot.random() and "
            "keep nothing between games, or play the run with --record, which keeps the hands."
        )
        raise NotRepeatable(
            f"Game {batch.first + alike.index(False):,} of {self._store.folder} was played again "
            f"from its seed and did not end as it is stored. {why}"
        )


def check_last_game(store: Store) -> None:
    """Before a run of built-in bots is resumed, see that this Railbird plays as that one did."""
    last = store.game(store.progress().games - 1)
    if last and all(entrant.is_built_in for entrant in store.spec().entrants):
        with contextlib.closing(Replayer(store)) as replayer:
            replayer.check(*last)


def debug(
    run: str | Path,
    game: int,
    *,
    on_fault: Callable[[Fault, BaseException], None] | None = None,
    unforced: bool = False,
) -> bool:
    """Play one game again, in this process and as plain Python, and say if it ended as stored.

    The bots may have been edited since. `on_fault` gets the first fault of each kind. A call that
    hung or crashed in the run counts as a fault again without being made, unless `unforced`.
    """
    with Store.open(run) as store:
        games, strikes = store.spec().format.games, store.progress().strikes
        if not 0 <= game < games:
            raise InputError(f"game: the run's games are 0 to {games - 1:,}.")
        batch, stored = store.game(game) or (Batch(0, game, 1, strikes), None)
        if unforced:
            batch = Batch(0, game, 1, (0,) * len(strikes))
        with contextlib.closing(Replayer(store, plain=True, debugging=True)) as replayer:
            if on_fault:
                replayer.lineup.on_fault = on_fault
            try:
                replayer.check(batch, stored)
            except NotRepeatable:
                return False
    return True


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    """Bots print, and each game seeds the global generators; the caller sees neither."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with captured_output():
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
