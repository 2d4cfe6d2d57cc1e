"""A bot that is a folder or a .zip: which of its files count, and which of them is the bot."""

import contextlib
import errno
import io
import os
import posixpath
import shutil
import stat
import tempfile
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from evaluator.errors import InputError, printable, suggestion
from tournaments.contests.entrants.files import digest_of_file
from tournaments.contests.entrants.kinds import LOOKED_FOR, kind_of_source

MOST_FILES, MOST_MEGABYTES = 5_000, 500
LONGEST_PATH = 500
TOO_LARGE = (
    f"It is too large: an entry may have {MOST_FILES:,} files and {MOST_MEGABYTES} MB. "
    "Hidden names, such as .venv, do not count."
)
_CLUTTER = "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"

MAIN_FILE = "bot.py"

_LARGEST_READ = 2 * 10**6  # bytes. A syntax tree takes hundreds of times its source

_LARGEST_INDEX = 20 * 10**6  # bytes, of its list of files
_DAMAGE = BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError
_BAD_NAMES = errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EINVAL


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


def folder_and_file(source: str, start: Path) -> tuple[Path, Path] | None:
    """For `team/`, `team.zip`, `team/::mine.py` and `team.zip::mine.py`, and None for the rest."""
    named, _, chosen = source.partition("::")
    path = start / os.path.expanduser(named)  # noqa: PTH111
    if os.path.isfile(path) and is_archive(path):  # noqa: PTH113
        folder = _unpacked(path.resolve())
    elif (chosen or "/" in named) and os.path.isdir(path):  # noqa: PTH112
        folder = path.resolve()
    else:
        return None
    if not chosen:
        return folder, bot_file_in(folder, named, may_choose=True)
    if chosen not in (files := [it.name for it in listed(folder) if it.suffix == ".py"]):
        raise InputError(f"{named} has no Python file {chosen}.{suggestion(chosen, files)}")
    return folder, folder / chosen


def _unpacked(archive: Path) -> Path:
    """Beside it, where runs find it again. Each content has a folder of its own."""
    folder = archive.with_name(f".{archive.name}") / digest_of_file(archive)[:16]
    try:
        if not folder.is_dir():
            folder.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                unpack(archive, unfinished := Path(scratch, "files"))
                unfinished.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # which another run may have made meanwhile
            raise InputError(f"Cannot unpack {archive} beside itself: {error.strerror}.") from None
    return folder


def bot_file_in(folder: Path, name: str = "", may_choose: bool = False) -> Path:
    """Its bot.py, or its only bot file. None of them is run. Errors call the folder `name`."""
    name = name or folder.name
    if (folder / MAIN_FILE).is_file():
        return folder / MAIN_FILE
    files = [path for path in listed(folder) if path.suffix == ".py" and path.is_file()]
    bots, broken = list[Path](), list[Path]()
    for file in (it for it in files if it.stat().st_size <= _LARGEST_READ):
        try:
            bots += [file] * bool(kind_of_source(file.read_bytes(), file.name))
        except SyntaxError:
            broken.append(file)
    if len(bots) > 1:
        choice = f", or name one, as in {name}::{bots[0].name}" * may_choose
        raise InputError(
            f"{name} has several bot files: {', '.join(it.name for it in bots)}. "
            f"Call the one that plays {MAIN_FILE}{choice}."
        )
    with contextlib.suppress(IndexError):  # loading it will say what is wrong with it
        return (bots or broken or files * (len(files) == 1))[0]
    raise InputError(f"{name} has no {MAIN_FILE}, and no Python file at its top has {LOOKED_FOR}.")


class _Reader(io.BufferedReader):
    """ZipFile reads the list of files in one piece, and makes an object of each line."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > _LARGEST_INDEX:
            raise InputError(TOO_LARGE)
        return super().read(size)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(archive: Path, folder: Path) -> None:
    """Into a new folder, and only once all its names and sizes have passed.

    An OSError is this machine's doing, and an InputError the archive's.
    """
    folder.mkdir()
    try:
        with _Reader(io.FileIO(archive)) as file, ZipFile(file) as zipped:
            for name, member in _without_top_folders(_members(zipped)).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(member) as packed, (folder / name).open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno not in _BAD_NAMES:
            raise
        why = printable(str(getattr(error, "strerror", error)))
        raise InputError(f"{archive.name} cannot be unpacked: {why.removesuffix('.')}.") from None


def _members(zipped: ZipFile) -> dict[str, ZipInfo]:
    """By path. A link stands for the file that it leads to."""
    named = {posixpath.normpath(it.filename.replace("\\", "/")): it for it in zipped.infolist()}
    members, size = dict[str, ZipInfo](), 0
    for name, member in named.items():
        if name.partition("/")[0] in ("", ".."):
            raise InputError(f"{name[:80]} leads out of it.")
        if member.filename.endswith(("/", "\\")) or any(map(is_hidden, name.split("/"))):
            continue
        if _is_link(_readable(member)):
            with zipped.open(member) as link:
                path = posixpath.join(posixpath.dirname(name), link.read(LONGEST_PATH).decode())
            member = _readable(named.get(posixpath.normpath(path), member))
        if _is_link(member) or member.is_dir():
            raise InputError(f"{name[:80]} is not a plain file, or a link to one within the entry.")
        members[name], size = member, size + member.file_size  # past which ZipFile does not read
        check_limits(name, len(members), size)
    return members


def _is_link(member: ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def _readable(member: ZipInfo) -> ZipInfo:
    """ZipFile unpacks the other methods with no bound on memory."""
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("Zip it in the usual way, with deflate and no password.")
    return member


def _without_top_folders(members: dict[str, ZipInfo]) -> dict[str, ZipInfo]:
    top = posixpath.commonpath([posixpath.dirname(name) for name in members] or [""])
    return {name[len(top) :].lstrip("/"): member for name, member in members.items()}
