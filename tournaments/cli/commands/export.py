"""`railbird export`: a run's hands or outcomes, for other tools."""

from typing import Annotated

from tournaments.cli.app import STUDY, Json, announce_compiling, app, console, print_json
from tournaments.cli.arguments import RunFolder
from tournaments.cli.playing import Text, option, switch

_WHAT, _WHICH = "What to write", "Which hands"


@app.command(
    rich_help_panel=STUDY,
    epilog="Example: railbird export runs/mine --bot mine.py --losses 20 --to worst.phhs",
)
def export(
    run: RunFolder,
    to: Annotated[
        Text, option("FILE", "Ending in .phhs, .phh, .csv or .jsonl.", "standard output", _WHAT)
    ] = None,
    format: Annotated[
        Text, option("NAME", "phhs, phh, csv or jsonl.", "the file's ending", _WHAT)
    ] = None,
    rows: Annotated[
        Text, option("UNIT", "games, hands or seats.", "games, or hands if filtered", _WHAT)
    ] = None,
    notes: Annotated[
        bool, switch("--notes", "Keep compiled bots' notes too, which is slower.", _WHAT)
    ] = False,
    hands: Annotated[Text, option("N", "Stop after this many.", "all", _WHICH)] = None,
    game: Annotated[Text, option("N", "From 0: 7, 10-19 or 3,10-19.", None, _WHICH)] = None,
    bot: Annotated[
        Text, option("NAME", "It was dealt in; --losses and --faults are its own.", None, _WHICH)
    ] = None,
    street: Annotated[
        Text, option("NAME", "It reached the flop, turn, river or showdown.", None, _WHICH)
    ] = None,
    min_pot: Annotated[Text, option("CHIPS", "As 500 or 50bb.", None, _WHICH)] = None,
    max_pot: Annotated[Text, option("CHIPS", "Likewise.", None, _WHICH)] = None,
    losses: Annotated[Text, option("N", "The biggest losses, worst first.", None, _WHICH)] = None,
    faults: Annotated[bool, switch("--faults", "It had a fault.", _WHICH)] = False,
    as_json: Json = False,
) -> None:
    """Write a run's hands as PHH, or its outcomes as CSV or JSON Lines."""
    from evaluator.errors import InputError
    from tournaments import histories
    from tournaments.views.counter import counter

    to_file = to not in (None, "-")
    if as_json and not to_file:
        raise InputError("--json prints a summary, so it needs --to. Or use --format jsonl.")
    announce_compiling()
    progress = console(stderr=True)
    with counter(progress, "Written", to_file) as show:
        done = histories.export(
            *(run, to, game),
            format=format,
            rows=rows,
            watch=show,
            hands=hands,
            bot=bot,
            street=street,
            min_pot=min_pot,
            max_pot=max_pot,
            losses=losses,
            faults=faults,
            notes=notes,
        )
    if as_json:
        print_json({"run": run, "to": to, "format": done.format, done.unit: done.count})
    elif to_file:
        unit = done.unit.removesuffix("s") if done.count == 1 else done.unit
        console().print(f"Wrote {done.count:,} {unit} to {to}.", soft_wrap=True)
    elif not done.count:
        progress.print("Nothing matches.")
