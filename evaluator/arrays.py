"""The types of arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def make_read_only(*arrays: NDArray[Any]) -> None:
    """For arrays that many callers share."""
    for array in arrays:
        array.flags.writeable = False
