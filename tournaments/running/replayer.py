"""Playing stored games again. A `Replayer` gives out nothing of a game before it is checked."""

import contextlib
import functools
import itertools
import pickle
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from evaluator.errors import InputError
from evaluator.machine import all_cores
from evaluator.versions import under_version
from harness.engine.faults import Fault
from harness.histories.recorder import Recorder
from harness.processes.limits import Limits
from harness.processes.process import on_failure
from harness.processes.supervisor import Lost
from harness.seats.generators import seeded
from tournaments.contests.entrants.building import refuse_while_importing
from tournaments.contests.entrants.files import unnoticed
from tournaments.contests.entrants.scopes import active
from tournaments.contests.formats import Outcomes
from tournaments.running.batches import Batch, play_part
from tournaments.running.errors import unless_broken
from tournaments.running.pool import LocalPool, ready_worker
from tournaments.running.store import Store
from tournaments.running.worker import Seated, Task, WorkerSetup, finish

Stage = TypeVar("Stage")
Answer = TypeVar("Answer")

_HELD_HANDS = 20_000  # the most that are in memory at once
_RECORDED_HANDS = 4_000  # short games are played this many hands at a time
_PART_HANDS = 200_000  # of one task, when all hands are summed up
_LONG_SECONDS = 2.0  # of the run's own play, past which more workers are worth starting
_TIME_FACTOR = 10  # times the run's time limit: this machine may be slower, and notes slow a bot
_EARLIER_GAMES = 8  # played before a game, to see if a bot carries something over into it


class NotRepeatable(InputError):
    """A game that was played again did not end as it is stored."""


class _End(NamedTuple):
    outcomes: Outcomes


