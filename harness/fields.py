"""Read-only fields over the public part of the table.

A Python bot reads them from its own copy of those bytes. A compiled bot reads the table itself:
the bot compiler turns each `Field` into one load.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from harness.native.records import offset
from harness.table import Public, Table


@dataclass(frozen=True)
class Place:
    """Where a value lies in a record. All offsets are in bytes."""

    offset: int
    dtype: str = "int64"
    shape: tuple[int, ...] = ()
    length_at: int | None = None  # of an array whose length is another field
    index_at: int | None = None  # of the one element that another field picks
    writable: bool = False


class Field(property):
    place: Place


@dataclass(frozen=True, slots=True)
class Extras:
    """What a Python bot's view has beside its copy of the public bytes."""

    numbers: Iterator[float]
    payouts: tuple[float, ...] = ()


def _field(read: Callable[[Any], Any], place: Place, doc: str) -> Any:
    field = Field(read)
    field.place, field.__doc__ = place, doc
    return field


def number(name: str, doc: str = "") -> int:
    at = offset(Public, name)
    word = at // 8
    return cast(int, _field(lambda view: view._words[word], Place(at), doc))


def flag(name: str, doc: str = "") -> bool:
    at = offset(Public, name)
    word = at // 8
    return cast(bool, _field(lambda view: view._words[word] != 0, Place(at, "flag"), doc))


def own(name: str, doc: str = "") -> int:
    """The viewer's element of an array that has one for each seat."""
    at, seat_at = offset(Public, name), offset(Public, "seat")
    word, seat = at // 8, seat_at // 8

    def read(view: Any) -> Any:
        words = view._words
        return words[word + words[seat]]

    return cast(int, _field(read, Place(at, index_at=seat_at), doc))


def numbers(name: str, length: str | int, doc: str = "") -> Sequence[int]:
    """A tuple in Python, and a read-only array in a compiled bot."""
    at = offset(Public, name)
    word = at // 8
    fixed, length_at = (0, offset(Public, length)) if isinstance(length, str) else (length, None)

    def read(view: Any) -> Any:
        words = view._words
        count = fixed if length_at is None else words[length_at // 8]
        return tuple(words[word : word + count])

    place = Place(at, shape=(fixed,), length_at=length_at)
    return cast(Sequence[int], _field(read, place, doc))


def payouts(doc: str) -> Sequence[float]:
    length_at = offset(Public, "paid_places")
    place = Place(offset(Table, "payouts"), np.dtype(np.float64).name, (0,), length_at)
    return cast(Sequence[float], _field(lambda view: view._extras.payouts, place, doc))
