"""Unpacking a bot that is a .zip. Nothing is written until all its names and sizes have passed."""

import errno
import io
import posixpath
import shutil
import stat
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from evaluator.errors import InputError, printable
from tournaments.contests.entrants.contents import LONGEST_PATH, TOO_LARGE, check_limits, is_hidden

_LARGEST_INDEX = 20 * 10**6  # bytes, of its list of files
_DAMAGE = BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError
_BAD_NAMES = errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.EINVAL


class _Reader(io.BufferedReader):
    """ZipFile reads the list of files in one piece, and makes an object of each line."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > _LARGEST_INDEX:
            raise InputError(TOO_LARGE)
        return super().read(size)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(archive: Path, folder: Path) -> None:
    """Into a new folder. An OSError is this machine's doing, and an InputError the archive's."""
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
