"""Runs the real command and measures it from outside."""

import contextlib
import json
import os
import pty
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmarks.rates import require

ROOT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-P", "-m", "tournaments"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "TERM": "xterm-256color"}


@dataclass(frozen=True)
class Measured:
    seconds: float
    printed: str
    megabytes: list[float]  # the largest process's resident memory, four times a second

    @property
    def result(self) -> Any:
        return json.loads(self.printed)


def railbird(
    folder: str | Path, *arguments: object, cache: str | None = None, source: Path = ROOT
) -> Measured:
    """Standard error is a terminal, so the live board is drawn."""
    screen, terminal = pty.openpty()
    variables = (
        ENVIRONMENT | {"PYTHONPATH": str(source)} | ({"RAILBIRD_CACHE": cache} if cache else {})
    )
    megabytes: list[float] = []
    start = time.perf_counter()
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=terminal, text=True
    ) as process:
        os.close(terminal)
        threading.Thread(target=_drain, args=[screen], daemon=True).start()
        threading.Thread(target=_weigh, args=[process.pid, megabytes], daemon=True).start()
        printed = process.communicate()[0]
    require(process.returncode == 0, f"railbird {arguments} exits with 0")
    return Measured(time.perf_counter() - start, printed, megabytes)


def _drain(screen: int) -> None:
    with contextlib.suppress(OSError):
        while os.read(screen, 1 << 16):
            pass
    os.close(screen)


def _weigh(pid: int, megabytes: list[float]) -> None:
    while psutil.pid_exists(pid):
        time.sleep(0.25)
        with contextlib.suppress(psutil.Error):
            family = [parent := psutil.Process(pid), *parent.children(recursive=True)]
            megabytes.append(max(each.memory_info().rss for each in family) / 1e6)
