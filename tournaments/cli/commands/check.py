from typing import Annotated

import typer

from tournaments.cli.app import (
    BOTS,
    CHECK_FAILED,
    Json,
    announce_compiling,
    app,
    console,
    print_json,
)
from tournaments.cli.arguments import Bot


def _option(metavar: str, about: str, default: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        metavar=metavar, help=about, show_default=default
    )
    return option


@app.command(rich_help_panel=BOTS, epilog="Example: railbird check mine.py")
def check(
    bot: Bot,
    hands: Annotated[str | None, _option("N", "Of each kind of spot.", "200")] = None,
    seed: Annotated[str | None, _option("N", "Decides the cards and stacks.", "0")] = None,
    time_limit: Annotated[str | None, _option("SECONDS", "For a decision; 0 is none.", "5")] = None,
    memory_limit: Annotated[str | None, _option("GB", "For the bot; 0 is none.", "2")] = None,
    as_json: Json = False,
) -> None:
    """Try a bot on awkward spots: faults, speed, repeatability, @compiled."""
    from tournaments.checking.watching import check as check_bot
    from tournaments.views.check import check_view

    announce_compiling()
    given = {"hands": hands, "seed": seed, "time_limit": time_limit, "memory_limit": memory_limit}
    found = check_bot(bot, **{key: value for key, value in given.items() if value is not None})
    if as_json:
        print_json(found.to_json())
    else:
        console().print(check_view(found), soft_wrap=True)  # so that code can be copied whole
    if not found.passed:
        raise typer.Exit(CHECK_FAILED)
