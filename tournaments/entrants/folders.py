"""A bot that is a folder: which of its files is the bot."""

import contextlib
from pathlib import Path

from evaluator.support.errors import InputError
from tournaments.entrants.kinds import LOOKED_FOR, bot_kind

MAIN_FILE = "bot.py"


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def listed(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_hidden(path.name))


def bot_file_in(folder: Path, name: str = "") -> Path:
    """Its bot.py, or its only bot file. None of them is run. Errors call the folder `name`."""
    name = name or folder.name
    if (folder / MAIN_FILE).is_file():
        return folder / MAIN_FILE
    files = [path for path in listed(folder) if path.suffix == ".py" and path.is_file()]
    bots, broken = list[Path](), list[Path]()
    for file in files:
        try:
            bots += [file] * bool(bot_kind(file))
        except SyntaxError:
            broken.append(file)
    if len(bots) > 1:
        raise InputError(
            f"{name} has several bot files: {', '.join(it.name for it in bots)}. "
            f"Call the one that plays {MAIN_FILE}."
        )
    with contextlib.suppress(IndexError):  # loading it will say what is wrong with it
        return (bots or broken or files * (len(files) == 1))[0]
    raise InputError(f"{name} has no {MAIN_FILE}, and no Python file at its top has {LOOKED_FOR}.")
