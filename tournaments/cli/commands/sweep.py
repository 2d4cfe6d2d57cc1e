from typing import TYPE_CHECKING, Annotated, Any

import typer

import tournaments
from tournaments.cli.arguments import bot_argument
from tournaments.cli.contests import EITHER_GAME, FIELD, Values
from tournaments.cli.playing import NEW_RUN, VENUE, Text, option, plays

if TYPE_CHECKING:
    from tournaments.results import Result

LENGTH = {
    "hands": Annotated[Text, option("N", "Hands for each setting, at each table.", "300,000")],
    "games": Annotated[Text, option("N", "Or games.", "6,000 freezeouts")],
}


@plays(
    "sweep 'mine.py(threshold=?)' --values 0.5:0.7:0.05 --against bob",
    FIELD,
    LENGTH,
    EITHER_GAME,
    NEW_RUN,
    VENUE,
)
def sweep(
    bot: Annotated[str, bot_argument("BOT", "With name=? for each parameter to vary.")],
    more_values: Annotated[list[str] | None, typer.Argument(metavar="VALUE", hidden=True)] = None,
    values: Values = None,
    **options: Any,
) -> "Result":
    """Try a bot's parameters on the same cards, and confirm the best on fresh deals.

    Without a field, each setting plays the bot as it is by default.
    """
    if more_values and len(values or ()) != 1:
        raise typer.BadParameter("sweep takes one bot, and commas between the values of a list.")
    one_list = values and (more_values or bot.count("?") == 1)
    given = " ".join([*(values or ()), *(more_values or ())]) if one_list else values
    return tournaments.sweep(bot, values=given, **options)
