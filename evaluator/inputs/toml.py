"""TOML files, as people type and paste them."""

import os
import re
import tomllib
from collections.abc import Callable
from typing import Any

from evaluator.errors import InputError
from evaluator.inputs.numbers import decimal_marks
from evaluator.inputs.text import read_text

MAX_KEY_PARTS = 16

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
