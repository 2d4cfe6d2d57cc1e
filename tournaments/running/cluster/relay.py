"""What runs inside a Dask worker. It imports nothing heavy, and passes bytes along unread."""

import contextlib
import functools
import hashlib
import importlib.metadata
import socket
import subprocess
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[3]
_START_HOST = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from tournaments.running.cluster.host import main; main(int(sys.argv[2]))"
)

# One host for each run and thread of this worker.
_hosts: dict[tuple[str, int], tuple[subprocess.Popen[bytes], Connection]] = {}


@functools.cache
def build() -> str:
    """The version, with a hash of the source: results repeat only on the very same code."""
    digest = hashlib.sha256()
    for package in ("evaluator", "harness", "bots", "tournaments"):
        for file in sorted((_ROOT / package).rglob("*.py")):
            digest.update(file.read_text(encoding="utf-8").encode())
    return f"{importlib.metadata.version('railbird')} ({digest.hexdigest()[:8]})"


def relay(run: str, parcel: bytes, task: bytes) -> bytes:
    """The host's reply to a task, or no bytes if the host was lost on the way."""
    key = run, threading.get_ident()
    for other, (process, _) in list(_hosts.items()):
        if process.poll() is not None:
            _drop(other)
    try:
        if key not in _hosts:
            _hosts[key] = _start_host()
            _hosts[key][1].send_bytes(parcel)
        line = _hosts[key][1]
        line.send_bytes(task)
        return line.recv_bytes()
    except (EOFError, OSError, KeyError):
        _drop(key)
        return b""


def stop(run: str) -> None:
    for key, (process, _) in list(_hosts.items()):
        if key[0] == run:
            process.terminate()
            threading.Thread(target=process.wait, daemon=True).start()


def _start_host() -> tuple[subprocess.Popen[bytes], Connection]:
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", "-c", _START_HOST, str(_ROOT), str(theirs.fileno())]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])
    return process, Connection(ours.detach())


def _drop(key: tuple[str, int]) -> None:
    with contextlib.suppress(KeyError):
        process, line = _hosts.pop(key)
        line.close()
        process.kill()
        process.wait()
