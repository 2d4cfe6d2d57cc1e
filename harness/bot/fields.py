"""Read-only fields over the public part of the hand.

A Python bot reads them from its own copy of those bytes. A compiled bot reads the hand itself:
the bot compiler turns each `ViewField` into one load.
"""

import functools
import hashlib
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from evaluator.jit.records import offset
from evaluator.rules.chance import random_stream
from evaluator.rules.hand import MAX_SEATS, PUBLIC_AT, Hand, Public


@dataclass(frozen=True)
class Place:
    """Where a value lies in a record. All offsets are in bytes."""

    offset: int
    dtype: str = "int64"
    shape: tuple[int, ...] = ()
    length_at: int | None = None  # of an array whose length is another field
    index_at: int | None = None  # of the one element that another field picks
    indirect: bool = False  # the record holds only the array's address
    writable: bool = False


class ViewField(property):
    def __init__(self, read: Callable[[Any], Any], place: Place, doc: str) -> None:
        super().__init__(read)
        self.place, self.__doc__ = place, doc


@dataclass
class Extras:
    """What a Python bot's view has beside its copy of the public bytes."""

    numbers: Iterator[float]
    payouts: tuple[float, ...] = ()
    draws_mixes: bool = False  # as a `HandState` does, which has no engine to draw for it

    def for_pickling(self, public: bytes) -> "Extras":
        """For a pickled view. Its numbers follow from the bot's seed and the view, since copies
        of the bot's own stream would give the same number at one decision after another."""
        seed = getattr(self.numbers, "key", 0).to_bytes(8)
        key = int.from_bytes(hashlib.blake2b(public, key=seed, digest_size=8).digest())
        return Extras(random_stream(key), self.payouts, self.draws_mixes)


def _reader(at: int) -> Callable[[bytes], tuple[int]]:
    return cast(Callable[[bytes], tuple[int]], struct.Struct(f"={at}xq").unpack_from)


def number(name: str, doc: str = "") -> int:
    at = offset(Public, name)
    read = _reader(at)
    return cast(int, ViewField(lambda view: read(view._public)[0], Place(at), doc))


def flag(name: str, doc: str = "") -> bool:
    at = offset(Public, name)
    read = _reader(at)
    return cast(bool, ViewField(lambda view: read(view._public)[0] != 0, Place(at, "flag"), doc))


def own(name: str, doc: str = "") -> int:
    """The viewer's element of an array that has one for each seat."""
    at, seat_at = offset(Public, name), offset(Public, "seat")
    read_seat, readers = _reader(seat_at), [_reader(at + 8 * seat) for seat in range(MAX_SEATS)]

    def read(view: Any) -> int:
        return readers[read_seat(view._public)[0]](view._public)[0]

    return cast(int, ViewField(read, Place(at, index_at=seat_at), doc))


def numbers(name: str, length: str | int, doc: str = "") -> Sequence[int]:
    """A tuple in Python, and a read-only array in a compiled bot."""
    at = offset(Public, name)
    fixed, length_at = (0, offset(Public, length)) if isinstance(length, str) else (length, None)
    read_length = _reader(length_at or 0)
    reader_of = functools.cache(lambda count: struct.Struct(f"={at}x{count}q").unpack_from)

    def read(view: Any) -> Any:
        return reader_of(fixed or read_length(view._public)[0])(view._public)

    place = Place(at, shape=(fixed,), length_at=length_at)
    return cast(Sequence[int], ViewField(read, place, doc))


def payouts(doc: str) -> Sequence[float]:
    length_at = offset(Public, "paid_places")
    place = Place(offset(Hand, "payouts") - PUBLIC_AT, "float64", (0,), length_at, indirect=True)
    return cast(Sequence[float], ViewField(lambda view: view._extras.payouts, place, doc))
