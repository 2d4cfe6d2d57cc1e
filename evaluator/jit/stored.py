"""Tables that are built once and kept in the cache folder, where all processes map the same one."""

import contextlib
import ctypes
import mmap
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.jit.cache import cache_folder, fingerprint, save
from evaluator.jit.linked import linked

# Python's own `mmap` would keep the file open, and a bot's process is to start with none.
_map = ctypes.CDLL(None).mmap
_map.restype = ctypes.c_ssize_t
_map.argtypes = ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64
_MAP_FAILED = -1


def stored_tables(
    name: str, layout: np.dtype[Any], fill: Callable[[Any], None]
) -> dict[str, NDArray[Any]]:
    """Each field of `layout` as a read-only array that kernels can read.

    `fill` is given a zeroed record, if the cache has no sound one from this version of its module.
    """
    path = cache_folder() / "tables" / f"{name}-{fingerprint(fill.__module__)}"
    content: Any = _mapped(path, layout.itemsize)
    if content is None:
        fill(record := np.zeros((), layout))
        built = record.tobytes()
        save(path, built + _checksum(built))
        content = _mapped(path, layout.itemsize) or built
    tables = np.frombuffer(content, layout, 1).reshape(())
    return {field: linked(f"{name}_{field}", tables[field]) for field in layout.names or ()}


def _mapped(path: Path, size: int) -> memoryview | None:
    """An entry is only ever replaced, never written to, so its pages stay as they were checked."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        content = memoryview(file.read())
        if content[size:] == _checksum(content[:size]):
            start = _map(None, size, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
            if start != _MAP_FAILED:
                return memoryview((ctypes.c_char * size).from_address(start)).toreadonly()
    return None


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)
