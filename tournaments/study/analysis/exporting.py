"""A run's outcomes as flat columns named after the bots, and writing them or its hands out."""

import contextlib
import csv
import itertools
import json
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evaluator.cards import cards_text
from evaluator.errors import InputError
from evaluator.rules.actions import Kind
from harness.bot.wording import STREET_NAMES
from harness.histories.hand import HandHistory, Move, Seat
from harness.histories.writing import phh_text, write_phhs, write_stars
from tournaments.contests.formats import Outcomes, from_columns
from tournaments.running.spec import Spec
from tournaments.running.store import Store
from tournaments.study.analysis import selection
from tournaments.study.analysis.selection import Games, game_ranges, one_of

FORMATS = ("phhs", "phh", "stars", "csv", "jsonl")
ROWS = ("games", "hands", "seats")
_OF_ROWS = ("csv", "jsonl")  # the other formats hold hands

Row: TypeAlias = dict[str, Any]

_KINDS = {kind.value: kind.name.lower() for kind in Kind}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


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
    usual = "games" if format in _OF_ROWS and not filters else "hands"
    if (unit := one_of("rows", rows or usual, ROWS)) != "hands" and format not in _OF_ROWS:
        raise InputError(f"rows: {format} holds hands. For {unit}, write a .csv or .jsonl file.")
    if unit == "games":
        if filters:
            raise InputError("rows: games are chosen only by number. Other filters choose hands.")
        with _written(path) as file:
            found = _counted(_game_rows(run, game), watch)
            return Exported(_write_rows(found, format, file), unit, format)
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
    rows = (row for hand in chosen for row in _hand_rows(hand, entries, unit, format))
    return _write_rows(rows, format, file)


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


def _game_rows(run: str | Path, game: Games) -> Iterator[Row]:
    for batch in _outcome_batches(run, game):
        for values in batch:
            yield dict(zip(batch.dtype.names or (), values.item(), strict=True))


def _hand_rows(hand: HandHistory, bots: Iterable[str], unit: str, format: str) -> list[Row]:
    """What a bot won is the sum over its entries, and None if it was not dealt in."""
    row, seats = _about(hand), hand.seats.values()
    if unit == "seats":
        return [row | _seat(hand, seat) for seat in seats]
    won: dict[str, Any] = dict.fromkeys(bots)
    for seat in seats:
        won[seat.name] = (won[seat.name] or 0) + seat.won
    row |= {"faults": len(hand.faults)} | {f"won_{bot}": chips for bot, chips in won.items()}
    if format == "jsonl":
        row |= {"seats": [_seat(hand, it) for it in seats], "turns": list(map(_turn, hand.turns))}
    return [row]


def _write_rows(rows: Iterable[Row], format: str, file: TextIO) -> int:
    writer, count = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"), 0
    for count, row in enumerate(rows, 1):
        if format == "jsonl":
            file.write(json.dumps({key: _finite(value) for key, value in row.items()}) + "\n")
            continue
        if count == 1:
            writer.writerow(map(_cell, row))
        writer.writerow(map(_cell, row.values()))
    return count


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula is led by an apostrophe."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _about(hand: HandHistory) -> Row:
    return {
        "game": hand.game,
        "hand": hand.number,
        "players": len(hand.seats),
        "small_blind": hand.small_blind,
        "big_blind": hand.big_blind,
        "ante": hand.ante,
        "street": STREET_NAMES[hand.street],
        "showdown": hand.showdown,
        "board": cards_text(hand.board),
        "pot": hand.pot,
    }


def _seat(hand: HandHistory, seat: Seat) -> Row:
    return {
        "seat": seat.number,
        "bot": seat.name,
        "entry": seat.id,
        "position": hand.position(seat.number),
        "hole": cards_text(seat.hole),
        "stack": seat.starting_stack,
        "won": seat.won,
        "folded": seat.number not in hand.live,
        "fault": next((fault for number, fault in hand.faults if number == seat.number), ""),
    }


def _turn(turn: Move) -> Row:
    return turn._asdict() | {"street": STREET_NAMES[turn.street], "kind": _KINDS[turn.kind]}


def outcomes(run: str | Path, game: Games = None) -> Outcomes:
    """One row for each game, as a structured array that `pandas.DataFrame` takes as it is.

    `game` comes first. A figure that each entry has is a column for each, such as `won_alice`, or
    `won_bob#2` for a bot's second entry. `winner` and its like hold names, and none for a draw.
    """
    parts = list(_outcome_batches(run, game))
    return np.concatenate(parts) if parts else np.zeros(0, [("game", np.int64)])


def _outcome_batches(run: str | Path, game: Games) -> Iterator[Outcomes]:
    """The same rows, a stored batch at a time."""
    with Store.open(run) as store:
        spec = store.spec()
        for stretch in game_ranges(game, store.progress().games):
            for batch, stored in store.parts_of(stretch):
                numbers = {"game": np.arange(batch.first, batch.games.stop)}
                yield from_columns(numbers | dict(_columns(spec, stored)))


def _entry_labels(spec: Spec) -> list[str]:
    """`bob@2 bob` has a bot called bob#2, so the first one's entries are then bob[1] and bob[2]."""
    taken, names = set(spec.format.names), list[str]()
    for entrant in spec.entrants:
        own, stem = [entrant.name], entrant.name
        numbers = range(1, entrant.entries + 1)
        if entrant.entries > 1:
            own = [f"{stem}#{number}" for number in numbers]
            while not taken.isdisjoint(own):
                own, stem = [f"{stem}[{number}]" for number in numbers], f"{stem}_"
        taken.update(own)
        names += own
    return names


def _columns(spec: Spec, stored: Outcomes) -> Iterator[tuple[str, NDArray[Any]]]:
    bots, entries = spec.format.names, _entry_labels(spec)
    by_place = "entries" in spec.format.entry_fields  # a league's figures go with those
    labels = {2: ["first", "second"]} if by_place else {len(bots): bots, len(entries): entries}
    for field in stored.dtype.names or ():
        values = stored[field]
        if field in spec.format.entry_fields:  # a draw is -1
            values = np.array([*spec.format.entry_names, ""])[values]
            field = "bot" if values.ndim > 1 else field
        elif field in spec.format.bot_fields:
            values = np.array(bots)[values]
        elif values.dtype.kind in "iu":
            values = values.astype(np.int64)  # so that differences and sums do not wrap
        shape = values.shape[1:]
        for place in np.ndindex(shape):
            parts = [str(index) for index in place]
            if shape and shape[-1] in labels:
                parts[-1] = labels[shape[-1]][place[-1]]
            yield "_".join([field, *parts]), values[:, *place]
