"""A bot that is a folder or a .zip: which of its files is the bot."""

import contextlib
import os
import tempfile
from pathlib import Path

from evaluator.errors import InputError, suggestion
from tournaments.contests.entrants.archives import is_archive, unpack
from tournaments.contests.entrants.contents import listed
from tournaments.contests.entrants.files import digest_of_file
from tournaments.contests.entrants.kinds import LOOKED_FOR, bot_kind

MAIN_FILE = "bot.py"

_LARGEST_READ = 2 * 10**6  # bytes. A syntax tree takes hundreds of times its source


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
            bots += [file] * bool(bot_kind(file))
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
