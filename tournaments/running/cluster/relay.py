"""What runs inside a Dask worker. It passes bytes along unread."""

import contextlib
import functools
import hashlib
import importlib.metadata
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from evaluator.jit.cache import OUR_PACKAGES, ROOT
from harness.engine.faults import Strike
from harness.processes.launching import launch_module
from harness.processes.process import Process

# One agent for each run and thread of this worker.
_agents: dict[tuple[str, int], tuple[Process, Connection]] = {}


@functools.cache
def build() -> str:
    """The version, with a hash of the source: results repeat only on the very same code."""
    digest = hashlib.sha256()
    for package in OUR_PACKAGES:
        for file in sorted((ROOT / package).rglob("*.py")):
            digest.update(file.read_text(encoding="utf-8").encode())
    python = "Python {}.{}".format(*sys.version_info)
    return f"{importlib.metadata.version('railbird')} ({digest.hexdigest()[:8]}, {python})"


def call(wanted: str, name: str, *arguments: Any) -> Any:
    """The function here of that name, if this is the `wanted` build; else which build it is."""
    functions: dict[str, Callable[..., Any]] = {"relay": relay, "stop": stop}
    return functions[name](*arguments) if name and wanted == build() else build()


def relay(run: str, parcel: bytes, task: bytes) -> bytes:
    """The agent's reply to a task, or no bytes if the agent was lost on the way."""
    key = run, threading.get_ident()
    for other, (process, _) in list(_agents.items()):
        if process.status(0) is not None:
            _drop(other)
    try:
        if key not in _agents:
            # It is not tied to this process, since it must live to remove the bots' files.
            process = launch_module(f"{__package__}.agent", os.environ, tied=False)
            _agents[key] = process, Connection(os.dup(process.links[0]))
            _agents[key][1].send_bytes(parcel)
        line = _agents[key][1]
        line.send_bytes(task)
        return line.recv_bytes()
    except (EOFError, OSError, KeyError, Strike):
        _drop(key)
        return b""


def stop(run: str) -> None:
    for key, (process, _) in list(_agents.items()):
        if key[0] == run:
            process.signal(signal.SIGTERM)
            threading.Thread(target=process.status, args=[60], daemon=True).start()


def _drop(key: tuple[str, int]) -> None:
    with contextlib.suppress(KeyError):
        process, line = _agents.pop(key)
        line.close()
        process.end()
