"""Which of this machine's files a sandbox shows. All are read-only, and keep their paths."""

import functools
import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from evaluator.jit.cache import OUR_PACKAGES, ROOT

SCRATCH = Path("/tmp")

# Never the whole of /usr or /etc: people keep their work in /usr/src, and their secrets in /etc.
_SYSTEM = (
    *("bin", "lib*", "usr/bin", "usr/lib*", "usr/share"),
    *("usr/local/bin", "usr/local/lib*", "usr/local/share"),
    *("etc/alternatives", "etc/java*", "etc/ld.so.*", "etc/localtime", "etc/ssl/openssl.cnf"),
)
_OF_A_PREFIX = "lib", "lib64", "pyvenv.cfg"
_SCRATCH_BYTES = {SCRATCH: 256 * 2**20, Path("/dev/shm"): 64 * 2**20}


@functools.cache
def installed() -> tuple[Path, ...]:
    """The system's programs and libraries, this Python with its packages, and our own."""
    found = [path for pattern in _SYSTEM for path in sorted(Path("/").glob(pattern))]
    python = Path(sys.executable).resolve()
    prefixes = Path(sys.prefix), Path(sys.base_prefix), python.parents[1]
    # Only this environment's programs: the Python that it was made from may lie among the user's.
    found += [
        python,
        Path(sys.prefix, "bin"),
        *(it / part for it in prefixes for part in _OF_A_PREFIX),
    ]
    for packages in map(
        Path, [*site.getsitepackages(), *{site.getusersitepackages()} & {*sys.path}]
    ):
        found += [packages, packages.resolve()]
    found += [ROOT / package for package in OUR_PACKAGES]
    return tuple(outermost(path for path in found if path.exists()))


def _links_to_python() -> Iterator[Path]:
    """Each link on the way from the name that started this Python to its file."""
    path = Path(sys.executable)
    while path.is_symlink():
        yield path
        yield Path(os.path.normpath(path.parent / path.readlink()))  # where its folder is no link
        path = Path(os.path.normpath(path.parent.resolve() / path.readlink()))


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
    links = [it for it in dict.fromkeys(_links_to_python()) if not lies_in(it, shown)]
    # The folders that lead to them must not seem writable because they lie in the scratch folder.
    above = {parent for path in shown + links for parent in path.parents}
    above |= {folder, *folder.parents}
    sealed = [path for path in above if path.parent == SCRATCH and path not in shown]
    for path in sorted(above - {Path("/"), SCRATCH}):
        if not lies_in(path, shown):
            yield from ("--perms", "0755", "--tmpfs" if path in sealed else "--dir", str(path))
    for path in shown:
        if path.is_symlink() and (path in own or path.parent == Path("/")):
            yield from ("--symlink", os.readlink(path), str(path))  # noqa: PTH115
        else:
            yield from ("--ro-bind", str(path), str(path))
    for path in links:
        yield from ("--symlink", os.path.realpath(sys.executable), str(path))
    for path in (*sealed, Path("/dev"), Path("/")):
        yield from ("--remount-ro", str(path))
    yield from ("--chdir", str(folder))
