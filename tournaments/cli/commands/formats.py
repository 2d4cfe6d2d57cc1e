"""The commands that each play one format."""

import signal
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import console, refuse
from tournaments.cli.arguments import Bots, bot_argument
from tournaments.cli.playing import plays
from tournaments.contests.options import declared
from tournaments.contests.options.declared import EITHER_GAME, FIELD, FREEZEOUTS, NEW_RUN, PRECISION
from tournaments.views.terminal.waiting import now_waiting_for

_WATCH = declared.Option("watching", "--watch", "Show one tournament at human speed.")
_FOLLOW = declared.Option("follow", "BOT", "Watch this bot's table, and see its cards.")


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
    """Play hands at a table of 2 to 10, with stacks reset or carried."""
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
    """Try values of a parameter, and confirm the best on fresh deals.

    Without a field, each setting plays the bot as it is by default.
    """
    values = options["values"] or []
    if more_values and len(values) != 1:
        raise typer.BadParameter("sweep takes one bot, and commas between the values of a list.")
    if values and (more_values or bot.count("?") == 1):
        options["values"] = " ".join([*values, *(more_values or ())])
    return tournaments.sweep(bot, **options)


@plays(
    "mtt mine.py tag@179 --games 1000",
    *(declared.TOURNAMENTS, declared.SEATS, declared.PAYOUTS, *FREEZEOUTS, declared.MTT_STACK),
    *(declared.MTT_BLINDS, declared.MTT_STRUCTURE, declared.MTT_MAX_HANDS, declared.STACKS),
    *(PRECISION, _WATCH.but(panel=declared.RUNNING), _FOLLOW.but(panel=declared.RUNNING)),
    *(declared.PACE, *NEW_RUN),
)
def mtt(context: typer.Context, bots: Bots, **options: Any) -> "tournaments.Result":
    """Play multi-table tournaments. One table is a sit-and-go."""
    watching, follow, pace = map(options.pop, ("watching", "follow", "pace"))
    if watching or follow is not None or pace is not None:
        return _watch_one(bots, follow, pace, options, context.params["as_json"])
    return tournaments.mtt(*bots, **options)


def _watch_one(
    bots: list[str], follow: str | None, pace: Any, options: dict[str, Any], as_json: bool
) -> "tournaments.Result":
    """It is played first as any run is, so that a bot that hangs cannot hang the showing."""
    from tournaments.contests.options.reading import Options
    from tournaments.running.spec import Spec
    from tournaments.study.analysis.rounds import tournament_rounds
    from tournaments.study.analysis.selection import bot_named
    from tournaments.views.hands.tournament import show_tournament

    if options["games"] not in (None, "1") or options["precision"]:
        refuse("--watch shows one tournament, so leave out --games and --precision.")
    seconds = pace and Options({"pace": pace}).positive(declared.PACE, or_zero=True)
    if follow is not None:  # a misspelt name is refused before anything is played
        bot_named(Spec({"format": "mtt", "bots": bots}), follow)
    playing = lambda _: now_waiting_for("Playing the tournament, to show it")  # noqa: E731
    result = tournaments.mtt(*bots, **options | {"games": 1, "watch": playing})
    signal.signal(signal.SIGINT, signal.default_int_handler)  # so that the screen is put right
    try:
        show_tournament(console(stderr=as_json), tournament_rounds(result.run, 0, follow), seconds)
    except tournaments.NotRepeatable as why:
        console(stderr=True).print(f"The tournament cannot be shown. {why}", soft_wrap=True)
    except KeyboardInterrupt:
        raise tournaments.Interrupted(result) from None
    return result
