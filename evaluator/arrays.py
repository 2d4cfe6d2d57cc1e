"""The types of arrays, and two ways to keep them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_CACHE_LINE = 64


def aligned(shape: tuple[int, ...], dtype: Any = np.float32) -> Any:
    """Zeros that start on a line of the cache, so that no row straddles more lines than it must."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


def make_read_only(*arrays: NDArray[Any]) -> None:
    """For arrays that many callers share."""
    for array in arrays:
        array.flags.writeable = False
