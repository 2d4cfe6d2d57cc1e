"""The commands that study a stored run, or files of hands."""

import itertools
import sys
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import (
    BAD_INPUT,
    CHECK_FAILED,
    STUDY,
    command,
    console,
    hosting,
    print_either,
    print_json,
    progress,
    refuse,
)
from tournaments.cli.arguments import RunFolder, RunOrFile, argument
from tournaments.cli.playing import show
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.views.terminal.waiting import now_waiting_for, waiting

_SAMPLING = (
    declared.SAMPLE,
    Option("all_games", "--all", "Look at every game, not a sample.", False),
)

_WHAT, _WHICH = "What to write", "Which hands"

_ALL = Option("every", "--all", "List every hand that does not agree, as it is found.", False)


@command(
    STUDY,
    "report runs/mine --html",
    Option("bot", "NAME", "Break down only this bot's results."),
    *_SAMPLING,
    Option("html", "", "Write one page, with plots.", False),
    Option("to", "FILE", "The page.", in_words="RUN/report.html"),
)
def report(run: RunOrFile, html: bool, to: str | None, as_json: bool, **options: Any) -> None:
    """Show a run's standings, and where each bot won and lost.

    A run need not be finished: a sample of its games is played again. A file is read whole.
    """
    from tournaments.views.reports import page
    from tournaments.views.reports.report import breakdown_views

    if html or to:
        page.check_ready(to)
    with progress("Looking through the games") as watch:
        made = tournaments.report(run, watch=watch, **options)
    written, screen = None, console()
    if html or to:
        with waiting("Drawing the plots"):
            written = page.write_page(made, to)
    for remark in made.remarks:
        console(stderr=True).print(remark, style="yellow", soft_wrap=True)
    if as_json:
        print_json(made.to_json() | ({"page": str(written)} if written else {}))
        return
    for part in () if written else breakdown_views(made):
        screen.print(part, soft_wrap=isinstance(part, str))
    if made.result:
        show(made.result, as_json=False)
    if written:
        screen.print(f"The page is in {written}", soft_wrap=True)


@command(
    STUDY,
    "replay runs/mine --worst --bot mine.py",
    Option("game", "N", "A run's game, from 0.", in_words="0"),
    Option("hand", "N", "A game's hand, from 0, a file's, from 1, or a site's number."),
    Option("bot", "NAME", "Only the hands of this bot or player."),
    Option("worst", "", "The costliest hand of --bot, or of the first bot."),
    *_SAMPLING,
    Option("plain", "", "Print it, as in a pipe.", False),
)
def replay(source: RunOrFile, plain: bool, **options: Any) -> None:
    """Step through a hand or a whole game. In a pipe, print it."""
    from rich.text import Text

    from evaluator.errors import on_one_line
    from tournaments.views.hands.replay import HandPanel, step_through

    if options["worst"]:
        now_waiting_for("Looking for the costliest hands")
    chosen = tournaments.replay(source, **options)
    screen = console()
    if not plain and sys.stdin.isatty() and sys.stdout.isatty() and not screen.is_dumb_terminal:
        step_through(screen, (HandPanel(it, title) for title, it in chosen.hands), chosen.start)
    else:
        for place, (title, each) in enumerate(chosen.asked_for()):
            screen.line(bool(place))
            for part in HandPanel(each, title).story():
                screen.print(part, soft_wrap=isinstance(part, Text))
    for reason in chosen.passed_over:
        console(stderr=True).print(f"Passed over: {on_one_line(reason)}", soft_wrap=True)


@command(
    STUDY,
    "debug runs/mine --game 17 --pdb",
    Option("pdb", "", "Open pdb where a bot raises.", False),
    Option("unforced", "", "Make the calls that hung or crashed, too.", False),
)
def debug(
    run: RunFolder,
    pdb: bool,
    unforced: bool,
    game: Annotated[int, typer.Option(metavar="N", help="The game's number, from 0.")] = 0,
) -> None:
    """Play one game again as plain Python, where print and pdb work."""
    faults = []

    def show(fault: Any, error: BaseException) -> None:
        faults.append(fault)
        print(f"Hand {fault.hand}: {fault.kind}: {fault.message}")
        if fault.traceback:
            print(fault.traceback)
        if pdb and error.__traceback__:
            import pdb as debugger

            debugger.post_mortem(error.__traceback__)

    hosting.set()
    same = tournaments.debug(run, game, on_fault=show, unforced=unforced)
    kinds = f"{len(faults)} kind{'s' * (len(faults) > 1)} of fault" if faults else "no fault"
    print(f"Game {game} was played again, with {kinds}.")
    if not same:
        print(
            "Its outcome is not the stored one: a bot has changed or is not repeatable.",
            file=sys.stderr,
        )
        raise typer.Exit(CHECK_FAILED)


