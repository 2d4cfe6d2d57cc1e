"""Writing a run's hands or outcomes to a file."""

import contextlib
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from evaluator.errors import InputError
from harness.histories.hand import HandHistory
from harness.histories.writing import phh_text, write_phhs, write_stars
from tournaments.running.store import Store
from tournaments.study.analysis import rows as tables
from tournaments.study.analysis import selection
from tournaments.study.analysis.columns import outcome_batches
from tournaments.study.analysis.selection import Games, one_of

FORMATS = ("phhs", "phh", "stars", "csv", "jsonl")
ROWS = ("games", "hands", "seats")
_WRITERS = {"csv": tables.write_csv, "jsonl": tables.write_json_lines}


@dataclass(frozen=True)
class Exported:
    count: int
    unit: str  # one of ROWS
    format: str


def export(
    run: str | Path,
    to: str | Path | None = None,
    game: Games = None,
    *,
    hands: int | str | None = None,
    format: str | None = None,
    rows: str | None = None,
    watch: Callable[[int], object] | None = None,
    **filters: Any,
) -> Exported:
    """Write to the file `to`, whole or not at all, or else to standard output.

    The format is the file's suffix unless given, and .txt is "stars". A .phh file holds one hand;
    as "phh" to a folder, each hand is a file in it. CSV and JSON Lines have a row for each game, or
    for each hand once there is a filter, unless `rows` says "games", "hands" or "seats". `game` and
    `filters` are those of `hands`, whose `limit` is `hands` here. `watch` gets the count so far.
    """
    path = None if to is None or to == "-" else Path(os.path.expanduser(to))  # noqa: PTH111
    format = _format(format, path)
    filters = {"limit": hands} | filters
    filters = {key: it for key, it in filters.items() if it is not None and it is not False}
    unit = one_of(
        "rows", rows or ("games" if format in _WRITERS and not filters else "hands"), ROWS
    )
    if unit != "hands" and format not in _WRITERS:
        raise InputError(f"rows: {format} holds hands. For {unit}, write a .csv or .jsonl file.")
    if unit == "games":
        if filters:
            raise InputError("rows: games are chosen only by number. Other filters choose hands.")
        with _written(path) as file:
            found = _counted(tables.game_rows(outcome_batches(run, game)), watch)
            return Exported(_WRITERS[format](found, file), unit, format)
    with contextlib.closing(selection.hands(run, game, **filters)) as chosen:
        counted = _counted(chosen, watch)
        if format == "phh":
            return Exported(_write_phh(counted, path), unit, format)
        with _written(path) as file:
            return Exported(_write_hands(run, counted, unit, format, file), unit, format)


def _format(given: str | None, path: Path | None) -> str:
    if given or path is None:
        return one_of("format", (given or "phhs").lstrip("."), FORMATS)
    suffix = path.suffix.lower().lstrip(".").replace("ndjson", "jsonl").replace("txt", "stars")
    if suffix not in FORMATS:
        raise InputError(
            f"Cannot tell what to write to {path}. End its name in .phhs, .phh, .txt, .csv or "
            ".jsonl, or give --format."
        )
    return suffix


def _counted(items: Iterable[Any], watch: Callable[[int], object] | None) -> Iterator[Any]:
    for count, item in enumerate(items, 1):
        yield item
        if watch:
            watch(count)


def _write_hands(
    run: str | Path, chosen: Iterable[HandHistory], unit: str, format: str, file: TextIO
) -> int:
    with Store.open(run) as store:
        entries = {entrant.name: entrant.entries for entrant in store.spec().entrants}
    if format == "phhs":
        return write_phhs(chosen, file)
    if format == "stars":
        return write_stars(chosen, file, {bot for bot, count in entries.items() if count > 1})
    if unit == "seats":
        return _WRITERS[format](itertools.chain.from_iterable(map(tables.seat_rows, chosen)), file)
    row, bots = tables.whole_hand if format == "jsonl" else tables.hand_row, list(entries)
    return _WRITERS[format]((row(hand, bots) for hand in chosen), file)


def _write_phh(chosen: Iterator[HandHistory], path: Path | None) -> int:
    if path is not None and (path.is_dir() or not (path.suffix or path.exists())):
        count = 0
        for hand in chosen:
            with _written(path / f"{hand.game}-{hand.number}.phh") as file:
                file.write(phh_text(hand))
            count += 1
        return count
    first = list(itertools.islice(chosen, 2))
    if not first:
        raise InputError("No hand matches, and a .phh file must hold one.")
    if len(first) > 1:
        raise InputError(
            "A .phh file holds one hand, and more than one matches. Add --hands 1, or write a "
            ".phhs file, or a folder of them with --format phh."
        )
    with _written(path) as file:
        file.write(phh_text(first[0]))
    return 1


@contextlib.contextmanager
def _written(path: Path | None) -> Iterator[TextIO]:
    """A file that was there stays as it was unless the new one is finished."""
    if path is None:
        yield sys.stdout
        return
    try:
        if path.exists() and not path.is_file():  # a pipe or a device; a folder fails here
            with path.open("w", encoding="utf-8") as file:
                yield file
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                yield file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
