import sys
from typing import Any

import tournaments
from tournaments.cli.app import STUDY, console
from tournaments.cli.arguments import RunOrFile
from tournaments.cli.commands.report import SAMPLING
from tournaments.cli.flags import command
from tournaments.contests.options.declared import Option
from tournaments.views.terminal.waiting import now_waiting_for


@command(
    STUDY,
    "replay runs/mine --worst --bot mine.py",
    Option("game", "N", "A run's game, from 0.", in_words="0"),
    Option("hand", "N", "A game's hand, from 0, a file's, from 1, or a site's number."),
    Option("bot", "NAME", "Only the hands of this bot or player."),
    Option("worst", "", "The costliest hand of --bot, or of the first bot."),
    *SAMPLING,
    Option("plain", "", "Print it, as in a pipe.", False),
)
def replay(source: RunOrFile, plain: bool, **options: Any) -> None:
    """Step through a hand or a whole game. In a pipe, print it."""
    from rich.text import Text

    from evaluator.errors import on_one_line
    from tournaments.views.hands.replay import HandPanel, step_through

    if options["worst"]:
        now_waiting_for("Looking for the costliest hands")
    chosen = tournaments.replay(source, **options)
    screen = console()
    if not plain and sys.stdin.isatty() and sys.stdout.isatty() and not screen.is_dumb_terminal:
        step_through(screen, (HandPanel(it, title) for title, it in chosen.hands), chosen.start)
    else:
        for place, (title, each) in enumerate(chosen.asked_for()):
            screen.line(bool(place))
            for part in HandPanel(each, title).story():
                screen.print(part, soft_wrap=isinstance(part, Text))
    for reason in chosen.passed_over:
        console(stderr=True).print(f"Passed over: {on_one_line(reason)}", soft_wrap=True)
