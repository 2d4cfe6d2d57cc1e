"""A sandboxed bot's compile cache, which is private, and which it can never write to.

It starts as a copy of the *base* cache: those files of our own cache that a trusted warm-up uses.
What the bot compiles as it is first loaded, before it has seen a card, comes back as bytes and
joins that copy. Nothing outside its sandbox ever loads those bytes.
"""

import contextlib
import fcntl
import hashlib
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

import numba

from evaluator.errors import Outage
from evaluator.jit import cache
from evaluator.jit.cache import cache_folder, fingerprint
from evaluator.jit.shortcuts import ARE_ON
from evaluator.versions import version_in_force
from harness.bot.clock import off_the_clock
from harness.processes.launching import python_path
from harness.processes.output import ending_of

# Some cache files are read as our modules are imported, so it listens before it imports any.
_WARM_UP = f"""
import sys
used = set()
sys.addaudithook(lambda e, it: e in ("open", "os.rename") and used.add(str(it[e != "open"])))
from {__name__} import copy_used_files
copy_used_files(*sys.argv[1:], used)
"""
_MOST_BYTES = 100_000_000
_FILE_HEADER = re.compile(rb"(\w{1,40}/\w[\w.-]{0,150}) (\d{1,9})\n")


class PrivateCache:
    """For the module `loader` to load the bot `name`, which is made of `files`.

    That module has a function `warm_up`, which runs the code that the base is to have.
    """

    def __init__(self, loader: str, name: str, files: Iterable[Path]) -> None:
        self._base = base_cache(loader)
        known_by = self._base.name, version_in_force(), name, [*map(_stamps, files)]
        self._own = self._base.with_name(f"bot-{_digest(known_by)}")

    @property
    def folder(self) -> Path:
        return self._own if _is_in_use(self._own) else self._base

    def keep(self, compiled: IO[bytes]) -> None:
        """Take in what the bot wrote there as it loaded, unless an earlier load has done so."""
        files = {} if self._own.is_dir() else dict(_files_in(compiled))
        if all(name.startswith("imports/") for name in files):  # which are quick to make
            return
        with contextlib.suppress(OSError), _built_then_renamed(self._own) as folder:
            shutil.copytree(self._base, folder, copy_function=os.link, dirs_exist_ok=True)
            for name, content in files.items():
                cache.save(folder / name, content)


def export_cache_files(descriptor: int) -> Callable[[], None]:
    """In the sandbox: write each new cache file to this descriptor, until the result is called."""
    file = os.fdopen(descriptor, "wb", 0)

    def write(path: Path, content: bytes) -> None:
        name = bytes(path.relative_to(cache_folder()))
        file.write(b"%s %d\n%s" % (name, len(content), content))

    def stop() -> None:
        cache.on_unsaved.clear()
        file.close()

    cache.on_unsaved.append(write)
    return stop


def copy_used_files(loader: str, base: str, used: set[str]) -> None:
    """In a new interpreter: run the warm-up, and copy the cache files among the files `used`."""
    importlib.import_module(loader).warm_up()
    for path in map(Path, list(used)):
        if path.is_relative_to(cache_folder()) and path.is_file():
            cache.save(Path(base) / path.relative_to(cache_folder()), path.read_bytes())


def base_cache(loader: str) -> Path:
    """Making it also fills our own cache with what it holds."""
    known_by = fingerprint(loader), numba.__version__, ARE_ON, sys.version, os.uname().nodename
    base = cache_folder() / "sandbox" / f"base-{_digest(known_by)}"
    if _is_in_use(base):
        return base
    base.parent.mkdir(exist_ok=True)
    with off_the_clock(), (base.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not base.is_dir():
            with _built_then_renamed(base) as folder:
                words = [sys.executable, "-P", "-c", _WARM_UP, loader, str(folder)]
                ours = {"PYTHONPATH": python_path(), "RAILBIRD_CACHE": str(cache_folder())}
                done = subprocess.run(words, env=os.environ | ours, input=b"", capture_output=True)
                if done.returncode:
                    said = done.stderr.decode(errors="replace")
                    raise Outage(f"The compile cache for bots cannot be made.{ending_of(said)}")
    return base


def _is_in_use(folder: Path) -> bool:
    """Whether it is there. If so it is marked as used, which keeps it from being pruned."""
    with contextlib.suppress(OSError):
        os.utime(folder)
    return folder.is_dir()


@contextlib.contextmanager
def _built_then_renamed(folder: Path) -> Iterator[Path]:
    """Readable by all, since root's sandbox runs as nobody."""
    partial = Path(tempfile.mkdtemp(".partial", dir=folder.parent))
    try:
        yield partial
        for path in (partial, *partial.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _files_in(file: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """Read without moving the file's place, which the bot shares."""
    written, at = os.pread(file.fileno(), min(os.fstat(file.fileno()).st_size, _MOST_BYTES), 0), 0
    for _ in range(2_000):
        found = _FILE_HEADER.match(written, at)
        if not found or (at := found.end() + int(found[2])) > len(written):
            return
        yield found[1].decode(), written[found.end() : at]


def _stamps(path: Path) -> list[tuple[str, int, int]]:
    inside = sorted(path.rglob("*.py")) if path.is_dir() and not path.is_symlink() else []
    return [(str(it), it.lstat().st_size, it.lstat().st_mtime_ns) for it in (path, *inside)]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]
