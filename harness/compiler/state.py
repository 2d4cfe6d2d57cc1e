"""A compiled bot's attributes, laid out as one block of bytes."""

import functools
import inspect
import numbers
import operator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from harness.bot.base import Bot, declared_type
from harness.bot.fields import Place
from harness.compiler.reach import is_authors

_LARGE_BYTES = 1 << 16


@dataclass(frozen=True)
class State:
    places: dict[str, Place]
    refusals: dict[str, str]  # attributes that compiled code cannot have, and why
    fresh: bytes  # a new instance
    changing: int  # the bytes that a game can change come first, and only those are renewed
    # The bot itself at "", and each that it holds, as at "rival." with places like "rival.opens".
    classes: dict[str, type[Bot]]
    shared: dict[str, Any]  # large read-only arrays, of which the block has only the addresses

    @classmethod
    def of(cls, bot: Bot) -> "State":
        values, refusals, classes = {}, {}, {}
        holders = list[tuple[str, Bot, tuple[Bot, ...]]]([("", bot, ())])
        for prefix, holder, outer in holders:
            classes[prefix] = type(holder)
            for name, value in inspect.getmembers_static(holder):
                if name.startswith(("__", "_abc_")) or callable(value) or hasattr(value, "__get__"):
                    continue
                can_be_asked = isinstance(value, Bot) and is_authors(type(value).act)
                if can_be_asked and all(value is not it for it in (holder, *outer)):
                    holders.append((f"{prefix}{name}.", value, (holder, *outer)))
                elif (array := _as_array(value, declared_type(type(holder), name))) is None:
                    refusals[prefix + name] = _refusal(name, value)
                else:
                    values[prefix + name] = array
        places, shared, block, changing = {}, {}, bytearray(), 0
        for name in sorted(values, key=lambda name: not values[name].flags.writeable):
            array = values[name]
            writable = bool(array.flags.writeable)
            place = Place(len(block), array.dtype.name, array.shape, writable=writable)
            places[name] = replace(place, indirect=not writable and array.nbytes >= _LARGE_BYTES)
            if places[name].indirect:
                shared[name] = np.require(array, array.dtype.name, ("C", "A"))
                array = np.array(shared[name].ctypes.data, np.int64)
            block += array.tobytes() + bytes(-array.nbytes % 8)
            changing = len(block) if writable else changing
        return cls(places, refusals, bytes(block), changing, classes, shared)

    def same_numbers(self, other: "State") -> bool:
        return self.places == other.places and all(
            mine is theirs or mine.tobytes() == theirs.tobytes()
            for mine, theirs in ((self._value(it), other._value(it)) for it in self.places)
        )

    def _value(self, name: str) -> Any:
        return self.shared[name] if name in self.shared else _at(self.places[name], self.fresh)

    def copy_into(self, bot: Bot, block: bytes) -> None:
        """Give a plain instance the state that a compiled one has reached."""
        for name, place in self.places.items():
            if place.writable:
                value = _at(place, block).copy()
                *path, last = name.split(".")
                holder = functools.reduce(getattr, path, bot)
                setattr(holder, last, value if place.shape else value.item())

    def changed_in(self, bot: Bot) -> bytes:
        """The other way: the changing bytes of a plain instance's state."""
        block = bytearray(self.changing)
        for name, place in self.places.items():
            if place.writable:
                _at(place, block)[...] = operator.attrgetter(name)(bot)
        return bytes(block)


def _at(place: Place, block: bytes | bytearray) -> Any:
    return np.ndarray(place.shape, place.dtype, block, place.offset)


def _refusal(name: str, value: Any) -> str:
    if isinstance(value, Bot):
        return f"self.{name} is a push/fold bot or a program, which compiled code cannot ask"
    return (
        f"self.{name} is a {type(value).__name__}, and compiled code can use only "
        "numbers, tuples of numbers, numpy arrays (try np.zeros or np.array) and bots"
    )


def _as_array(value: Any, declared: str) -> Any:
    try:
        if isinstance(value, bool | np.bool_) and declared not in ("int", "float"):
            return np.array(value, np.bool_)
        if isinstance(value, numbers.Integral) and declared != "float":
            return np.array(value, np.int64)
        if isinstance(value, numbers.Real):
            return np.array(value, np.float64)
        if isinstance(value, tuple):
            value = np.array(value)
            value.flags.writeable = False
    except (OverflowError, ValueError):
        return None
    return value if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" else None
