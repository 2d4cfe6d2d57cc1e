"""A training's state on disk, from which it goes on to just what it would have come to."""

import dataclasses
import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from evaluator.errors import InputError
from evaluator.solvers.blueprint.training import Solver
from harness.strategy.file import Recipe
from tournaments.learning.training.recipes import BATCH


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


def save_checkpoint(path: Path, recipe: Recipe, solver: Solver) -> None:
    done = dataclasses.replace(recipe, deals=solver.batches * BATCH)
    about = np.frombuffer(json.dumps(dataclasses.asdict(done)).encode(), np.uint8)
    write_whole(path, lambda file: np.savez(file, about=about, **solver.tables._asdict()))


def load_checkpoint(path: Path, recipe: Recipe, solver: Solver) -> None:
    way_out = "Delete it to start afresh, or train to another file."
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            done = Recipe.from_json(json.loads(saved["about"].tobytes()))
            if alike := dataclasses.replace(done, deals=recipe.deals) == recipe:
                for name, table in solver.tables._asdict().items():
                    table[:] = saved[name].reshape(table.shape)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"The checkpoint {path} is damaged. {way_out}") from None
    if not alike:
        raise InputError(f"The checkpoint {path} is of a training with other options. {way_out}")
    if done.deals > recipe.deals:
        raise InputError(f"The checkpoint {path} is at {done.deals:,} deals already. {way_out}")
    solver.batches = done.deals // BATCH
