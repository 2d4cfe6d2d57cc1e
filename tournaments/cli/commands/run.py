from typing import TYPE_CHECKING, Annotated, Any

import typer

import tournaments
from tournaments.cli.luck import LUCK
from tournaments.cli.playing import (
    NEW_RUN,
    PRECISION,
    STAKES,
    VENUE,
    RunFolder,
    Text,
    option,
    plays,
)
from tournaments.cli.structure import STRUCTURE

if TYPE_CHECKING:
    from tournaments.results import Result


@plays("run alice-vs-bob", STAKES, STRUCTURE, LUCK, PRECISION, NEW_RUN, VENUE)
def run(
    source: Annotated[
        str, typer.Argument(metavar="FILE|PRESET", help="A TOML file, or a preset's name.")
    ],
    games: Annotated[Text, option("N", "How many games.")] = None,
    hands: Annotated[Text, option("N", "How many hands, in a cash game.")] = None,
    bot: Annotated[list[str] | None, option("BOT", "Replaces the bots; give it for each.")] = None,
    **options: Any,
) -> "Result":
    """Play a spec file or a preset. Options given here replace its own."""
    return tournaments.run(source, games=games, hands=hands, bots=bot or None, **options)


@plays("resume runs/20260101-120000-match --games 1m", PRECISION, VENUE)
def resume(
    run: RunFolder,
    games: Annotated[Text, option("N", "Extend the run to this many games in all.")] = None,
    hands: Annotated[Text, option("N", "Extend a cash game to this many hands in all.")] = None,
    **options: Any,
) -> "Result":
    """Finish an interrupted run, or extend a finished one."""
    return tournaments.resume(run, games=games, hands=hands, **options)
