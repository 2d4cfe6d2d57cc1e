"""`random` and `numpy.random` for entries that take turns in one process.

Each must draw what it would draw alone. The public `getstate` and `setstate` take ten times
as long as a decision, so the generators' bytes are copied where they lie.
"""

import contextlib
import ctypes
import functools
import random
import struct
from collections.abc import Iterator
from typing import Any, cast

import numpy as np

_python: Any = cast(Any, random)._inst
_numpys_twister = cast(Any, np.random).get_bit_generator
_TWISTER_BYTES = 625 * 4


def _bytes_at(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


@functools.cache
def _places(twister: Any) -> tuple[memoryview, memoryview, memoryview]:
    """Python's twister, NumPy's, and NumPy's spare normal, which is found by putting one there."""
    header, marker = object.__basicsize__, 0.123456789
    pythons = _bytes_at(id(_python) + header, random.Random.__mro__[1].__basicsize__ - header)
    probe, size = np.random.RandomState(0), np.random.RandomState.__basicsize__
    probe.set_state(cast(Any, ("MT19937", np.ones(624, np.uint32), 0, 1, marker)))
    spare = bytes(_bytes_at(id(probe), size)).index(struct.pack("d", marker))
    numpys = memoryview(bytearray(_TWISTER_BYTES))  # a bot may have put another kind in its place
    if isinstance(twister, np.random.MT19937):
        numpys = _bytes_at(twister.ctypes.state_address, _TWISTER_BYTES)
    return pythons, numpys, _bytes_at(id(np.random.mtrand._rand) + spare - 8, 16)  # after its flag


class Generators:
    """A state of the global generators. It begins as whatever they hold when it is first used."""

    def __init__(self) -> None:
        self._saved: tuple[bytes, bytes, bytes, float | None] | None = None

    def use(self) -> "Generators":
        """Put this state in the generators, and return the one that was there."""
        global _in_use
        before, _in_use = _in_use, self
        if before is not self:
            own, numpys, spare = _places(_numpys_twister())
            if before is not NOBODYS:
                before._saved = own.tobytes(), numpys.tobytes(), spare.tobytes(), _python.gauss_next
            if self._saved:
                own[:], numpys[:], spare[:], _python.gauss_next = self._saved
        return before


NOBODYS = Generators()  # never saved, so what is drawn while it is in use changes no state
_in_use = Generators()


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """`random` and `numpy.random` start from this seed, and are put back afterwards."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def seed_generators(key: int) -> None:
    random.seed(key)
    np.random.seed(key >> 32)
