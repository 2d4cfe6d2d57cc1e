from typing import TYPE_CHECKING, Annotated, Any

import typer

import tournaments
from tournaments.cli.arguments import RunFolder, complete_bot, complete_spec
from tournaments.cli.contests import EITHER_GAME, FIELD, TEST, Values
from tournaments.cli.playing import (
    GAME,
    NEW_RUN,
    PRECISION,
    VENUE,
    Flag,
    Text,
    option,
    plays,
    switch,
)

if TYPE_CHECKING:
    from tournaments.results import Result


Source = Annotated[
    str,
    typer.Argument(
        metavar="FILE|PRESET",
        help="A TOML file, or a preset: alice-vs-bob, shortstack or bob-vs-the-field.",
        autocompletion=complete_spec,
    ),
]
Replacements = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        metavar="BOT",
        help="Replaces the bots; give it for each.",
        autocompletion=complete_bot,
        rich_help_panel=GAME,
    ),
]
OF_ONE_FORMAT = {
    "seats": Annotated[Text, option("N", "At each table of a tournament.")],
    "payouts": Annotated[Text, option("SHARES", "As 50/30/20, winner-takes-all or a CSV file.")],
    "gauntlet": Annotated[Flag, switch("--gauntlet", "In a league, the first bot meets the rest.")],
    "cash": Annotated[Flag, switch("--cash/--match", "Cash, or freezeouts.")],
    "sizes": Annotated[Text, option("N,...", "The entrants of bob-vs-the-field, as 8,64,512.")],
    "raise_to": Annotated[Text, option("CHIPS", "The cutoff's raise in shortstack, as 3bb.")],
}


@plays("run alice-vs-bob", EITHER_GAME, FIELD, OF_ONE_FORMAT, TEST, PRECISION, NEW_RUN, VENUE)
def run(
    source: Source,
    games: Annotated[Text, option("N", "How many games.")] = None,
    hands: Annotated[Text, option("N", "How many hands, in a cash game.")] = None,
    bot: Replacements = None,
    values: Values = None,
    **options: Any,
) -> "Result":
    """Play a spec file or a preset. Options given here replace its own.

    A default holds only where the file is silent and its format has no other.
    """
    lists = values[0] if values and len(values) == 1 else values or None
    return tournaments.run(
        source, games=games, hands=hands, bots=bot or None, values=lists, **options
    )


@plays("resume runs/mine --games 20k", PRECISION, VENUE)
def resume(
    run: RunFolder,
    games: Annotated[Text, option("N", "Extend the run to this many games in all.")] = None,
    hands: Annotated[Text, option("N", "Extend a cash game to this many hands in all.")] = None,
    **options: Any,
) -> "Result":
    """Finish an interrupted run, or extend a finished one."""
    return tournaments.resume(run, games=games, hands=hands, **options)
