"""`railbird bots`, `new` and `check`: the first steps with a bot."""

import dataclasses
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import BOTS, CHECK_FAILED, print_either
from tournaments.cli.arguments import Bot, argument
from tournaments.cli.flags import JSON, command
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option


@command(BOTS, "bots", JSON)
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
    "new mine.py",
    Option("push_fold", "", "A PushFoldBot, which gets exact predictions.", False),
    JSON,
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
    *(declared.SANDBOX, declared.PASS_ENV, JSON),
)
def check(bot: Bot, as_json: bool, **options: Any) -> None:
    """Try a bot on awkward spots, time it, and see if it compiles."""
    from tournaments.views.reports.check import check_view

    found = tournaments.check(bot, **options)
    # Lines are not wrapped, so that code can be copied whole.
    print_either(as_json, found.to_json(), check_view(found), soft_wrap=True)
    if not found.passed:
        raise typer.Exit(CHECK_FAILED)
