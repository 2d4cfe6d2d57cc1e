"""Text and TOML files, however an editor saved them."""

import codecs
import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evaluator.errors import InputError, suggestion
from evaluator.inputs.numbers import decimal_marks

MAX_FILE_BYTES = 16 * 2**20
MAX_KEY_PARTS = 16

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ASSIGNMENT = re.compile(r"(?P<key>\s*[\w.-]+\s*=\s*)(?P<value>[^#]*)(?:#.*)?")
_MAX_MENDED_LINES = 200
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|""?(?!"))*+"{0,5}'
    r"|'''(?:[^']|''?(?!'))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?|#[^\n]*",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_KEY_PARTS}}}")


def read_text(path: str | os.PathLike[str], *, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A file in UTF-8, UTF-16, UTF-32 or Windows-1252, with '\\n' ending its lines."""
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises for an unknown user)
    try:
        if file.is_dir():
            raise InputError(f"{path} is a folder, not a file.")
        with file.open("rb") as stream:
            data = stream.read(max_bytes + 1)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.{_nearby(file)}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
    text = _decode(data)
    if text is None or "\0" in text:
        workbook = data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
        advice = " If it is a workbook, save it as CSV." if workbook else ""
        raise InputError(f"{path} is not a text file, or is damaged.{advice}")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A TOML file, with its top-level keys folded by `fold_key`.

    Unquoted amounts that TOML has no form for (100k, 1,000, 100bb, 1/2) are read as text, for the
    number parsers. So is 1.000, which TOML would take for 1 where a thousand may be meant.
    """
    lines = read_text(path).split("\n")
    document = _parse_toml(lines, path)
    folded: dict[str, Any] = {}
    for key, value in document.items():
        if fold_key(key) in folded:
            raise InputError(f"{path} sets '{fold_key(key)}' twice, once as '{key}'.")
        folded[fold_key(key)] = value
    return folded


def load_toml(text: str, parse_float: Callable[[str], Any]) -> dict[str, Any]:
    """Raises TOMLDecodeError, or an InputError that holds a clause about what is too large."""
    # tomllib's time and memory grow as the square of a dotted key's parts.
    if text.count(".") >= MAX_KEY_PARTS and _LONG_KEY.search(_STRING_OR_COMMENT.sub("_", text)):
        raise InputError(f"a dotted key has more than the limit of {MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError:
        raise
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError("a value is too long or nested too deeply") from None


def fold_key(key: str) -> str:
    """A key or column name in lower case, with '_' for its spaces and hyphens."""
    return re.sub(r"[\s_-]+", "_", key.strip().casefold())


def _decode(data: bytes) -> str | None:
    encodings = [name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data:
        # UTF-16 without a mark: mostly Latin text has a zero in every other byte.
        even, odd = data[0::2].count(0), data[1::2].count(0)
        if abs(even - odd) > len(data) / 4:
            encodings = ["utf-16-be" if even > odd else "utf-16-le"]
    for encoding in encodings or ("utf-8", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def _nearby(file: Path) -> str:
    try:
        return suggestion(file.name, (other.name for other in file.parent.glob(f"*{file.suffix}")))
    except (OSError, ValueError):
        return ""


def _parse_toml(lines: list[str], path: str | os.PathLike[str]) -> dict[str, Any]:
    """Parses `lines`, mending each line where the parser stops if its meaning is plain."""
    mended = list(lines)
    for _ in range(_MAX_MENDED_LINES):
        try:
            return load_toml("\n".join(mended) + "\n", _float_or_text)
        except tomllib.TOMLDecodeError as error:
            place = re.search(r" \(at line (\d+), column \d+\)", str(error))
            if place is None or int(place[1]) > len(lines):
                raise InputError(f"{path} is not valid TOML: {error}.") from None
            index = int(place[1]) - 1
            better = _mend(mended[index])
            if better != mended[index]:
                mended[index] = better
                continue
            line, cause = lines[index].strip(), str(error)[: place.start()]
            raise InputError(
                f"{path}, line {index + 1}: cannot read `{line[:60]}` ({cause}).{_advice(line)}"
            ) from None
        except InputError as error:
            raise InputError(f"{path}: {error}.") from None
    raise InputError(f'{path} has too many unquoted amounts. Write them in quotes, like "100k".')


def _mend(line: str) -> str:
    """Drops a pasted code fence, or replaces pasted no-break spaces, or quotes a bare amount."""
    if line.startswith("```"):
        return ""
    if "\xa0" in line:
        return line.replace("\xa0", " ")
    assignment = _ASSIGNMENT.fullmatch(line)
    if assignment and _is_amount(assignment["value"].strip()):
        return f'{assignment["key"]}"{assignment["value"].strip()}"'
    return line


def _float_or_text(text: str) -> float | str:
    return text if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text) else float(text)


def _is_amount(text: str) -> bool:
    return all(decimal_marks(re.sub(r"(?i)bbs?$", "", part)) for part in text.split("/"))


def _advice(line: str) -> str:
    if re.search("[“”‘’„]", line):
        return ' Use straight quotes (").'
    if "\\" in line:
        return " Write a path with forward slashes, or in single quotes."
    assignment = _ASSIGNMENT.fullmatch(line)
    if assignment is None:
        return "" if line.startswith(("[", "{", '"')) else " A setting is written key = value."
    key, value = assignment["key"], assignment["value"].strip()
    if value.lower() in ("true", "yes", "on", "false", "no", "off"):
        return f" Write {key}true or {key}false."
    if not value or '"' in value or "'" in value or len(value) > 60:
        return ""
    if value.startswith(("[", "{")):
        return ' Text, and amounts such as "100k", need quotes.'
    return f' Text needs quotes: {key}"{value}"'
