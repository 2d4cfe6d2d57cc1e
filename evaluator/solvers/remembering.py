"""Keeps the results of slow solvers in the cache folder."""

import contextlib
import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.jit.cache import cache_folder, fingerprint, save

Arrays = dict[str, NDArray[Any]]

# Is told how much of a long job is done, and how much there is in all.
Watch = Callable[[int, int], object]

# A cache entry that is missing or damaged is solved again.
_UNREADABLE = OSError, ValueError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error


def remembered(
    folder: str, module: str, question: object, solve: Callable[[], Arrays], compress: bool = True
) -> Arrays:
    """What `solve` gives, kept until the repr of `question` or the code behind `module` changes."""
    key = repr((fingerprint(module), question)).encode()
    path = cache_folder() / folder / f"{hashlib.sha256(key).hexdigest()[:24]}.npz"
    with contextlib.suppress(*_UNREADABLE), np.load(io.BytesIO(path.read_bytes())) as saved:
        return dict(saved)
    arrays, content = solve(), io.BytesIO()
    (np.savez_compressed if compress else np.savez)(content, **arrays)  # type: ignore[arg-type]
    save(path, content.getvalue())
    return arrays


def unwatched(done: int, total: int) -> None:
    pass
