"""The coordinator's side of a cluster."""

import contextlib
import logging
import pickle
import queue
import sys
import time
import uuid
import warnings
from typing import Any

from evaluator.errors import InputError
from harness.processes.child import Broken
from harness.processes.output import handle_record
from harness.processes.supervisor import Lost
from tournaments.contests.results.parts import Holdups
from tournaments.running.cluster import relay
from tournaments.running.cluster.parcel import Parcel
from tournaments.running.errors import RunError
from tournaments.running.log import RunLog

_CONNECT_SECONDS = 4
_DESERTED_SECONDS = 60  # how long a run waits for workers once it has lost them all
_IN_FLIGHT = 3  # tasks for each thread, which hides the scheduler's delay


def check_cluster(address: str) -> None:
    """Refuse a cluster that cannot be reached, has no workers, or runs another Railbird."""
    with contextlib.closing(_connect(address)) as client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            _check_pythons(client, address)
            builds = client.run(*_call())
        except InputError:
            raise
        except (ImportError, AttributeError):
            raise InputError(f"cluster: a worker of {address} {_mismatch('none')}") from None
        except TimeoutError:
            raise InputError(
                f"cluster: {address} has no workers. Start one with: dask worker {address}"
            ) from None
        except Exception as error:
            raise InputError(
                f"cluster: a worker of {address} cannot run our code: {error!r}. Every machine "
                "needs the same Python, Dask and Railbird."
            ) from None
    for worker, theirs in builds.items():
        if theirs != relay.build():
            raise InputError(f"cluster: {worker} {_mismatch(theirs)}")


def _check_pythons(client: Any, address: str) -> None:
    """Dask's own messages need not pass between two Pythons, so this comes before any task."""
    versions = client.get_versions(check=False)
    places = {"the scheduler": versions["scheduler"], **versions["workers"]}
    ours = "{}.{}".format(*sys.version_info)
    for place, found in places.items():
        if not (theirs := found["host"]["python"]).startswith(f"{ours}."):
            raise InputError(
                f"cluster: {place} of {address} runs Python {'.'.join(theirs.split('.')[:2])}, "
                f"and this is Python {ours}. Use the same on every machine."
            )


def _mismatch(theirs: str) -> str:
    return f"has Railbird version {theirs}, and this is {relay.build()}. Install the same on both."


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('cluster: this needs Dask. In a clone: pip install ".[cluster]"') from None
    for name in ("distributed", "distributed.client"):  # we say what went wrong, in one line
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise InputError(f"cluster: cannot reach a Dask scheduler at {address}: {error}") from None


def _call(name: str = "", *arguments: Any) -> tuple[Any, ...]:
    """What Dask needs to run `relay.call` on a worker.

    It goes as text. The scheduler need not have Railbird, so a function would go as bytecode, and
    that would crash a worker that has joined late with another Python.
    """
    text = f"__import__({relay.__name__!r}, fromlist=['call']).call(*arguments)"
    return eval, text, {"arguments": [relay.build(), name, *arguments]}


class ClusterPool:
    """Used as a `LocalPool` is. Workers may join and leave: Dask plays a lost one's tasks again."""

    def __init__(self, parcel: Parcel, log: RunLog, address: str) -> None:
        # A slow bot's games come with their batch, and nothing is known of those under way.
        self.holdups, self.finished, self.hands_in_play = Holdups(), list[Any](), 0
        self._log, self._address, self._run = log, address, uuid.uuid4().hex
        self._client = _connect(address)
        with warnings.catch_warnings(action="ignore"):  # of a large task
            self._parcel = self._client.submit(bytes, pickle.dumps(parcel), pure=False)
        self._tasks: dict[Any, Any] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads, self._counted, self._had_workers_at = 0, 0.0, time.monotonic()
        self.ready = False
        self._count_threads()

    @property
    def size(self) -> int:
        return _IN_FLIGHT * self._threads

    @property
    def room(self) -> int:
        return self.size - len(self._tasks)

    def submit(self, task: Any) -> None:
        arguments = "relay", self._run, self._parcel, pickle.dumps(task)
        key = f"batch{task.number}-{uuid.uuid4().hex}"
        try:
            future = self._client.submit(*_call(*arguments), key=key)
        except Exception as error:
            raise self._scheduler_lost() from error
        self._tasks[future] = task
        future.add_done_callback(self._finished.put)

    def poll(self, timeout: float) -> list[tuple[Any, Any]]:
        if time.monotonic() > self._counted + 1:
            self._count_threads()
        try:
            future = self._finished.get(timeout=timeout)
        except queue.Empty:
            return []
        if future.status not in ("finished", "error", "cancelled"):
            future.add_done_callback(self._finished.put)  # its worker was lost with the reply
            return []
        self.ready = True
        return [(self._tasks.pop(future), self._reply(future))]

    def close(self) -> None:
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(self._tasks))
                self._client.run(*_call("stop", self._run), on_error="ignore", callback_timeout=1)
        with contextlib.suppress(Exception):
            self._client.close(timeout=1)

    def _reply(self, future: Any) -> Any:
        try:
            sent = future.result(timeout=_CONNECT_SECONDS)
        except (ImportError, AttributeError):
            return Broken(f"It {_mismatch('none')}")
        except Exception as error:
            return Lost(f"Dask gave {type(error).__name__}")
        if isinstance(sent, str):
            return Broken(f"It {_mismatch(sent)}")
        if not sent:
            return Lost("its agent's process ended")
        reply, logged, records = pickle.loads(sent)
        self._log.from_worker("cluster", logged)
        for record in records:
            handle_record(record)
        return reply

    def _count_threads(self) -> None:
        if self._client.status != "running":
            raise self._scheduler_lost()
        try:
            self._threads = sum(self._client.nthreads(callback_timeout=_CONNECT_SECONDS).values())
        except Exception as error:
            raise self._scheduler_lost() from error
        self._counted = time.monotonic()
        self._had_workers_at = self._counted if self._threads else self._had_workers_at
        if self._counted > self._had_workers_at + _DESERTED_SECONDS:
            raise RunError(f"{self._address} has had no workers for {_DESERTED_SECONDS} s.")

    def _scheduler_lost(self) -> RunError:
        return RunError(f"The Dask scheduler at {self._address} is lost.")
