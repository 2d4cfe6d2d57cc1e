import dataclasses
import shlex
from typing import Annotated

import typer

import tournaments
from tournaments.cli.app import BOTS, Json, app, console, print_json


@app.command(rich_help_panel=BOTS, epilog="Example: railbird bots")
def bots(as_json: Json = False) -> None:
    """List the built-in bots and their parameters."""
    from rich.table import Table
    from rich.text import Text

    listings = tournaments.built_in_bots()
    if as_json:
        print_json({"bots": [dataclasses.asdict(listing) for listing in listings]})
        return
    table = Table("bot", "kind", "how it plays", box=None, pad_edge=False, header_style="dim")
    for listing in listings:
        given = ", ".join(f"{key}={value!r}" for key, value in listing.parameters.items())
        about = Text.assemble(listing.summary, (f"\n{given}" if given else "", "cyan"))
        table.add_row(Text(listing.name, "bold"), listing.kind, about)
    console().print(table)


@app.command(rich_help_panel=BOTS, epilog="Example: railbird new mine.py")
def new(
    file: Annotated[str, typer.Argument(metavar="FILE.py", help="A new file.")],
    push_fold: Annotated[
        bool, typer.Option("--push-fold", help="A PushFoldBot, which gets exact predictions.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write a working bot to start from."""
    path = str(tournaments.new_bot(file, push_fold=push_fold))
    if as_json:
        print_json({"file": path})
    else:
        print(f"Wrote {path}. Play it: railbird match {shlex.quote(path)} bob")
