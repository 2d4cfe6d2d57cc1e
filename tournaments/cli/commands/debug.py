import sys
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import CHECK_FAILED, STUDY, hosting
from tournaments.cli.arguments import RunFolder
from tournaments.cli.flags import command
from tournaments.contests.options.declared import Option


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
