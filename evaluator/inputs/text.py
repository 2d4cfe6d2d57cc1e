"""Text files, however an editor saved them."""

import contextlib
import io
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import charset_normalizer

from evaluator.errors import InputError, suggestion

MAX_FILE_BYTES = 16 * 2**20

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_FIRST_PART, _SHORTEST_PART = 2**16, 2**12  # bytes. A pipe may give less than was asked for
_WHOLE_CHARACTERS = re.compile(rb"(?:.{4})*(?<=[\0-\x7f]{2})|", re.DOTALL)  # in any of them
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")


def read_text(path: str | os.PathLike[str]) -> str:
    """The whole of a file, with '\\n' ending its lines."""
    with _opened(path) as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    text = io.TextIOWrapper(io.BytesIO(data), _encoding_of(data, path)).read()
    return text.lstrip("\ufeff").rstrip("\x1a")


@contextlib.contextmanager
def streamed_text(path: str | os.PathLike[str]) -> Iterator[io.TextIOWrapper]:
    """A file of any size. Its encoding is judged by its first part."""
    with _opened(path) as stream:
        if len(start := stream.peek()) >= _SHORTEST_PART:
            start = _WHOLE_CHARACTERS.findall(start)[0]
        encoding = _encoding_of(start, path)
        yield io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf_8" else encoding, "replace")


def _encoding_of(data: bytes, path: str | os.PathLike[str]) -> str:
    """The library ranks its readings as prose. These files are figures, so the plainest wins."""
    found = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    readings = {it.encoding: str(it) for match in found for it in (match, *match.submatch)}
    encoding = max(readings, key=lambda it: _ascii_share(readings[it]), default=None)
    if encoding is None or "\0" in readings[encoding]:
        workbook = data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
        advice = " If it is a workbook, save it as CSV." if workbook else ""
        raise InputError(f"{path} is not a text file, or is damaged.{advice}")
    return encoding


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore").translate(None, _CONTROLS)) / max(len(text), 1)


@contextlib.contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[Any]:
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises for an unknown user)
    try:
        with io.BufferedReader(io.FileIO(file), _FIRST_PART) as stream:
            yield stream
    except InputError:
        raise
    except IsADirectoryError:
        raise InputError(f"{path} is a folder, not a file.") from None
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.{_nearby(file)}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def _nearby(file: Path) -> str:
    try:
        return suggestion(file.name, (other.name for other in file.parent.glob(f"*{file.suffix}")))
    except (OSError, ValueError):
        return ""
