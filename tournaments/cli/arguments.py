"""The arguments that name bots, runs and specs, and what the shell offers for each."""

from pathlib import Path
from typing import Annotated, Any

import typer

# Names come from listing folders, since importing the roster would make every Tab wait for numba.
_PACKAGE = Path(__file__).resolve().parent.parent
_ROSTER, _PRESETS = _PACKAGE.parent / "bots", _PACKAGE / "presets"
_SOURCE = "A TOML file, or alice-vs-bob, shortstack, bob-vs-the-field, icm-test or fullhouse."
_REPLACES = "Replaces the bots; give it for each."


def _offered(incomplete: str, folder: Path, suffix: str) -> list[str]:
    """Ours by name, and the user's files. With none, the shell offers paths as it usually does."""
    ours = [file.stem for file in folder.glob(f"[!_]*{suffix}")]
    theirs = [file.name for file in Path().glob(f"*{suffix}")]
    return sorted(name for name in ours + theirs if name.startswith(incomplete))


def _complete_bot(incomplete: str) -> list[str]:
    return _offered(incomplete, _ROSTER, ".py")


def _complete_spec(incomplete: str) -> list[str]:
    return _offered(incomplete, _PRESETS, ".toml")


def argument(metavar: str, help: str, complete: Any = None) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False, autocompletion=complete)


def bot_argument(metavar: str, help: str) -> Any:
    return argument(metavar, help, _complete_bot)


Bot = Annotated[str, bot_argument("BOT", "As tag, mine.py or 'mine.py(threshold=0.7)'.")]
Bots = Annotated[
    list[str],
    bot_argument(
        "BOT", "As alice, mine.py, 'mine.py::Careful(threshold=0.7)', tag@8 or hero=mine.py."
    ),
]
Replacements = Annotated[
    list[str] | None,
    typer.Option("--bot", metavar="BOT", help=_REPLACES, autocompletion=_complete_bot),
]
Source = Annotated[str, argument("FILE|PRESET", _SOURCE, _complete_spec)]
RunOrFile = Annotated[str, argument("RUN|FILE", "A run's folder, or hand histories.")]
RunFolder = Annotated[str, argument("RUN", "A run's folder.")]
