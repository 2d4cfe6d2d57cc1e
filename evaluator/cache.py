"""The cache folder, and the fingerprints that keep its contents from going stale."""

import contextlib
import functools
import hashlib
import os
import re
import tempfile
import uuid
from pathlib import Path

import platformdirs

_ROOT = Path(__file__).resolve().parent.parent
_OUR_IMPORT = re.compile(
    rb"^(?:from|import) ((?:evaluator|harness|bots|tournaments)[\w.]*)(?: import (.*))?",
    re.MULTILINE,
)


@functools.cache
def cache_folder() -> Path:
    """RAILBIRD_CACHE, else the user's cache folder, else a temporary one: the first writable."""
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


@functools.cache
def fingerprint(module: str) -> str:
    """A hash of one of our modules, all of ours that it imports at top level, and our data."""
    seen: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in seen:
            seen.add(name)
            waiting += _imports(name)
    digest = hashlib.sha256(_data_digest())
    for name in sorted(seen):
        digest.update(name.encode() + _source(name))  # cached code names its modules
    return digest.hexdigest()[:20]


@functools.cache
def _source(module: str) -> bytes:
    base = _ROOT.joinpath(*module.split("."))
    for path in (base.with_suffix(".py"), base / "__init__.py"):
        if path.is_file():
            return path.read_bytes()
    return b""


@functools.cache
def _imports(module: str) -> list[str]:
    found = []
    for imported, names in _OUR_IMPORT.findall(_source(module)):
        found.append(imported.decode())
        submodules = (f"{imported.decode()}.{name}" for name in re.findall(r"\w+", names.decode()))
        found += [name for name in submodules if name.islower() and _source(name)]
    return found


@functools.cache
def _data_digest() -> bytes:
    files = sorted((_ROOT / "evaluator" / "data").glob("*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
