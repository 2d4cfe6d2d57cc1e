import sys
from typing import Annotated

import typer

from tournaments.cli.app import STUDY, announce_compiling, app, console
from tournaments.cli.commands.report import AllGames, Sample


@app.command(
    rich_help_panel=STUDY, epilog="Example: railbird replay runs/mine --worst --bot mine.py"
)
def replay(
    source: Annotated[
        str, typer.Argument(metavar="RUN|FILE", help="A run's folder, or a .phh or .phhs file.")
    ],
    game: Annotated[
        str | None, typer.Option(metavar="N", help="A run's game, from 0.", show_default="0")
    ] = None,
    hand: Annotated[
        str | None, typer.Option(metavar="N", help="A game's hand, from 0, or a file's, from 1.")
    ] = None,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the hands of this bot or player.")
    ] = None,
    worst: Annotated[
        bool, typer.Option("--worst", help="The costliest hand of --bot, or of the first bot.")
    ] = False,
    sample: Sample = None,
    all_games: AllGames = False,
    plain: Annotated[bool, typer.Option("--plain", help="Print it, as in a pipe.")] = False,
) -> None:
    """Step through a hand or a whole game, forwards and back. In a pipe, print it."""
    from rich.text import Text

    from tournaments.reports.replays import replay
    from tournaments.views.replay import HandView, printable
    from tournaments.views.stepper import step_through

    announce_compiling()
    chosen = replay(
        source, game=game, hand=hand, bot=bot, worst=worst, sample=sample, all_games=all_games
    )
    screen = console()
    if not plain and sys.stdin.isatty() and sys.stdout.isatty() and not screen.is_dumb_terminal:
        step_through(screen, (HandView(it, title) for title, it in chosen.hands), chosen.start)
    else:
        for place, (title, each) in enumerate(chosen.asked_for()):
            screen.line(bool(place))
            for part in HandView(each, title).story():
                screen.print(part, soft_wrap=isinstance(part, Text))
    for reason in chosen.passed_over:
        console(stderr=True).print(f"Passed over: {printable(reason)}", soft_wrap=True)
