from typing import Any

import tournaments
from tournaments.cli.app import STUDY, console, print_json
from tournaments.cli.arguments import RunOrFile
from tournaments.cli.flags import JSON, command
from tournaments.cli.playing import show
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.views.terminal.waiting import waiting

SAMPLING = declared.SAMPLE, Option("all_games", "--all", "Look at every game, not a sample.", False)


@command(
    STUDY,
    "report runs/mine --html",
    Option("bot", "NAME", "Break down only this bot's results."),
    *SAMPLING,
    Option("html", "", "Write one page, with plots.", False),
    Option("to", "FILE", "The page.", in_words="RUN/report.html"),
    JSON,
)
def report(run: RunOrFile, html: bool, to: str | None, as_json: bool, **options: Any) -> None:
    """Show a run's standings, and where each bot won and lost.

    A run need not be finished: a sample of its games is played again. A file is read whole.
    """
    from tournaments.views.reports import page
    from tournaments.views.reports.report import breakdown_views
    from tournaments.views.terminal.progress import progress_bar

    if html or to:
        page.check_ready(to)
    with progress_bar(console(stderr=True), "Looking through the games") as watch:
        made = tournaments.report(run, watch=watch, **options)
    written, screen = None, console()
    if html or to:
        with waiting("Drawing the plots"):
            written = page.write_page(made, to)
    for remark in made.remarks:
        console(stderr=True).print(remark, style="yellow", soft_wrap=True)
    if as_json:
        print_json(made.to_json() | ({"page": str(written)} if written else {}))
        return
    for part in () if written else breakdown_views(made):
        screen.print(part, soft_wrap=isinstance(part, str))
    if made.result:
        show(made.result, as_json=False)
    if written:
        screen.print(f"The page is in {written}", soft_wrap=True)
