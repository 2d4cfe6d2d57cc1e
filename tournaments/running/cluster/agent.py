"""A process beside a Dask worker that runs one local worker for one run."""

import contextlib
import dataclasses
import pickle
import signal
import sys
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from harness.engine.faults import Fault
from harness.processes.child import Broken
from harness.processes.output import send_records
from tournaments.running import log as run_log
from tournaments.running.batches import Played
from tournaments.running.errors import RunError
from tournaments.running.pool import LocalPool, first_worker

_IDLE_SECONDS = 60  # so that a coordinator that was killed leaves nothing here for long


def main(descriptor: int) -> None:
    """Take a parcel, then answer each task with (its reply, the log's new text, its records)."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with (
        contextlib.suppress(EOFError, ConnectionError, KeyboardInterrupt),
        Connection(descriptor) as line,
        tempfile.TemporaryDirectory(prefix="railbird-") as scratch,
    ):
        root = Path(scratch).resolve()
        try:
            _serve(line, root)
        except (InputError, RunError) as error:
            if line.poll(1.0):  # the task that this answers
                line.recv_bytes()
            line.send((Broken(str(error).replace(str(root), "")), "", []))


def _serve(line: Connection, root: Path) -> None:
    parcel, records = line.recv(), list[str]()
    send_records(lambda record: records.append(record.replace(str(root), "")), parcel.levels)
    setup = parcel.unpack(root)
    first = first_worker(setup)
    setup.log.open(root)
    with (
        contextlib.closing(LocalPool(setup, 1, first)) as pool,
        (root / run_log.FILE).open(encoding="utf-8", errors="replace") as logged,
    ):
        while line.poll(_IDLE_SECONDS):
            pool.submit(line.recv())
            try:
                while not (answered := pool.poll(1.0)):
                    if line.poll():  # nothing is sent during a task, so the Dask worker has gone
                        return
            except RunError as error:
                raise RunError(parcel.explain(setup.sources.change) or str(error)) from None
            reply = _as_at_home(answered[0][1], str(root))
            line.send_bytes(pickle.dumps((reply, logged.read().replace(str(root), ""), records)))
            records.clear()


def _as_at_home(reply: Any, root: str) -> Any:
    """Tracebacks name the user's own files, not their copies here."""
    if isinstance(reply, Fault):
        return dataclasses.replace(reply, traceback=reply.traceback.replace(root, ""))
    if isinstance(reply, Played):
        faults = tuple(_as_at_home(fault, root) for fault in reply.first_faults)
        return dataclasses.replace(reply, first_faults=faults)
    return reply


if __name__ == "__main__":
    main(int(sys.argv[1]))
