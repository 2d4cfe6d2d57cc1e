"""A run's folder: making one, holding it against other processes, and its place in a club."""

import contextlib
import fcntl
import itertools
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from tournaments.contests.entrants.entrant import Entrant

UNFINISHED = ".run.unfinished"  # all that a run leaves if it is killed as it begins
WEIGHTS = "exploiter.npz"  # of a learned exploiter, which are there before its run
_RELEASE_SECONDS = 1.0  # for a killed run's last process to let go

CLUB_FILE, VERSIONS = "club.sqlite", "versions"


def check_unused(out: Path | None) -> None:
    with contextlib.suppress(OSError):
        if out is None or not out.exists():
            return
        if not out.is_dir() or any(
            file.name not in (UNFINISHED, WEIGHTS) for file in out.iterdir()
        ):
            raise InputError(
                f"out: {out} already exists, and is never overwritten. Name another folder, or "
                f"go on with that run: railbird resume {out}"
            )


def new_folder(out: Path | None, format_name: str) -> Path:
    """`out`, which may be an empty folder, or else a new one under runs/."""
    stem = f"runs/{time.strftime('%Y%m%d-%H%M%S')}-{format_name}"
    for attempt in itertools.count(1):
        folder = out or Path(stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir(parents=True, exist_ok=out is not None)
        except OSError as error:
            if out is None and isinstance(error, FileExistsError) and folder.exists():
                continue
            raise InputError(f"out: cannot make the folder {folder}: {error.strerror}.") from None
        break
    return folder


@contextlib.contextmanager
def holding(folder: Path) -> Iterator[None]:
    """The lock goes with its process, however that ends."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        _lock(descriptor, folder)
        yield
        fcntl.flock(descriptor, fcntl.LOCK_UN)
    finally:
        os.close(descriptor)


def _lock(descriptor: int, folder: Path) -> None:
    give_up = time.monotonic() + _RELEASE_SECONDS
    while time.monotonic() < give_up:
        with contextlib.suppress(BlockingIOError):
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.02)
    raise InputError(f"Another process holds the run {folder}.")


def club_of(run: Path) -> Path | None:
    """Where the run is a club's `runs/NUMBER` or `trials/ENTRY/VERSION`."""
    for folder, name in zip(run.resolve().parents, ("runs", "trials"), strict=False):
        if folder.name == name and (folder.parent / CLUB_FILE).is_file():
            return folder.parent
    return None


def in_club(fact: str, stored: Any, club: Path) -> Any:
    """A run's "spec" or "sources", whose whole paths follow the club when it is moved."""

    def here(path: Path) -> Path:
        parts = path.parts
        starts = [at for at, it in enumerate(parts[:-2]) if it == VERSIONS]
        own = (at for at in starts if club.joinpath(*parts[at : at + 3]).is_dir())
        return next((club.joinpath(*parts[at:]) for at in own), path)

    if fact == "sources":
        return {
            bot: {str(here(Path(file))): digest for file, digest in files.items()}
            for bot, files in stored.items()
        }
    bots = stored["bots"]
    return stored | {
        "bots": [Entrant.of(it).moved(here).to_options() if "folder" in it else it for it in bots]
    }
