"""What a long job asks of the machine: its cores, its memory, and a file that is written whole."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from evaluator.errors import InputError

MAX_WORKERS = 1024


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def check_memory(needed: int, advice: str) -> None:
    if needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"This needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} are free. "
            f"{advice}."
        )


def write_whole(path: Path, write: Callable[[BinaryIO], Any]) -> None:
    """What was there stays until all of the new file is on the disk."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()
