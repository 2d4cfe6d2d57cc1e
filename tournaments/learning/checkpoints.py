"""A training's state on disk, from which it goes on to just what it would have come to."""

import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.machine import write_whole

CHECKPOINT_SECONDS = 30.0
_UNREADABLE = OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile


class OtherCheckpoint(InputError):
    """It cannot be gone on from."""

    def __init__(self, path: Path, why: str) -> None:
        way_out = "Delete it to start afresh, or train to another file."
        super().__init__(f"The checkpoint {path} {why}. {way_out}")


def checkpoint_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.checkpoint")


def check_target(file: Path, read: Callable[[Path], object]) -> None:
    """Now, and not after an hour's training. Only a training that is going on replaces a file."""
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"to: {file} must be a file in a folder that exists.")
    if file.exists():
        if not checkpoint_of(file).exists():
            raise InputError(f"{file} exists already. Delete it, or train to another file.")
        read(file)
    if not os.access(file.parent, os.W_OK):
        raise InputError(f"to: the folder of {file} cannot be written to.")


def save_arrays(path: Path, **arrays: Any) -> None:
    write_whole(path, lambda file: np.savez(file, **arrays))


def read_arrays(path: Path, done_in: Callable[[Any], int | None], **arrays: Any) -> int:
    """Fill them from the checkpoint, if there is one, and say how far it had come.

    `done_in` reads that from what was saved, and gives None if that is of another training.
    """
    if not path.exists():
        return 0
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            if (done := done_in(saved)) is not None:
                for name, array in arrays.items():
                    array[:] = saved[name].reshape(array.shape)
                return done
    except _UNREADABLE:
        raise OtherCheckpoint(path, "is damaged") from None
    raise OtherCheckpoint(path, "is of a training with other options or bots")