class Replayer:
    """Users' bots play in a worker. `plain` runs compiled bots as Python, to keep their notes."""

    def __init__(self, store: Store, *, plain: bool = False) -> None:
        self._store, self.spec = store, store.spec()
        limits = Limits(_TIME_FACTOR * self.spec.limits.seconds, 0, self.spec.limits.bank)
        self._setup, self._part_games = WorkerSetup(self.spec, limits=limits, plain=plain), 1
        if self.spec.all_built_in:
            with under_version(self.spec.play_version):
                self._seated = Seated(self.spec, self.spec.lineup(plain=plain))
            return
        refuse_while_importing("a replay")
        self._worker = ready_worker(self._setup, "replayer")
        with on_failure(self.close):
            self._setup.sources.match(store.fact("sources"), self.spec.entrants, store.folder)

    def close(self) -> None:
        if not self.spec.all_built_in:
            finish([self._worker])

    def check(self, batch: Batch, stored: Outcomes) -> None:
        """Play these games, and raise NotRepeatable unless they end as `stored`."""
        self._compare(batch, self.outcomes(batch), stored)

    def outcomes(self, batch: Batch) -> Outcomes:
        """How these games end now, which may not be how they are stored."""
        outcomes: Outcomes = self._ask(functools.partial(play_again, batch))
        return outcomes

    def stages(
        self, batch: Batch, stored: Outcomes, play: Callable[[Seated], Iterator[Stage]]
    ) -> Iterator[Stage]:
        """One game, a stage at a time. `play` yields the stages, and returns the outcome."""
        if self._store.has_slow_games and self._store.is_recorded(batch.first):
            raise NotRepeatable(
                f"That would ask the slow bot of {self._store.folder} all over again. Its hands "
                "are recorded: see `railbird replay`."
            )
        self.check(batch, stored)
        self._ask(functools.partial(_begin_stages, batch, play))
        while not isinstance(stage := self._ask(_next_stage), _End):
            yield stage
        self._compare(batch, stage.outcomes, stored)

    def records(self, games: range) -> Iterator[bytes]:
        """The `Recorder`'s record of each hand of these games."""
        for batch, stored in self._store.parts_of(games):
            done = 0
            while done < batch.count:
                most = batch.count if self.spec.traits.flight.in_step else self._part_games
                part = batch.part(batch.first + done, min(most, batch.count - done))
                yield from self._records(part, stored[done : done + part.count])
                done += part.count

    def answers(
        self,
        task: Callable[[Batch, Seated], tuple[Outcomes | None, Answer]],
        games: range,
        effort: int = 1,
    ) -> Iterator[tuple[Batch, Answer]]:
        """What `task` makes of each part of these games, in order. A long job takes every core.

        It takes `effort` times as long as their play. It gives no outcomes if it read records.
        """
        progress = self._store.progress()
        step = max(_PART_HANDS * progress.games // max(progress.hands * effort, 1), 1)
        step = progress.games if self.spec.traits.flight.in_step else step
        parts: Iterator[tuple[Batch, Outcomes]] = (
            (batch.part(batch.first + done, min(step, batch.count - done)), stored[done:][:step])
            for batch, stored in self._store.parts_of(games)
            for done in range(0, batch.count, step)
        )
        seconds = effort * self._store.fact("play_seconds") * len(games) / progress.games
        workers = all_cores() if len(games) > 2 * step or seconds > _LONG_SECONDS else 1
        parts, asked = itertools.tee(parts)
        replies = self._ask_all((functools.partial(task, part) for part, _ in asked), workers)
        for (outcomes, found), (part, stored) in zip(replies, parts, strict=True):
            self._compare(part, stored if outcomes is None else outcomes, stored)
            yield part, found

    def _ask_all(self, tasks: Iterator[Task], workers: int) -> Iterator[Any]:
        if workers == 1:
            yield from map(self._ask, tasks)
            return
        pool = LocalPool(self._setup, workers, None if self.spec.all_built_in else self._worker)
        try:
            yield from pool.answers(tasks, lambda _, lost: self._checked(lost))
        finally:
            pool.close()
            self._check_sources()

    def _records(self, part: Batch, stored: Outcomes) -> Iterator[bytes]:
        """A kernel cannot yield. So a long game runs on unrecorded once memory is full, and is
        played a second time, to a temporary file, only if its later hands are asked for."""
        outcomes, held = self._ask(functools.partial(_first_records, part, _HELD_HANDS))
        self._compare(part, outcomes, stored)
        fitting = _RECORDED_HANDS * part.count // max(len(held), 1)
        self._part_games = max(1, min(2 * self._part_games, fitting))
        yield from held
        if len(held) == _HELD_HANDS:
            with tempfile.NamedTemporaryFile() as file:
                outcomes, later = self._ask(functools.partial(_spool, part, len(held), file.name))
                self._compare(part, outcomes, stored)
                for _ in range(later):
                    yield pickle.load(file)

    def _ask(self, task: Task) -> Any:
        if self.spec.all_built_in:
            # A game may seed the global generators, which are the caller's.
            with seeded(0), under_version(self.spec.play_version):
                return task(self._seated)
        reply = self._worker.ask(task)
        self._check_sources()
        return self._checked(reply)

    def _check_sources(self) -> None:
        if change := self._setup.sources.change:
            raise InputError(f"{change} since {self._store.folder} began. Put it back.")

    def _checked(self, reply: Any) -> Any:
        if isinstance(reply, Lost):
            who = self.spec.entrants[reply.fault.bot].name if reply.fault else "a worker"
            raise NotRepeatable(
                f"When {self._store.folder} was played again, {who} failed where it had not in the "
                f"run: {reply.cause}. A run with --record keeps its hands."
            )
        return unless_broken(reply)

    def _compare(self, batch: Batch, outcomes: Outcomes, stored: Outcomes) -> None:
        if outcomes.tobytes() == stored.tobytes():
            return
        alike = [a.tobytes() == b.tobytes() for a, b in zip(outcomes, stored, strict=True)]
        why = (
            "Its bots are all built in, so this Railbird plays differently from the one that "
            "stored it. That is a fault in Railbird: use the one that began the run."
            if self.spec.all_built_in
            else "So a bot does not repeat itself. Have it draw its luck from spot.random() and "
            "keep nothing between games, or play the run with --record, which keeps the hands."
        )
        raise NotRepeatable(
            f"Game {batch.first + alike.index(False):,} of {self._store.folder} was played again "
            f"from its seed and did not end as it is stored. {why}"
        )


@contextlib.contextmanager
def replayer_if_needed(store: Store, *, plain: bool = False) -> Iterator[Callable[[], Replayer]]:
    """Gives a function that makes one when first called. Recorded games need no bots."""
    with contextlib.ExitStack() as made:
        yield functools.cache(
            lambda: made.enter_context(contextlib.closing(Replayer(store, plain=plain)))
        )


def play_again(batch: Batch, seated: Seated) -> Outcomes:
    """As they were first played. With a BatchBot that takes the whole of their batch."""
    return play_part(seated.spec, seated.lineup, batch, False).outcomes


def _begin_stages(batch: Batch, play: Callable[[Seated], Iterator[Any]], seated: Seated) -> None:
    seated.lineup.force(batch.forced, batch.strikes)
    seated.stages = play(seated)


def _next_stage(seated: Seated) -> Any:
    try:
        return next(seated.stages)
    except StopIteration as end:
        return _End(end.value)


def _first_records(batch: Batch, most: int, seated: Seated) -> tuple[Outcomes, list[bytes]]:
    held: list[bytes] = []

    def hold(_: int, record: bytes) -> None:
        held.append(record)
        if len(held) == most:
            recorder.stop()

    with Recorder(seated.lineup, hold) as recorder:
        return play_again(batch, seated), held


def _spool(batch: Batch, skipped: int, path: str, seated: Seated) -> tuple[Outcomes, int]:
    """Write the records after the first `skipped` to a file, and say how many they are."""
    seen = itertools.count()

    def write(_: int, record: bytes) -> None:
        if next(seen) >= skipped:
            pickle.dump(record, file)

    with unnoticed():
        file = Path(path).open("wb")  # noqa: SIM115
    with file, Recorder(seated.lineup, write):
        outcomes = play_again(batch, seated)
    return outcomes, next(seen) - skipped


def check_last_game(store: Store) -> str:
    """Before a run is resumed, see that its last game is still played as it was.

    It must be, unless a bot never did repeat itself. The answer is then a warning.
    """
    built_in, game = store.spec().all_built_in, store.progress().games - 1
    if not (last := store.game(game)) or (not built_in and store.is_recorded(game)):
        return ""
    if built_in:
        with contextlib.closing(Replayer(store)) as replayer:
            replayer.check(*last)
        return ""
    if (alone := _last_ending(store, range(game, game + 1))) == last[1].tobytes():
        return ""
    what = f"game {game:,} did not end as stored when it was played again to resume the run."
    if alone == _last_ending(store, range(max(game - _EARLIER_GAMES, 0), game + 1)):
        raise NotRepeatable(
            f"In {store.folder}, {what} It ends alike each time now, so something that a bot "
            "depends on has changed, such as a library or a variable. Put that back, or start a "
            "new run."
        )
    return f"Warning: {what} A bot does not repeat itself, or keeps something between games."


def _last_ending(store: Store, games: range) -> bytes:
    """The outcome of the last of these games, when a new process plays them in turn."""
    with contextlib.closing(Replayer(store)) as replayer:
        endings = [replayer.outcomes(batch)[-1:] for batch, _ in store.parts_of(games)]
    return endings[-1].tobytes()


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
    refuse_while_importing("a replay")
    with Store.open(run) as store:
        spec, strikes = store.spec(), store.progress().strikes
        if not 0 <= game < spec.format.games:
            raise InputError(f"game: the run's games are 0 to {spec.format.games - 1:,}.")
        batch, stored = store.game(game) or (Batch(0, game, 1, strikes), None)
    if unforced:
        batch = Batch(0, game, 1, (0,) * len(strikes))
    with (
        under_version(spec.play_version),
        active(None),
        contextlib.closing(spec.lineup(plain=True)) as lineup,
    ):
        if on_fault:
            lineup.on_fault = on_fault
        outcomes = play_again(batch, Seated(spec, lineup))
    return stored is None or outcomes.tobytes() == stored.tobytes()
