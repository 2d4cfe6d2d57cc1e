"""The files that a bot is made of: its source, and the data that it reads or names."""

import contextlib
import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import psutil

from evaluator.jit.cache import OUR_PACKAGES, ROOT, cache_folder
from harness.bot.data import DATA_FILE_EVENT

GONE, CHANGED = "gone", "changed"  # these three stand in place of a file's hash
WRITTEN = "written"  # by the bot itself, and so no part of it
# Comes before the path of a file that it reads outside its folders, and has not declared. Such a
# file may not change either, but it is sent nowhere.
OUTSIDE = "outside:"

_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "__pycache__"}
_READERS_OF_SOURCE = ("tokenize", "linecache")  # for a traceback
_SYSTEM = "/dev", "/etc", "/proc", "/run", "/sys", "/usr", sys.prefix, sys.base_prefix


def path_of(file: str | Path) -> str:
    return str(file).removeprefix(OUTSIDE)


def digest_of_file(file: str | Path) -> str:
    try:
        with unnoticed(), Path(path_of(file)).open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return GONE


def is_library(path: str | Path) -> bool:
    """Whether this was installed, or is Python's or our own, and so is no user's."""
    ours = (*(ROOT / it for it in OUR_PACKAGES), cache_folder(), Path(os.__file__).parent)
    return not _LIBRARY_FOLDERS.isdisjoint(Path(path).parts) or any(
        map(Path(path).is_relative_to, ours)
    )


class BotFiles:
    """`digests` has each file's hash. What the bot opens is noticed; `folders` are its own.

    `sources` has the text of its Python files, which the processes of a run all start from. So an
    edit to one of those cannot reach a run that is going.
    """

    def __init__(self, sources: dict[str, bytes] | None = None) -> None:
        self.folders: list[Path] = []
        self.sources = dict(sources or {})
        self.digests: dict[str, str] = {}
        self.on_write: Callable[[], None] = lambda: None
        self._unreported: dict[str, str] = {}
        self._stamps: dict[str, object] = {}
        self._named: set[str] = set()
        self._began = time.time()
        self._in_use: set[str] = set()  # those that play may read

    def source(self, file: str | Path) -> bytes:
        if (name := str(file)) not in self.sources:
            with unnoticed():
                self.sources[name] = Path(file).read_bytes()
        self.note({name: hashlib.sha256(self.sources[name]).hexdigest()})
        return self.sources[name]

    def add(self, files: Iterable[str | Path]) -> None:
        """Data, or a program. A folder stands for all that is in it."""
        for file in map(Path, files):
            inside = sorted(it for it in file.rglob("*") if it.is_file() and _is_plain(it, file))
            for each in inside if file.is_dir() else [file]:
                self._named.add(str(each))
                self._read(str(each))

    def note(self, digests: dict[str, str]) -> None:
        for file, digest in digests.items():
            if self.digests.get(file) not in (digest, WRITTEN):
                # Two versions between reports are reported as a third, which matches neither.
                twice = file in self._unreported and digest != WRITTEN
                self.digests[file], self._unreported[file] = digest, CHANGED if twice else digest

    def loaded(self) -> None:
        """A file that the bot has read and closed while loading may change without harm."""
        if self._in_use - self._named:
            kept = {it.path for it in psutil.Process().open_files()}
            still_open = {it for it in self._in_use if os.path.realpath(path_of(it)) in kept}
            self._in_use = self._named | still_open

    def news(self, look: bool = True) -> dict[str, str]:
        """The hashes that are new since the last call. `look` has it see if files have changed."""
        for file in list(self._in_use) if look else ():
            self._read(file)
        news, self._unreported = self._unreported, {}
        return news

    def _read(self, file: str) -> None:
        stamp = _stamp(path_of(file))
        self._in_use.add(file)
        if self.digests.get(file) != WRITTEN and self._stamps.get(file, ...) != stamp:
            self._stamps[file] = stamp
            self.note({file: digest_of_file(file)})

    def _opened(self, given: Any, writing: bool) -> None:
        file = os.path.abspath(os.fsdecode(given))  # noqa: PTH100
        if self.digests.get(file) == WRITTEN or file in self.sources:
            return
        if not (file in self.digests or self._is_own(Path(file))):
            if OUTSIDE + file not in self.digests and (writing or not self._is_data(Path(file))):
                return
            file = OUTSIDE + file
        if writing:
            self.note({file: WRITTEN})
            self.on_write()
        elif os.path.isfile(path_of(file)):  # noqa: PTH113
            self._read(file)

    def _is_data(self, file: Path) -> bool:
        """Outside its folders: not the system's, nor a tool's, nor what a helper has just made."""
        if any(map(file.is_relative_to, _SYSTEM)) or is_library(file) or file.name[:1] == ".":
            return False
        above = (Path(os.path.commonpath([file, folder])) for folder in self.folders)
        return any(_is_plain(file, it) for it in above) and file.stat().st_mtime < self._began

    def _is_own(self, file: Path) -> bool:
        under = (folder for folder in self.folders if file.is_relative_to(folder))
        return any(_is_plain(file, folder) for folder in under) and not is_library(file)


def _is_plain(file: Path, folder: Path) -> bool:
    """Hidden folders hold tools' caches and environments."""
    parts = file.relative_to(folder).parts[:-1]
    return not any(part.startswith(".") or part == "__pycache__" for part in parts)


def _stamp(file: str) -> object:
    with contextlib.suppress(OSError):
        status = os.stat(file)  # noqa: PTH116
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


class _Noticing(threading.local):
    paused = False


_thread = _Noticing()


@contextlib.contextmanager
def unnoticed() -> Iterator[None]:
    before, _thread.paused = _thread.paused, True
    try:
        yield
    finally:
        _thread.paused = before


def notice_files(running: Callable[[], BotFiles | None]) -> None:
    """From now on, tell the files of the `running` bot what this process opens. There is no undoing
    that, so it is only for a process that exists to run bots."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.rename", DATA_FILE_EVENT) or _thread.paused:
            return
        path = arguments[event == "os.rename"]
        if isinstance(path, int) or (files := running()) is None:
            return
        with unnoticed(), contextlib.suppress(OSError, ValueError, TypeError):
            if event == DATA_FILE_EVENT:
                files.add([path])
            elif sys._getframe(1).f_globals.get("__name__") not in _READERS_OF_SOURCE:
                files._opened(path, event == "os.rename" or bool(arguments[2] & _WRITING))

    sys.addaudithook(hear)