@command(
    STUDY,
    "export runs/mine --bot mine.py --losses 20 --to worst.phhs",
    Option("to", "FILE", "Ending in .phhs, .phh, .txt, .csv or .jsonl.", "standard output", _WHAT),
    Option("format", "NAME", "phhs, phh, stars, csv or jsonl.", "the file's ending", _WHAT),
    Option("rows", "UNIT", "games, hands or seats.", "games, or hands if filtered", _WHAT),
    Option("notes", "", "Keep compiled bots' notes too, which is slower.", False, _WHAT),
    Option("hands", "N", "Stop after this many.", "all", _WHICH),
    Option("game", "N", "From 0: 7, 10-19 or 3,10-19.", None, _WHICH),
    Option("bot", "NAME", "It was dealt in; --losses and --faults are its own.", None, _WHICH),
    Option("street", "NAME", "It reached the flop, turn, river or showdown.", None, _WHICH),
    Option("min_pot", "CHIPS", "As 500 or 50bb.", None, _WHICH),
    Option("max_pot", "CHIPS", "Likewise.", None, _WHICH),
    Option("losses", "N", "The biggest losses, worst first.", None, _WHICH),
    Option("faults", "", "It had a fault.", False, _WHICH),
)
def export(run: RunFolder, as_json: bool, **options: Any) -> None:
    """Write a run's hands as PHH or PokerStars text, or as rows."""
    to = options["to"]
    to_file = to not in (None, "-")
    if as_json and not to_file:
        refuse("--json prints a summary, so it needs --to. Or use --format jsonl.")
    with progress("Written", to_file) as show:
        done = tournaments.export(run, watch=show, **options)
    if as_json:
        print_json({"run": run, "to": to, "format": done.format, done.unit: done.count})
    elif to_file:
        unit = done.unit.removesuffix("s") if done.count == 1 else done.unit
        console().print(f"Wrote {done.count:,} {unit} to {to}.", soft_wrap=True)
    elif not done.count:
        console(stderr=True).print("Nothing matches.")


@command(STUDY, "verify worst.phhs", _ALL)
def verify(
    files: Annotated[list[str], argument("FILE", "PHH, PokerStars or GGPoker files, or folders.")],
    every: bool,
    as_json: bool,
) -> None:
    """Replay hand histories through the rules, and check how they end."""
    from harness import histories
    from tournaments.views.hands.verification import verdict_view, verification_view

    listing, seen = console(stderr=as_json), itertools.count(1)
    with progress("Hands", not every) as show:

        def watch(verdict: Any) -> None:
            show(next(seen))
            if every and verdict.kind != "agree":
                listing.print(verdict_view(verdict))

        found = histories.verify(*files, watch=watch)
    if found.hands:
        print_either(as_json, found.to_json(), verification_view(found, not every))
    for why in found.bad_files:
        print(f"railbird: {why}", file=sys.stderr)
    if not found.passed:
        raise typer.Exit(BAD_INPUT if found.bad_files else CHECK_FAILED)


@command(
    STUDY,
    "review runs/mine --bot mine.py",
    Option("bot", "NAME", "Whose decisions to price.", in_words="the first of your own"),
    declared.SAMPLE.but(in_words="up to 600,000, by the bots' speed"),
)
def review(run: RunFolder, as_json: bool, **options: Any) -> None:
    """Find a bot's costliest decisions, and what would have won more."""
    from tournaments.views.reports.report import review_view

    with progress("Pricing the decisions") as watch:
        made = tournaments.review(run, watch=watch, **options)
    print_either(as_json, made.to_json(), review_view(made), soft_wrap=True)
