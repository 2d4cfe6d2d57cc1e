"""`railbird equity`: hands and ranges against one another."""

from typing import Annotated

import typer

from tournaments.cli.app import SOLVE, Json, announce_compiling, app, console, print_json


@app.command(
    rich_help_panel=SOLVE, epilog="Example: railbird equity AhKh QQ+,AK random --board 2h7dQh"
)
def equity(
    ranges: Annotated[
        list[str],
        typer.Argument(
            metavar="RANGE",
            help="2 to 10 hands or ranges, such as AhKh, 77+,AJs+,KQo:0.5, 15% or random.",
            show_default=False,
        ),
    ],
    board: Annotated[str, typer.Option(metavar="CARDS", help="3, 4 or 5 cards.")] = "",
    dead: Annotated[str, typer.Option(metavar="CARDS", help="Cards out of the deck.")] = "",
    exact: Annotated[bool, typer.Option("--exact", help="Count every deal, even if slow.")] = False,
    trials: Annotated[
        str | None, typer.Option(metavar="N", help="Sample this many deals, such as 100m.")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Decides a sample.", show_default="drawn")
    ] = None,
    as_json: Json = False,
) -> None:
    """All-in equity of hands and ranges: exact where quick, else sampled."""
    import evaluator
    from evaluator.reading import parse_count
    from tournaments.views.equity import equity_view

    announce_compiling()
    players = [evaluator.Range(text) for text in ranges]
    for note in dict.fromkeys(note for player in players for note in player.notes):
        console(stderr=True).print(f"Note: {note}")
    result = evaluator.equity(
        *players,
        board=board,
        dead=dead,
        exact=exact or None,
        trials=None if trials is None else parse_count(trials, "--trials"),
        seed=None if seed is None else parse_count(seed, "--seed"),
    )
    if as_json:
        print_json(result.to_json())
    else:
        console().print(equity_view(result))
