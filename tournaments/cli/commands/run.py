import functools
from pathlib import Path
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import PLAY
from tournaments.cli.arguments import RunFolder, argument, complete_bot, complete_spec
from tournaments.cli.commands.improve import tune_and_show
from tournaments.cli.flags import JSON, command
from tournaments.cli.playing import play_and_show, plays
from tournaments.contests.options import declared

_SOURCE = "A TOML file, or alice-vs-bob, shortstack, bob-vs-the-field, icm-test or fullhouse."
Source = Annotated[str, argument("FILE|PRESET", _SOURCE, complete_spec)]
Replacements = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        metavar="BOT",
        help="Replaces the bots; give it for each.",
        autocompletion=complete_bot,
    ),
]
_GAMES, _HANDS = declared.GAMES.but(default=None), declared.HANDS.but(default=None)


@plays(
    "run alice-vs-bob",
    *(_GAMES, _HANDS, *declared.EITHER_GAME, *declared.FIELD, declared.VALUES, declared.GAUNTLET),
    declared.CASH.but(help="Cash, or freezeouts."),
    *(declared.SIZES, declared.RAISE_TO, *declared.SEQUENTIAL_TEST),
    *(declared.PRECISION, *declared.NEW_RUN),
)
def run(source: Source, bot: Replacements = None, **options: Any) -> "tournaments.Result":
    """Play a spec file or a preset. Options given here replace its own.

    A default holds only where the file is silent and its format has no other.
    """
    values = options.pop("values")
    lists = values[0] if values and len(values) == 1 else values or None
    return tournaments.run(source, bots=bot or None, values=lists, **options)


@command(
    PLAY,
    "resume runs/mine --games 20k",
    _GAMES.but(help="Extend the run to this many games in all."),
    _HANDS.but(help="Extend a cash game to this many hands in all."),
    *(declared.PRECISION, declared.WORKERS, declared.CLUSTER, JSON),
)
def resume(run: RunFolder, as_json: bool, **options: Any) -> None:
    """Finish an interrupted run or tuning, or extend a finished run."""
    if Path(run, declared.TUNING_FILE).is_file():
        tune_and_show(None, as_json, out=run, **options)
    else:
        play_and_show(functools.partial(tournaments.resume, run, **options), as_json)
