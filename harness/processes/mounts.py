"""Which of this machine's files a sandbox shows. All are read-only, and keep their paths."""

import functools
import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from evaluator.support.cache import OUR_PACKAGES, ROOT

SCRATCH = Path("/tmp")

# Never the whole of /usr or /etc: people keep their work in /usr/src, and their secrets in /etc.
_SYSTEM = (
    *("bin", "lib*", "usr/bin", "usr/lib*", "usr/share"),
    *("usr/local/bin", "usr/local/lib*", "usr/local/share"),
    *("etc/alternatives", "etc/java*", "etc/ld.so.*", "etc/localtime", "etc/ssl/openssl.cnf"),
)
_OF_A_PREFIX = "bin", "lib", "lib64", "pyvenv.cfg"
_SCRATCH_BYTES = {SCRATCH: 256 * 2**20, Path("/dev/shm"): 64 * 2**20}


@functools.cache
def installed() -> tuple[Path, ...]:
    """The system's programs and libraries, this Python with its packages, and our own."""
    found = [path for pattern in _SYSTEM for path in sorted(Path("/").glob(pattern))]
    python = Path(sys.executable)
    linked = python.parent / python.readlink() if python.is_symlink() else python
    prefixes = [Path(sys.prefix), Path(sys.base_prefix), linked.parents[1]]
    found += [it / part for it in (*prefixes, python.resolve().parents[1]) for part in _OF_A_PREFIX]
    found += map(Path, [*site.getsitepackages(), *{site.getusersitepackages()} & {*sys.path}])
    found += [ROOT / package for package in OUR_PACKAGES]
    return tuple(outermost(path for path in found if path.exists()))


def interpreter_at(executable: Path) -> list[Path]:
    """One that is installed elsewhere, such as a user's own Node, with the libraries beside it."""
    real = executable.resolve()
    if lies_in(real, installed()):
        return []
    prefix = real.parents[1] if real.parent.name == "bin" else None
    beside = [prefix / it for it in ("lib", "conf")] if prefix and prefix != Path.home() else []
    return [real, *filter(Path.is_dir, beside)]


def lies_in(path: Path, places: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, places))


def outermost(paths: Iterable[Path]) -> list[Path]:
    unique = dict.fromkeys(paths)
    return [path for path in unique if unique.keys().isdisjoint(path.parents)]


def mount_words(own: Iterable[Path], folder: Path) -> Iterator[str]:
    """For bubblewrap. A link among `own` stays a link, and so leads nowhere outside."""
    yield from ("--proc", "/proc", "--dev", "/dev")
    for path, size in _SCRATCH_BYTES.items():
        yield from ("--perms", "1777", "--size", str(size), "--tmpfs", str(path))
    own = [path for path in own if not lies_in(path, installed())]
    shown = outermost([*installed(), *own])
    # The folders that lead to them must not seem writable because they lie in the scratch folder.
    above = {parent for path in shown for parent in path.parents} | {folder, *folder.parents}
    sealed = [path for path in above if path.parent == SCRATCH and path not in shown]
    for path in sorted(above - {Path("/"), SCRATCH}):
        if not lies_in(path, shown):
            yield from ("--perms", "0755", "--tmpfs" if path in sealed else "--dir", str(path))
    for path in shown:
        if path.is_symlink() and (path in own or path.parent == Path("/")):
            yield from ("--symlink", os.readlink(path), str(path))  # noqa: PTH115
        else:
            yield from ("--ro-bind", str(path), str(path))
    for path in (*sealed, Path("/dev"), Path("/")):
        yield from ("--remount-ro", str(path))
    yield from ("--chdir", str(folder))
