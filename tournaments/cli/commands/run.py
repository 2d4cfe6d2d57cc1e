from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.arguments import RunFolder, argument, complete_bot, complete_spec
from tournaments.cli.playing import plays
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


@plays(
    "resume runs/mine --games 20k",
    _GAMES.but(help="Extend the run to this many games in all."),
    _HANDS.but(help="Extend a cash game to this many hands in all."),
    *(declared.PRECISION, declared.WORKERS, declared.CLUSTER),
)
def resume(run: RunFolder, **options: Any) -> "tournaments.Result":
    """Finish an interrupted run, or extend a finished one."""
    return tournaments.resume(run, **options)
