"""The parent's loop: hand out batches, commit what comes back in order, and report progress."""

import contextlib
import logging
import shlex
import sqlite3
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from evaluator.errors import printable
from harness.engine.faults import Fault
from harness.processes.child import Broken
from harness.processes.process import handling_interrupts
from harness.processes.supervisor import Lost
from tournaments.contests.entrants.supervising import asked_directly
from tournaments.contests.formats import Predictions
from tournaments.contests.results.parts import HandsSoFar, Holdups
from tournaments.contests.results.standings import Result
from tournaments.predicting.formats import predict
from tournaments.running.batches import Played
from tournaments.running.cluster.pool import ClusterPool
from tournaments.running.errors import FaultError, Interrupted, RunError
from tournaments.running.pool import LocalPool
from tournaments.running.progress import UNPREDICTED, Progress, result_of
from tournaments.running.schedule import Schedule
from tournaments.running.store import Store
from tournaments.running.worker import Seated, WorkerSetup

Pool = LocalPool | ClusterPool
Watcher = Callable[[Result], None]

_REPORT_SECONDS = 0.25
_COMMIT_SECONDS = 0.25  # batches that finish closer together than this share a commit
_LOOK_AHEAD = 32  # batches for each task that the pool takes at once
_NOTHING_TO_OVERLAP = (
    "Warning: concurrency did nothing, as no bot waits. Give the slow one `async def act`, or "
    "`concurrent = True`."
)


@dataclass(frozen=True)
class Predict:
    """The task of making a run's prediction, in a worker of its own under the limits of play.

    A `barred` entrant has cost the solver a process, and is not asked again.
    """

    barred: frozenset[int] = frozenset()

    def __call__(self, seated: Seated) -> Predictions:
        with asked_directly(seated.spec.entrants, seated.lineup.table, self.barred):
            return predict(seated.spec.format)


