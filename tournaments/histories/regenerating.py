"""Playing stored games again from the seed, to see their hands."""

import contextlib
import itertools
import pickle
import random
import tempfile
from collections.abc import Iterator

import numpy as np

from evaluator.errors import InputError
from harness.histories.recorder import Recorder
from tournaments.formats import Outcomes
from tournaments.running.batches import Batch, play_games
from tournaments.running.loading import captured_output
from tournaments.running.store import Store
from tournaments.spec import Spec

_HELD_HANDS = 20_000  # the most that are in memory at once
_STRETCH_HANDS = 4_000  # short games are played this many hands at a time


class NotRepeatable(InputError):
    """A game that was played again did not end as it is stored."""


class Regenerator:
    """No record is given out before its game has been checked against the stored outcome."""

    def __init__(self, store: Store, spec: Spec, notes: bool) -> None:
        self._spec, self._folder = spec, store.folder
        with _undisturbed():
            store.check_sources(spec)
            self._lineup = spec.lineup(plain=notes)
        self._stretch = 1

    def close(self) -> None:
        self._lineup.close()

    def records(self, batch: Batch, stored: Outcomes) -> Iterator[bytes]:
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

        recorder = Recorder(self._lineup, hold)
        self._play(part, stored, recorder)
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

            self._play(part, stored, Recorder(self._lineup, spool))
            file.seek(0)
            for _ in range(_HELD_HANDS, next(seen)):
                yield pickle.load(file)

    def _play(self, part: Batch, stored: Outcomes, recorder: Recorder) -> None:
        with _undisturbed(), recorder:
            outcomes = play_games(self._spec, self._lineup, part)
        self._lineup.take_faults()
        for place in range(part.count) if outcomes.tobytes() != stored.tobytes() else ():
            if outcomes[place].tobytes() != stored[place].tobytes():
                raise NotRepeatable(
                    f"Game {part.first + place:,} of {self._folder} was played again from its "
                    "seed and did not end as it is stored, so a bot does not repeat itself. Have "
                    "it draw its luck from spot.random() and keep nothing between games, or play "
                    "the run with --record, which keeps the hands."
                )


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
