"""The commands that each play one format."""

from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.arguments import Bots, bot_argument
from tournaments.cli.playing import plays
from tournaments.contests.options import declared
from tournaments.contests.options.declared import EITHER_GAME, FIELD, FREEZEOUTS, NEW_RUN, PRECISION


@plays(
    "match mine.py bob --games 10k --out runs/mine",
    declared.GAMES,
    *FREEZEOUTS,
    declared.STACKS,
    PRECISION,
    *NEW_RUN,
)
def match(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play heads-up freezeouts between two bots."""
    return tournaments.match(*bots, **options)


@plays(
    "cash mine.py station random --hands 1m",
    declared.HANDS,
    *declared.CASH_GAMES,
    PRECISION,
    *NEW_RUN,
)
def cash(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play hands at one table of 2 to 10, with the stacks reset or carried."""
    return tournaments.cash(*bots, **options)


@plays(
    "league mine.py alice bob station --games 2000",
    *(declared.LEAGUE_GAMES, declared.GAUNTLET, declared.LEAGUE_CASH, declared.LEAGUE_HANDS),
    *(declared.LEAGUE_SEATS, *EITHER_GAME, PRECISION, *NEW_RUN),
)
def league(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play a round robin or a gauntlet, heads-up or at drawn tables."""
    return tournaments.league(*bots, **options)


@plays(
    "bracket bob alice@7 --games 10k",
    *(declared.BRACKETS, *FREEZEOUTS, declared.BRACKET_MAX_HANDS, PRECISION, *NEW_RUN),
)
def bracket(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play heads-up knockouts, with random draws and byes."""
    return tournaments.bracket(*bots, **options)


@plays(
    "compare 'mine.py(threshold=0.5)' mine.py --against tag@5",
    *(*FIELD, *declared.SEQUENTIAL_TEST, declared.COMPARE_HANDS, declared.COMPARE_GAMES),
    *(*EITHER_GAME, *NEW_RUN),
)
def compare(
    new: Annotated[str, bot_argument("NEW", "The changed bot.")],
    old: Annotated[str, bot_argument("OLD", "The bot that it should beat.")],
    **options: Any,
) -> "tournaments.Result":
    """Play two bots on the same cards until it is known which is better.

    Without a field they play each other.

    Exit status: 0 better, or no difference beyond the margin; 1 worse; 2 bad input; 3 undecided.
    """
    return tournaments.compare(new, old, **options)


@plays(
    "sweep 'mine.py(threshold=?)' --values 0.5:0.7:0.05 --against bob",
    *(declared.VALUES, *FIELD, declared.SWEEP_HANDS, declared.SWEEP_GAMES, *EITHER_GAME, *NEW_RUN),
)
def sweep(
    bot: Annotated[str, bot_argument("BOT", "With name=? for each parameter to vary.")],
    more_values: Annotated[list[str] | None, typer.Argument(metavar="VALUE", hidden=True)] = None,
    **options: Any,
) -> "tournaments.Result":
    """Try a bot's parameters on the same cards, and confirm the best on fresh deals.

    Without a field, each setting plays the bot as it is by default.
    """
    values = options["values"] or []
    if more_values and len(values) != 1:
        raise typer.BadParameter("sweep takes one bot, and commas between the values of a list.")
    if values and (more_values or bot.count("?") == 1):
        options["values"] = " ".join([*values, *(more_values or ())])
    return tournaments.sweep(bot, **options)
