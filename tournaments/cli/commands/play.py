"""The commands that play."""

import contextlib
import functools
import os
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli import arguments
from tournaments.cli.app import (
    CHECK_FAILED,
    INTERRUPTED,
    PLAY,
    command,
    console,
    hosting,
    print_either,
    refuse,
)
from tournaments.cli.arguments import Bot, Bots, RunFolder, argument, bot_argument
from tournaments.cli.commands.bots import tune_and_show
from tournaments.cli.playing import play_and_show, plays, show_ladder
from tournaments.contests.options import declared
from tournaments.contests.options.declared import EITHER_GAME, FREEZEOUTS, NEW_RUN, Option
from tournaments.views.terminal.waiting import now_waiting_for

_WATCH = Option("watching", "--watch", "Show one tournament at human speed.")
_FOLLOW = Option("follow", "BOT", "Watch this bot's table, and see its cards.")

_GAMES, _HANDS = declared.GAMES.but(default=None), declared.HANDS.but(default=None)
_SIT_AND_GO = "In a sit-and-go"
_TOURNAMENT = declared.MTT_STRUCTURE, declared.LEVEL_HANDS, declared.START_LEVEL, declared.PAYOUTS


@plays(
    "match mine.py bob --games 10k --out runs/mine",
    *(declared.GAMES, *FREEZEOUTS, declared.STACKS, declared.PRECISION, *NEW_RUN),
)
def match(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play heads-up freezeouts between two bots."""
    return tournaments.match(*bots, **options)


@plays(
    "cash mine.py station random --hands 1m",
    *(declared.HANDS, *declared.CASH_GAMES, declared.PRECISION, *NEW_RUN),
)
def cash(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play hands at a table of 2 to 10, with stacks reset or carried."""
    return tournaments.cash(*bots, **options)


@plays(
    "mtt mine.py tag@179 --games 1000",
    *(declared.TOURNAMENTS, declared.SEATS, declared.PAYOUTS, *FREEZEOUTS, declared.MTT_STACK),
    *(declared.MTT_BLINDS, declared.MTT_STRUCTURE, declared.MTT_MAX_HANDS, declared.STACKS),
    *(declared.PRECISION, _WATCH.but(panel=declared.RUNNING), _FOLLOW.but(panel=declared.RUNNING)),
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


@plays(
    "league mine.py alice bob station --games 2000",
    *(declared.LEAGUE_GAMES, declared.GAUNTLET, declared.LEAGUE_CASH, declared.LEAGUE_HANDS),
    *(declared.LEAGUE_SEATS, *EITHER_GAME, declared.PRECISION, *NEW_RUN),
)
def league(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play a round robin or a gauntlet, heads-up or at drawn tables."""
    return tournaments.league(*bots, **options)


@plays(
    "bracket bob alice@7 --games 10k",
    *(declared.BRACKETS, *FREEZEOUTS, declared.BRACKET_MAX_HANDS, declared.PRECISION, *NEW_RUN),
)
def bracket(bots: Bots, **options: Any) -> "tournaments.Result":
    """Play heads-up knockouts, with random draws and byes."""
    return tournaments.bracket(*bots, **options)


@plays(
    "compare 'mine.py(threshold=0.5)' mine.py --against tag@5",
    *(*declared.FIELD, *declared.SEQUENTIAL_TEST, declared.COMPARE_HANDS, declared.COMPARE_GAMES),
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
    *(
        declared.VALUES,
        *declared.FIELD,
        declared.SWEEP_HANDS,
        declared.SWEEP_GAMES,
        *EITHER_GAME,
        *NEW_RUN,
    ),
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
    "run alice-vs-bob",
    *(_GAMES, _HANDS, *EITHER_GAME, *declared.FIELD, declared.VALUES, declared.GAUNTLET),
    declared.CASH.but(help="Cash, or freezeouts."),
    *(declared.SIZES, declared.RAISE_TO, *declared.SEQUENTIAL_TEST),
    *(declared.PRECISION, *NEW_RUN),
)
def run(
    source: arguments.Source, bot: arguments.Replacements = None, **options: Any
) -> "tournaments.Result":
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
    *(declared.PRECISION, declared.WORKERS, declared.CLUSTER),
)
def resume(run: RunFolder, as_json: bool, **options: Any) -> None:
    """Finish an interrupted run or tuning, or extend a finished run."""
    if Path(run, declared.TUNING_FILE).is_file():
        tune_and_show(None, as_json, out=run, **options)
    else:
        play_and_show(functools.partial(tournaments.resume, run, **options), as_json)


@command(
    PLAY,
    "connect mine.py localhost 18791 --game holdem.nolimit.2p.game",
    Option("seed", "N", "The bot's own.", in_words="drawn"),
    *(declared.SANDBOX, declared.PASS_ENV),
)
def connect(
    bot: Bot,
    host: Annotated[str, argument("HOST", "The dealer's machine.")],
    port: Annotated[str, argument("PORT", "This seat's port.")],
    game: Annotated[str, typer.Option(metavar="FILE", help="The dealer's .game file.")],
    seed: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play a bot on an ACPC dealer, until the dealer hangs up."""
    from evaluator.errors import printable

    hosting.set()
    with contextlib.redirect_stdout(sys.stderr):
        match = tournaments.connect(bot, host, port, game=game, seed=seed, **options)
    row = match.standing
    said = f"{row.bot} played {match.hands:,} hands for {match.chips:+,} chips"
    if match.hands:
        said += f": {row.value:+,.1f} bb/100 (95%: {row.low:+,.1f} to {row.high:+,.1f})"
    said += f", with {row.faults or 'no'} faults."
    print_either(as_json, match.to_json(), said, soft_wrap=True)
    for fault in match.faults:
        account = f"Hand {fault.hand}: {fault.kind}: {fault.message}\n{fault.traceback}"
        print(printable(account.rstrip()), file=sys.stderr)
    if not match.complete:
        print("railbird: the match was cut short.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED if match.interrupted else CHECK_FAILED)


def _either_way(switch: Option, remark: str = "") -> Option:
    return switch.but(metavar=f"{switch.flag}/--no-{switch.name}", help=switch.help + remark)


@command(
    PLAY,
    "ladder entries --out club --cash --mark tag",
    *(declared.MARK, declared.RETRY, declared.LEAGUE_GAMES, declared.LEAGUE_CASH),
    *(declared.LEAGUE_HANDS, *EITHER_GAME, declared.PRECISION, *NEW_RUN),
    *(declared.LADDER_STRUCTURE, declared.LADDER_LEVEL_HANDS, declared.LADDER_MAX_HANDS),
    *(declared.LEAGUE_SEATS, declared.PRESET, declared.ALLOWANCE, declared.TRUSTED),
    declared.OUT.but(help="The club's folder, new or not.", default="club", in_words=""),
    _either_way(declared.STRICT.but(help="Set an entry aside for any fault.")),
    *(_either_way(it, " Default: on.") for it in (declared.ISOLATE, declared.SANDBOX)),
    *map(_either_way, (declared.STYLES, declared.RECORD)),
)
def ladder(
    entries: Annotated[str, argument("ENTRIES", "A folder with a file or folder for each bot.")],
    out: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Play a club's new and changed entries, and write its site.

    The club remembers its options, so later calls need none.
    """
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))  # the club survives a kill
    from tournaments.views.standings.leaderboard import LiveBoard

    screen = console(stderr=True)
    tell = functools.partial(screen.print, style="dim", soft_wrap=True)
    try:
        with LiveBoard(screen, names_seed=False) as board:
            result = tournaments.ladder(entries, out, watch=board, tell=tell, **options)
    except (tournaments.Interrupted, tournaments.RunError) as stop:
        if isinstance(stop.result, tournaments.LadderResult):
            show_ladder(stop.result, as_json)
        if isinstance(stop, tournaments.Interrupted):
            stop.add_note("Run it again to go on.")
        raise
    show_ladder(result, as_json)


@plays(
    "play shark tag@4",
    Option("hands", "N", "In cash, stop after this many.", in_words="2,000, the most"),
    declared.STACK.but(in_words="200; 1,500 in a sit-and-go"),
    *(declared.BLINDS, declared.ANTE, declared.BIG_BLIND_ANTE, declared.CARRY),
    Option("sit_and_go", "", "Play a tournament at one table, not cash.", False, _SIT_AND_GO),
    *(option.but(panel=_SIT_AND_GO) for option in (*_TOURNAMENT, declared.STACKS)),
    declared.PACE.but(help="For each action."),
    *(declared.SEED, declared.OUT, *declared.LIMITS, *declared.ISOLATION),
)
def play(bots: Bots, **options: Any) -> "tournaments.Result":
    """Take a seat yourself, against 1 to 9 bots."""
    from tournaments.views.hands.sitting import sit

    del options["watch"]  # it has a screen of its own
    return sit(*bots, **options)
