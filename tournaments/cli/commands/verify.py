"""`railbird verify`: PHH files through the engine's rules."""

import itertools
import sys
from typing import Annotated, Any

import typer

from tournaments.cli.app import (
    BAD_INPUT,
    CHECK_FAILED,
    STUDY,
    Json,
    announce_compiling,
    app,
    console,
    print_json,
)


@app.command(rich_help_panel=STUDY, epilog="Example: railbird verify worst.phhs")
def verify(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE", help=".phh or .phhs files, or folders of them.", show_default=False
        ),
    ],
    every: Annotated[
        bool, typer.Option("--all", help="List every hand that does not agree, as it is found.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Replay PHH hand histories through the rules, and check their finishing stacks."""
    from harness import histories
    from tournaments.views.counter import counter
    from tournaments.views.verification import verdict_view, verification_view

    announce_compiling()
    listing, seen = console(stderr=as_json), itertools.count(1)
    with counter(console(stderr=True), "Hands", not every) as show:

        def watch(verdict: Any) -> None:
            show(next(seen))
            if every and verdict.kind != "agree":
                listing.print(verdict_view(verdict))

        found = histories.verify(*files, watch=watch)
    if found.hands and as_json:
        print_json(found.to_json())
    elif found.hands:
        console().print(verification_view(found, not every))
    for why in found.bad_files:
        print(f"railbird: {why}", file=sys.stderr)
    if not found.passed:
        raise typer.Exit(BAD_INPUT if found.bad_files else CHECK_FAILED)
