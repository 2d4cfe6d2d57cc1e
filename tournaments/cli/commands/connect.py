import contextlib
import sys
from typing import Annotated

import typer

from tournaments.cli.app import (
    CHECK_FAILED,
    INTERRUPTED,
    PLAY,
    Json,
    announce_compiling,
    app,
    console,
    print_json,
)
from tournaments.cli.arguments import Bot


@app.command(
    rich_help_panel=PLAY,
    epilog="Example: railbird connect mine.py localhost 18791 --game holdem.nolimit.2p.game",
)
def connect(
    bot: Bot,
    host: Annotated[str, typer.Argument(metavar="HOST", help="The dealer's machine.")],
    port: Annotated[str, typer.Argument(metavar="PORT", help="This seat's port.")],
    game: Annotated[
        str, typer.Option(metavar="FILE", help="The dealer's .game file.", show_default=False)
    ],
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="The bot's own.", show_default="drawn")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a bot on an ACPC dealer, until the dealer hangs up."""
    from tournaments.running import connecting
    from tournaments.running.log import printable

    announce_compiling()
    with contextlib.redirect_stdout(sys.stderr):
        match = connecting.connect(bot, host, port, game=game, seed=seed)
    row = match.standing
    if as_json:
        print_json(match.to_json())
    else:
        said = f"{row.bot} played {match.hands:,} hands for {match.chips:+,} chips"
        if match.hands:
            said += f": {row.value:+,.1f} bb/100 (95%: {row.low:+,.1f} to {row.high:+,.1f})"
        console().print(f"{said}, with {row.faults or 'no'} faults.", soft_wrap=True)
    for fault in match.faults:
        account = f"Hand {fault.hand}: {fault.kind}: {fault.message}\n{fault.traceback}"
        print(printable(account.rstrip()), file=sys.stderr)
    if not match.complete:
        print("railbird: the match was cut short.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED if match.interrupted else CHECK_FAILED)
