"""The commands that start, check, tune and train a bot."""

import dataclasses
import shlex
import sys
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import BOTS, CHECK_FAILED, command, console, print_either, progress
from tournaments.cli.arguments import Bot, argument, bot_argument
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option

_NET = "A net for regular"
_OF_A_NET = (
    declared.AGAINST,
    declared.SEATS.but(default=None, help="Filled from the field, or with none by self-play."),
    *(declared.PRACTICE_HANDS, declared.START, declared.MTT, declared.PAYOUTS, declared.STRUCTURE),
    *(declared.STACKS, declared.CARRY, declared.ANY_TABLE, *declared.LIMITS, *declared.ISOLATION),
)


@command(
    BOTS,
    "new mine.py",
    Option("push_fold", "", "A PushFoldBot, which gets exact predictions.", False),
)
def new(
    file: Annotated[str, argument("FILE.py", "A new file.")], push_fold: bool, as_json: bool
) -> None:
    """Write a working bot to start from."""
    from tournaments.views.reports.check import opponents_to_try

    path = str(tournaments.new_bot(file, push_fold=push_fold))
    said = f"Wrote {path}.\n{opponents_to_try(path, push_fold)}"
    print_either(as_json, {"file": path}, said, soft_wrap=True)


@command(
    BOTS,
    "check mine.py",
    *(declared.CHECK_HANDS, declared.CHECK_SEED, *declared.LIMITS),
    *(declared.SANDBOX, declared.PASS_ENV),
)
def check(bot: Bot, as_json: bool, **options: Any) -> None:
    """Try a bot on awkward spots, time it, and see if it compiles."""
    from tournaments.views.reports.check import check_view

    found = tournaments.check(bot, **options)
    # Lines are not wrapped, so that code can be copied whole.
    print_either(as_json, found.to_json(), check_view(found), soft_wrap=True)
    if not found.passed:
        raise typer.Exit(CHECK_FAILED)


@command(BOTS, "bots")
def bots(as_json: bool) -> None:
    """List the built-in bots and their parameters."""
    from rich.table import Table
    from rich.text import Text

    listings = tournaments.built_in_bots()
    table = Table("bot", "kind", "how it plays", box=None, pad_edge=False, header_style="dim")
    for listing in listings:
        given = ", ".join(f"{key}={value!r}" for key, value in listing.parameters.items())
        about = Text.assemble(listing.summary, (f"\n{given}" if given else "", "cyan"))
        table.add_row(Text(listing.name, "bold"), listing.kind, about)
    print_either(as_json, {"bots": list(map(dataclasses.asdict, listings))}, table)


@command(
    BOTS,
    "tune 'mine.py(a=?, b=?)' --between 0:1 --between 0.5:3 --against tag",
    Option("between", "LOW:HIGH", "The two ends, for each ?.", repeats=True),
    *declared.FIELD,
    declared.HANDS.but(help="The whole budget.", in_words="by the kind of bot"),
    declared.GAMES.but(help="Or in freezeouts or tournaments.", in_words="by the kind of bot"),
    *(*declared.EITHER_GAME, declared.SEED, declared.OUT, *declared.LIMITS, declared.WORKERS),
)
def tune(
    bot: Annotated[str, bot_argument("BOT", "With name=? for each parameter to search.")],
    as_json: bool,
    **options: Any,
) -> None:
    """Search many parameters, and measure the winner on fresh deals.

    Without a field, each setting plays the bot as it is by default.
    """
    tune_and_show(bot, as_json, **options)


def tune_and_show(bot: str | None, as_json: bool, **options: Any) -> None:
    from tournaments.views.answers.tuning import tuning_progress, tuning_view

    with tuning_progress(console(stderr=True)) as watch:
        made = tournaments.tune(bot, watch=watch, **options)
    print_either(as_json, made.to_json(), tuning_view(made), soft_wrap=True)


@command(
    BOTS,
    "train --stack 40bb --ante 1 --to mine.npz",
    Option("to", "FILE", "Where to write the strategy.", "blueprint.npz"),
    *declared.TRAINING,
    *(it.but(panel=_NET) for it in _OF_A_NET),
    declared.WORKERS.but(help="Threads or processes that train."),
)
def train(to: str, as_json: bool, **options: Any) -> None:
    """Train a net that beats a field, or a heads-up blueprint."""
    from tournaments.views.answers.training import training_progress, training_summary

    try:
        unit = "hands" if options["against"] or options["seats"] else "deals"
        with training_progress(console(stderr=True), unit) as watch:
            made = tournaments.train(to, watch=watch, on_practice=watch, **options)
    except KeyboardInterrupt as stop:
        stop.add_note(f"To go on from the last checkpoint: railbird {shlex.join(sys.argv[1:])}")
        raise
    print_either(as_json, made.to_json(), training_summary(made), soft_wrap=True)


@command(
    BOTS,
    "strategy --bot regular --seats 6 --after 'raise 6, fold' --hole AhKd",
    Option("bot", "BOT", "Any bot. By default blueprint, or regular at three seats or more."),
    Option("after", "ACTIONS", "The hand so far, as 'raise 6, call'."),
    Option("board", "CARDS", "3, 4 or 5 cards."),
    Option("hole", "CARDS", "Give this hand's chances alone, in figures."),
    *declared.STRATEGY,
)
def strategy(
    file: Annotated[str | None, argument("FILE", "A blueprint from train.")] = None,
    *,
    as_json: bool,
    **options: Any,
) -> None:
    """Show what a bot does in a spot, with each starting hand."""
    from tournaments.views.answers.training import strategy_view

    with progress("Asking") as watch:
        grids = tournaments.strategy(file, watch=watch, **options)
    print_either(as_json, grids.to_json(), strategy_view(grids))
