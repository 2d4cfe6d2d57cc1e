"""`railbird export`: a run's hands or outcomes, for other tools."""

from typing import Any

import tournaments
from tournaments.cli.app import STUDY, console, print_json, refuse
from tournaments.cli.arguments import RunFolder
from tournaments.cli.flags import JSON, command
from tournaments.contests.options.declared import Option

_WHAT, _WHICH = "What to write", "Which hands"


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
    JSON,
)
def export(run: RunFolder, as_json: bool, **options: Any) -> None:
    """Write a run's hands as PHH or PokerStars text, or as rows."""
    from tournaments.views.terminal.progress import progress_bar

    to = options["to"]
    to_file = to not in (None, "-")
    if as_json and not to_file:
        refuse("--json prints a summary, so it needs --to. Or use --format jsonl.")
    progress = console(stderr=True)
    with progress_bar(progress, "Written", to_file) as show:
        done = tournaments.export(run, watch=show, **options)
    if as_json:
        print_json({"run": run, "to": to, "format": done.format, done.unit: done.count})
    elif to_file:
        unit = done.unit.removesuffix("s") if done.count == 1 else done.unit
        console().print(f"Wrote {done.count:,} {unit} to {to}.", soft_wrap=True)
    elif not done.count:
        progress.print("Nothing matches.")
