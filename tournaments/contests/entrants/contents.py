"""Which files of a folder or an archive count, and how many a stranger may hand in."""

import os
from pathlib import Path

from evaluator.errors import InputError

MOST_FILES, MOST_MEGABYTES = 5_000, 500
LONGEST_PATH = 500
TOO_LARGE = (
    f"It is too large: an entry may have {MOST_FILES:,} files and {MOST_MEGABYTES} MB. "
    "Hidden names, such as .venv, do not count."
)
_CLUTTER = "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"


def is_hidden(name: str) -> bool:
    """Also what an editor or a file manager leaves behind."""
    return name[0] == "." or name[-1] == "~" or name[0] == name[-1] == "#" or name in _CLUTTER


def listed(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_hidden(path.name))


def check_limits(name: str, files: int, size: int) -> None:
    """`name` is the path of the latest of so many files, which have so many bytes in all."""
    if len(os.fsencode(name)) > LONGEST_PATH:
        raise InputError(f"The path of its file {name[:40]}... is too long.")
    if files > MOST_FILES or size > MOST_MEGABYTES * 10**6:
        raise InputError(TOO_LARGE)
