"""A training's state on disk, from which it goes on to just what it would have come to."""

import dataclasses
import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from evaluator.errors import InputError
from evaluator.machine import write_whole
from evaluator.solvers.blueprint.training import Solver
from harness.strategy.file import Recipe
from tournaments.learning.training.recipes import BATCH

CHECKPOINT_SECONDS = 30.0
_WAY_OUT = "Delete it to start afresh, or train to another file."
_UNREADABLE = OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile


class OtherCheckpoint(InputError):
    """It cannot be gone on from."""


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


def save_arrays(path: Path, about: str, done: int, **arrays: Any) -> None:
    """`about` says which training this is, and `done` how far it has come."""
    write_whole(path, lambda file: np.savez(file, about=about, done=done, **arrays))


def read_arrays(path: Path, about: str, **arrays: Any) -> int:
    """Fill them from the checkpoint, if there is one, and say how far it had come."""
    if not path.exists():
        return 0
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            if saved["about"].tolist() == about:
                for name, array in arrays.items():
                    array[:] = saved[name]
                return int(saved["done"])
    except _UNREADABLE:
        raise OtherCheckpoint(f"The checkpoint {path} is damaged. {_WAY_OUT}") from None
    raise OtherCheckpoint(f"The checkpoint {path} is of other options or bots. {_WAY_OUT}")


def save_checkpoint(path: Path, recipe: Recipe, solver: Solver) -> None:
    done = dataclasses.replace(recipe, deals=solver.batches * BATCH)
    about = np.frombuffer(json.dumps(dataclasses.asdict(done)).encode(), np.uint8)
    write_whole(path, lambda file: np.savez(file, about=about, **solver.tables._asdict()))


def load_checkpoint(path: Path, recipe: Recipe, solver: Solver) -> None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            done = Recipe.from_json(json.loads(saved["about"].tobytes()))
            if alike := dataclasses.replace(done, deals=recipe.deals) == recipe:
                for name, table in solver.tables._asdict().items():
                    table[:] = saved[name].reshape(table.shape)
    except _UNREADABLE:
        raise InputError(f"The checkpoint {path} is damaged. {_WAY_OUT}") from None
    if not alike:
        raise InputError(f"The checkpoint {path} is of a training with other options. {_WAY_OUT}")
    if done.deals > recipe.deals:
        raise InputError(f"The checkpoint {path} is at {done.deals:,} deals already. {_WAY_OUT}")
    solver.batches = done.deals // BATCH