class Coordinator:
    def __init__(self, setup: WorkerSetup, store: Store, watch: Watcher | None) -> None:
        self._setup, self._store, self._watch = setup, store, watch
        self._spec, self._log, self._sources = (spec := setup.spec), setup.log, setup.sources
        self._progress = self._committed = store.progress()
        # The progress before a late batch, up to which a longer run has the same games.
        self._checkpoint = Progress.from_json(store.fact("checkpoint"))
        self._uncommitted: list[Played] = []
        self._predictions = store.fact("predictions")
        self._seconds, self._extended = store.fact("play_seconds"), store.fact("extended")
        self._remarks = store.remarks()
        self._complete = self._progress.is_complete(spec)
        self._predictor: LocalPool | None = None
        self._interrupted = self._retried = False
        self._next_report = self._last_commit = 0.0
        self._hands_seen, self._holdups = 0, Holdups()
        if spec.concurrency > 1 and spec.traits.flight.lanes == 1:
            self._remarks.append(_NOTHING_TO_OVERLAP)

    def run(self, new_pool: Callable[[], Pool]) -> Result:
        """Play until the run is complete. Whatever else ends it, all that was finished is kept."""
        try:
            with handling_interrupts(self._interrupt), contextlib.ExitStack() as pools:
                if self._predictions is None and self._spec.traits.may_predict:
                    self._predictor = LocalPool(self._setup, 1, name="solver")
                    pools.callback(self._predictor.close)
                    self._predictor.submit(Predict())
                elif self._predictions is None and (why := self._spec.traits.why_unpredicted):
                    self._predictions = {UNPREDICTED: why}
                    self._store.save(predictions=self._predictions)
                if not self._complete:
                    with contextlib.closing(new_pool()) as pool:
                        self._play(pool)
                while self._predictor and not self._interrupted:
                    self._collect_prediction(_REPORT_SECONDS)
                    self._report()
        except sqlite3.Error as error:
            self._progress = self._committed
            message = f"Cannot write to {self._store.folder}: {error}."
            raise RunError(message, self.result()) from None
        except RunError as error:
            error.result = self.result()
            raise
        finally:
            self._log.write(f"{self._committed.games:,} games are stored.")
        if self._interrupted:
            raise Interrupted(self.result())
        return self.result()

    def result(self) -> Result:
        known, folder = self._predictions or {}, self._store.folder
        result = result_of(self._spec, folder, self._progress, known, self._seconds, self._extended)
        result.notes += self._remarks
        return result

    def _play(self, pool: Pool) -> None:
        schedule = Schedule(self._spec, self._progress, _LOOK_AHEAD * max(pool.size, 1))
        schedule.keep(self._store.finished_games(self._progress.games))
        self._holdups = holdups = pool.holdups
        try:
            while not (self._complete or self._interrupted):
                started, timed = time.perf_counter(), pool.ready
                while pool.room > 0 and (batch := schedule.next_batch()):
                    pool.submit(batch)
                    holdups.games_begun = max(holdups.games_begun, batch.games.stop)
                self._collect_prediction(0)
                self._report(lambda: schedule.hands_held + pool.hands_in_play)
                if time.monotonic() >= self._last_commit + _COMMIT_SECONDS:
                    self._commit()
                replies = pool.poll(_COMMIT_SECONDS)
                if pool.finished:
                    self._save_sources()
                    self._store.keep(pool.finished)
                    schedule.keep(pool.finished)
                    pool.finished.clear()
                for answered, reply in replies:
                    if isinstance(reply, Broken):
                        cause = reply.refusal and reply.refusal(reply.account)
                        raise RunError(f"A worker failed. {reply.account}") from cause
                    schedule.accept(answered, reply)
                self._take(schedule.in_order())
                self._seconds += time.perf_counter() - started if timed or self._complete else 0
        except RunError:
            self._commit()
            raise
        self._commit()

    def _take(self, replies: Iterator[Played | Fault]) -> None:
        while not self._complete and (reply := next(replies, None)):
            if isinstance(reply, Fault):
                self._log.write(account := self._account(reply), logging.ERROR)
                raise FaultError(f"Stopped at the first fault. {account}")
            before, self._progress = self._progress, self._progress.after(reply)
            if before.games <= self._spec.format.first_short_game:
                self._checkpoint = before
            self._uncommitted.append(reply)
            for fault in self._progress.first_faults[len(before.first_faults) :]:
                self._log.write(self._account(fault), logging.WARNING)
            self._complete = self._progress.is_complete(self._spec)

    def _save_sources(self) -> None:
        if self._sources.has_news:
            self._store.save(sources=self._sources.to_json(self._spec.entrants))
            self._sources.has_news = False

    def _commit(self) -> None:
        self._save_sources()
        if self._uncommitted:
            self._store.commit(self._uncommitted, self._checkpoint, self._progress, self._seconds)
            self._uncommitted, self._committed = [], self._progress
            self._last_commit = time.monotonic()

    def _collect_prediction(self, timeout: float) -> None:
        if self._predictor is None or not (answered := self._predictor.poll(timeout)):
            return
        task, reply = answered[0]
        if isinstance(reply, Lost) and (again := self._after_loss(task, reply)):
            self._predictor.submit(again)
            return
        self._predictor.close()
        self._predictor = None
        if isinstance(reply, dict):
            self._predictions = reply
            self._store.save(predictions=reply)
        else:
            why = reply.account if isinstance(reply, Broken) else reply.cause
            self._log.write(f"There is no prediction. {why}")
            # Not stored, so that `resume` tries again.
            self._predictions = {UNPREDICTED: "The solver failed: see the run's log."}

    def _after_loss(self, task: Predict, lost: Lost) -> Predict | None:
        """The solver starts again without the bot to blame, or once more if none is."""
        if lost.fault and lost.certain and lost.fault.bot not in task.barred:
            name = self._spec.entrants[lost.fault.bot].name
            self._log.write(f"There is no prediction for {name}: {lost.cause}.")
            return Predict(task.barred | {lost.fault.bot})
        retried, self._retried = self._retried, True
        return None if retried else task

    def _report(self, more_hands: Callable[[], int] = int) -> None:
        """A large board is slow to draw, so it gets a tenth of the time at most."""
        if self._watch and (started := time.monotonic()) >= self._next_report:
            result = self.result()
            self._hands_seen = max(self._hands_seen, result.hands + more_hands())
            result.parts += (HandsSoFar(self._hands_seen, self._spec.format.planned_hands),)
            result.parts += (self._holdups,)
            self._watch(result)
            self._next_report = started + max(_REPORT_SECONDS, 10 * (time.monotonic() - started))

    def _account(self, fault: Fault) -> str:
        name = self._spec.entrants[fault.bot].name
        lines = [f"{name}, game {fault.game}, hand {fault.hand}: {fault.kind}: {fault.message}"]
        lines += [fault.traceback] if "\n" in fault.traceback else []
        if fault.kind == "time limit" and self._spec.entrants[fault.bot].handed_over:
            lines += ["If it waits for threads that were started before the run, name it by file."]
        lines += [f"Play it again: {debug_command(self._store.folder, fault.game)}"]
        return printable("\n".join(lines))

    def _interrupt(self, *_: object) -> None:
        """Stop between steps and not inside one, so that the store and the board agree."""
        self._interrupted = True


def debug_command(folder: Path, game: int) -> str:
    return f"railbird debug {shlex.quote(str(folder))} --game {game}"
