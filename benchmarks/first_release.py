"""The first release, taken from git, for the benchmarks that time it beside today's code."""

import compileall
import contextlib
import io
import statistics
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.commands import ROOT
from benchmarks.rates import require
from evaluator.jit.cache import OUR_PACKAGES

RELEASE = "918f762"

Side = TypeVar("Side")


@contextlib.contextmanager
def first_release() -> Iterator[Path]:
    """A folder that holds its source. Both it and ours get bytecode, as installed packages have."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        print(f"Skipped: this is no clone that has the commit {RELEASE}.")
        raise SystemExit
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extraction_filter = getattr(tarfile, "data_filter", None)  # new in 3.11.4
            files.extractall(folder)
        for package in OUR_PACKAGES:
            for source in (Path(folder), ROOT):
                compileall.compile_dir(source / package, quiet=1)
        yield Path(folder)


def in_turn(
    name: str, measure: Callable[[Side], tuple[float, Any]], old: Side, new: Side, rounds: int
) -> tuple[float, float, float]:
    """The medians of the old figure, of the new, and of new / old within a round.

    `measure` gives a figure, and a result that must be the same on both sides.
    """
    figures = []
    for number in range(rounds):
        answers = {side: measure(side) for side in ((old, new) if number % 2 else (new, old))}
        (before, expected), (now, found) = answers[old], answers[new]
        require(found == expected, f"{name}: both releases give the same result")
        figures.append((before, now, now / before))
    before, now, ratio = map(statistics.median, zip(*figures, strict=True))
    return before, now, ratio


def print_heading(unit: str) -> None:
    print(f"{unit:28}{RELEASE:>13}{'now':>13}{'gain':>7}", flush=True)


def print_row(name: str, before: float, now: float, gain: float, places: int = 0) -> None:
    print(f"{name:28}{before:13,.{places}f}{now:13,.{places}f}{gain:7.2f}", flush=True)
