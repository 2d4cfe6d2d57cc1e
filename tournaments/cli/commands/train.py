"""`railbird train` and `strategy`: making a bot's strategy, and looking at one."""

import shlex
import sys
from typing import Annotated, Any

import tournaments
from tournaments.cli.app import BOTS, console, print_either
from tournaments.cli.arguments import argument
from tournaments.cli.flags import JSON, command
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
    "train --stack 40bb --ante 1 --to mine.npz",
    Option("to", "FILE", "Where to write the strategy.", "blueprint.npz"),
    *declared.TRAINING,
    *(it.but(panel=_NET) for it in _OF_A_NET),
    declared.WORKERS.but(help="Threads or processes that train."),
    JSON,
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
    JSON,
)
def strategy(
    file: Annotated[str | None, argument("FILE", "A blueprint from train.")] = None,
    *,
    as_json: bool,
    **options: Any,
) -> None:
    """Show what a bot does in a spot, with each starting hand."""
    from tournaments.views.answers.training import strategy_view
    from tournaments.views.terminal.progress import progress_bar

    with progress_bar(console(stderr=True), "Asking") as watch:
        grids = tournaments.strategy(file, watch=watch, **options)
    print_either(as_json, grids.to_json(), strategy_view(grids))
