"""`railbird predict`: the exact result of a pairing."""

import contextlib
import sys
from typing import Annotated

import typer

from tournaments.cli.app import SOLVE, Json, announce_compiling, app, console, print_json
from tournaments.cli.arguments import bot_argument

Stack = Annotated[str, typer.Option(metavar="CHIPS", help="Each player's chips, as 1500 or 100bb.")]
Blinds = Annotated[str, typer.Option(metavar="SB/BB", help="0/0 is allowed with an ante.")]
Ante = Annotated[str, typer.Option(metavar="CHIPS", help="Paid by each player.")]
BigBlindAnte = Annotated[bool, typer.Option("--big-blind-ante", help="The big blind alone antes.")]
Cash = Annotated[bool, typer.Option("--cash", help="Reset the stacks every hand, and give bb/100.")]


@app.command(rich_help_panel=SOLVE, epilog="Example: railbird predict alice nash --stack 15bb")
def predict(
    first: Annotated[str, bot_argument("FIRST", "A push/fold bot, as alice or mine.py.")],
    second: Annotated[str, bot_argument("SECOND", "Another.")],
    stack: Stack = "200",
    blinds: Blinds = "1/2",
    ante: Ante = "0",
    big_blind_ante: BigBlindAnte = False,
    cash: Cash = False,
    max_hands: Annotated[
        str | None, typer.Option(metavar="N", help="Refuse if a cap of N hands would matter.")
    ] = None,
    as_json: Json = False,
) -> None:
    """The exact win chance and length of a match between two push/fold bots."""
    from tournaments.predicting import api
    from tournaments.views.predictions import prediction_answer

    announce_compiling()
    game = {"stack": stack, "blinds": blinds, "ante": ante, "big_blind_ante": big_blind_ante}
    with contextlib.redirect_stdout(sys.stderr):  # what bots print
        answer = prediction_answer(
            api.predict(first, second, cash=cash, max_hands=max_hands, **game)
        )
    if as_json:
        print_json(answer.facts)
    else:
        console().print(answer)
