"""The cache folder, and the fingerprints that keep its contents from going stale."""

import ast
import contextlib
import functools
import hashlib
import json
import os
import re
import shutil
import sys
import sysconfig
import tempfile
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

OUR_PACKAGES = ("evaluator", "harness", "bots", "tournaments")
ROOT = Path(__file__).resolve().parents[2]  # the folder that holds them
SEALED_CACHE = "RAILBIRD_SEALED_CACHE"  # the variable that names a sandbox's read-only cache
MOST_BYTES = 1_000_000_000

# RAILBIRD_CACHE may hold other things too, so only what is named as our entries are is pruned.
_ENTRY = re.compile(
    r"(kernels|tables|sandbox)/\S+-[0-9a-f]{20,24}|imports/[0-9a-f]{24}|.+/[0-9a-f]{24}\.npz"
    r"|sandbox/\w+\.partial|.+/[0-9a-f]{32}\.partial"
)
_OUR_IMPORT = re.compile(rb"^ *((?:from [\w.]+ )?import (?:\([^)]*\)|.*))", re.MULTILINE)
_IN_USE_SECONDS = 3600  # for which a folder is spared, since a sandbox may be reading it
_unpruned = [MOST_BYTES]  # the bytes that this process has saved since it last pruned

# Called with each entry that could not be written.
on_unsaved: list[Callable[[Path, bytes], None]] = []


@functools.cache
def cache_folder() -> Path:
    """RAILBIRD_CACHE, else the user's cache folder, else a temporary one: the first writable."""
    if sealed := os.environ.get(SEALED_CACHE):
        return Path(sealed)
    for choice in (os.environ.get("RAILBIRD_CACHE"), platformdirs.user_cache_dir("railbird")):
        if choice:
            with contextlib.suppress(OSError):
                Path(choice).mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=choice).close()
                return Path(choice).resolve()
    return Path(tempfile.mkdtemp(prefix="railbird-"))


def save(path: Path, content: bytes) -> None:
    """Write a cache entry whole or not at all. A full disk only costs the time to rebuild it."""
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            partial.unlink()
        for listener in on_unsaved:
            listener(path, content)
        return
    _unpruned[0] += len(content)
    if _unpruned[0] > MOST_BYTES / 100:
        _unpruned[0] = 0
        prune(cache_folder(), MOST_BYTES)


def prune(folder: Path, most_bytes: int) -> None:
    """Remove the entries that have gone longest unused, until the rest fit."""
    entries = []
    for path in folder.glob("*/*"):
        if _ENTRY.fullmatch(f"{path.parent.name}/{path.name}"):
            with contextlib.suppress(OSError):  # another process may be pruning too
                own, whole = path.lstat(), path.is_dir()
                files = [it.lstat() for it in path.glob("*/*")] if whole else [own]
                used = own.st_mtime if whole else max(own.st_atime, own.st_mtime)
                entries.append((used, sum(it.st_size / it.st_nlink for it in files), whole, path))
    excess = sum(size for _, size, _, _ in entries) - most_bytes
    for used, size, whole, path in sorted(entries):
        if excess > 0 and not (whole and used > time.time() - _IN_USE_SECONDS):
            excess -= size
            with contextlib.suppress(OSError):
                if whole:  # it must not be found half empty
                    shutil.rmtree(path.rename(path.with_name(f"{uuid.uuid4().hex}.partial")))
                else:
                    path.unlink()


@functools.cache
def fingerprint(module: str) -> str:
    """A hash of a module, of all that it imports apart from libraries, and of our data."""
    roots, sources = _roots(module), dict[str, bytes]()
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _read(name, roots)
            waiting += imported
    digest = hashlib.sha256(_data_digest())
    for name in sorted(name for name in sources if sources[name]):
        digest.update(name.encode() + sources[name])  # cached code names its modules
    return digest.hexdigest()[:20]


def imports_in(source: bytes) -> Iterator[tuple[int, str]]:
    """(how many dots lead it, a dotted name that may be a module's) for all that it imports."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        with warnings.catch_warnings(action="ignore"):
            nodes: list[ast.AST] = [ast.parse(source)]
        for node in nodes:
            if isinstance(node, ast.Import):
                for parts in (alias.name.split(".") for alias in node.names):
                    yield from ((0, ".".join(parts[: end + 1])) for end in range(len(parts)))
            elif isinstance(node, ast.ImportFrom):
                yield node.level, node.module or ""
                package = f"{node.module}." if node.module else ""
                yield from ((node.level, package + alias.name) for alias in node.names)
            nodes += [it for it in ast.iter_child_nodes(node) if not isinstance(it, ast.expr)]


def _roots(module: str) -> tuple[str, ...]:
    """Where the imports of someone else's module may lie: beside it, or elsewhere on the path."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or module.partition(".")[0] in OUR_PACKAGES:
        return ()
    own = Path(file).absolute().parents[module.count(".") + (Path(file).stem == "__init__")]
    libraries = tuple(sysconfig.get_path(it) for it in ("stdlib", "purelib", "platlib"))
    return str(own), *(it for it in sys.path if not it.startswith(libraries))


@functools.cache
def _read(module: str, roots: tuple[str, ...]) -> tuple[bytes, list[str]]:
    """(the hash of a module's source, the names that it imports); empty if it is no module."""
    parts = module.split(".")
    for root in (ROOT,) if parts[0] in OUR_PACKAGES else roots:
        for ending, package in (("/__init__.py", parts), (".py", parts[:-1])):
            if os.path.isfile(file := os.path.join(root, *parts) + ending):  # noqa: PTH113, PTH118
                digest, imports = _parsed(Path(file).read_bytes(), is_ours=root is ROOT)
                base = {dots: package[: len(package) + 1 - dots] for dots, _ in imports if dots}
                names = ([*base.get(dots, ()), name] for dots, name in imports)
                return digest, [".".join(name).strip(".") for name in names]
    return b"", []


def _parsed(source: bytes, is_ours: bool) -> tuple[bytes, list[tuple[int, str]]]:
    """Parsing is slow, so it is cached, and of our own modules only the imports are parsed."""
    digest = hashlib.sha256(source)
    entry = cache_folder() / "imports" / digest.hexdigest()[:24]
    try:
        imports = json.loads(entry.read_bytes())
    except (OSError, ValueError):
        pieces = _OUR_IMPORT.findall(source) if is_ours else [source]
        imports = [it for piece in pieces for it in imports_in(piece)]
        save(entry, json.dumps(imports).encode())
    return digest.digest(), imports


@functools.cache
def _data_digest() -> bytes:
    files = sorted((ROOT / "evaluator" / "data").glob("*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
