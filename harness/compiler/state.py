"""A compiled bot's attributes, laid out as one block of bytes."""

import inspect
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.bot.base import Bot, declared_type
from harness.bot.fields import Place


@dataclass(frozen=True)
class State:
    places: dict[str, Place]
    refusals: dict[str, str]  # attributes that compiled code cannot have, and why
    fresh: bytes  # a new instance
    changing: int  # the bytes that a game can change come first, and only those are renewed

    @classmethod
    def of(cls, bot: Bot) -> "State":
        values, refusals = {}, {}
        for name, value in inspect.getmembers_static(bot):
            if name.startswith(("__", "_abc_")) or callable(value) or hasattr(value, "__get__"):
                continue
            array = _as_array(value, declared_type(type(bot), name))
            if array is None:
                refusals[name] = (
                    f"self.{name} is a {type(value).__name__}, and compiled code can use only "
                    "numbers, tuples of numbers and numpy arrays (try np.zeros or np.array)"
                )
            else:
                values[name] = array
        places, block, changing = {}, bytearray(), 0
        for name in sorted(values, key=lambda name: not values[name].flags.writeable):
            array = values[name]
            writable = bool(array.flags.writeable)
            places[name] = Place(len(block), array.dtype.name, array.shape, writable=writable)
            block += array.tobytes() + bytes(-array.nbytes % 8)
            changing = len(block) if writable else changing
        return cls(places, refusals, bytes(block), changing)

    def copy_into(self, bot: Bot, block: bytes) -> None:
        """Give a plain instance the state that a compiled one has reached."""
        for name, place in self.places.items():
            if place.writable:
                value = np.ndarray(place.shape, place.dtype, block, place.offset).copy()
                setattr(bot, name, value if place.shape else value.item())

    def changed_in(self, bot: Bot) -> bytes:
        """The other way: the changing bytes of a plain instance's state."""
        block = bytearray(self.changing)
        for name, place in self.places.items():
            if place.writable:
                np.ndarray(place.shape, place.dtype, block, place.offset)[...] = getattr(bot, name)
        return bytes(block)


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
