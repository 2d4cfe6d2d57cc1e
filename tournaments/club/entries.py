"""What has been handed in: the files of each entry, and which of them is its bot. None is run."""

import hashlib
import os
import shlex
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from evaluator.errors import InputError
from tournaments.contests.entrants.files import GONE, digest_of_file
from tournaments.contests.entrants.folders import (
    bot_file_in,
    check_limits,
    is_archive,
    listed,
    unpack,
)
from tournaments.contests.entrants.kinds import LOOKED_FOR

Files = dict[str, Path]  # by their paths within the entry
Names = dict[str, str]  # of entries, by the name of each one's file or folder

_LEFTOVERS = ".bak", ".orig", ".rej", ".swp", ".tmp", ".part", ".crdownload", ".pyc"
_PROGRAM_OPENINGS = b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"  # a script, or Linux's or a Mac's own


def handed_in(folder: Path, club: Path) -> list[Path]:
    try:
        paths = [path for path in listed(folder) if path != club]
    except OSError as error:
        raise InputError(f"Cannot read the folder of entries {folder}: {error.strerror}.") from None
    if club.is_relative_to(folder) and club.parent != folder:
        raise InputError(f"out: {club} is among the entries. Name a folder elsewhere.")
    return [path for path in paths if path.suffix.lower() not in _LEFTOVERS]


def named(paths: list[Path], known: Names) -> tuple[dict[str, Path], Names]:
    """The entries by name, and what to remember for the next time.

    A `known` file keeps its name. A new one goes by its stem, unless that is another's too.
    """
    found = {known[path.name]: path for path in paths if path.name in known}
    new = [path for path in paths if path.name not in known]
    stems = {path: _shown(path.name if path.is_dir() else path.stem) for path in new}
    bots = list(filter(_may_be_a_bot, new))
    copies = Counter([*found, *map(stems.get, bots)])
    for path in bots:
        name = _shown(path.name) if copies[stems[path]] > 1 else stems[path]
        while name in found:
            name += "'"
        found[name] = path
    known = {file: name for file, name in known.items() if name not in found}
    known |= {path.name: name for name, path in found.items()}
    taken = {*known.values(), *known}
    for path in new:  # a file that is no bot is told so, unless it goes with an entry
        if path.name not in known and stems[path] not in taken:
            found.setdefault(stems[path], path)
    return dict(sorted(found.items(), key=lambda it: it[1])), known


def files_of(entry: Path) -> Files:
    """Raises InputError for one that cannot be copied. A link could lead to a rival or a seed."""
    if entry.is_symlink():
        raise InputError(f"{entry.name} is a link. Hand in the files themselves.")
    top, files, size = entry if entry.is_dir() else entry.parent, Files(), 0
    try:
        for file in _walk(entry):
            name = str(file.relative_to(top))
            if not (file.is_file() and Path(os.path.realpath(file)).is_relative_to(entry)):
                raise InputError(f"{name} is not a plain file, or a link to one within the entry.")
            files[name], size = file, size + file.stat().st_size
            check_limits(name, len(files), size)
    except OSError as error:
        raise InputError(f"Its files cannot be read: {error.strerror}.") from None
    return files


def digest_of(files: Files, of_file: Callable[[Path], str] = digest_of_file) -> str:
    """It depends on their names and contents alone, so a fresh checkout is no new version."""
    digests = {name: of_file(file) for name, file in files.items()}
    for name in (name for name, digest in digests.items() if digest == GONE):
        raise InputError(f"{name} cannot be read.")
    return hashlib.sha256(ascii(sorted(digests.items())).encode()).hexdigest()


def copy(files: Files, folder: Path) -> Files:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
    make_readable(folder)
    return {name: folder / name for name in files}


def make_readable(folder: Path) -> None:
    """By all, since root's sandbox runs as nobody."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() or _is_program(path) else 0o644)


def unpack_if_zipped(folder: Path) -> None:
    """A copy that is one .zip becomes its contents. A kill leaves it whole, or else missing."""
    if len(files := listed(folder)) == 1 and is_archive(files[0]):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            unpack(files[0], contents := Path(scratch, "contents"))
            make_readable(contents)
            folder.rename(Path(scratch, "zipped"))
            contents.rename(folder)


def main_file(folder: Path, entry: str) -> str:
    """Of a copy: its Python bot, or else its program. `entry` is what its author called it."""
    files = [path for path in listed(folder) if path.is_file()]
    programs = [path for path in files if path.suffix != ".py" and _is_program(path)]
    programs = [path for path in programs if path.stem == "bot"] or programs
    try:
        if any(path.suffix == ".py" for path in files):
            return bot_file_in(folder, entry).name
    except InputError:
        if len(programs) != 1:
            raise
    if len(programs) > 1:
        names = ", ".join(path.name for path in programs)
        raise InputError(f"{entry} has several programs: {names}. Call the one that plays bot.")
    if not programs:
        raise InputError(
            f"{entry} is no bot. We looked for a .py file with {LOOKED_FOR}, and for a program, "
            "which is compiled or begins with #!."
        )
    return programs[0].name


def bot_name(folder: Path, main: str) -> str:
    if main.endswith(".py"):
        return str(folder / main)
    return f"exec({shlex.quote(f'./{main}')!r}, folder={str(folder)!r})"


def _walk(path: Path) -> Iterator[Path]:
    waiting = [path]
    while waiting:
        if (path := waiting.pop()).is_dir() and not path.is_symlink():
            waiting += listed(path)
        else:
            yield path


def _may_be_a_bot(path: Path) -> bool:
    if path.suffix.lower() in (".py", ".zip") or path.is_symlink() or not path.is_file():
        return True
    return os.access(path, os.R_OK) and _is_program(path)


def _is_program(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4).startswith(_PROGRAM_OPENINGS)


def _shown(name: str) -> str:
    return "".join(it if it.isprintable() else "?" for it in name).strip() or "?"
