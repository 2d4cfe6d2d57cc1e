import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from tournaments.cli.app import STUDY, Json, announce_compiling, app, console, print_json
from tournaments.cli.arguments import RunFolder
from tournaments.cli.playing import show

Sample = Annotated[
    str | None,
    typer.Option(metavar="HANDS", help="About how many hands to look at.", show_default="50,000"),
]
AllGames = Annotated[bool, typer.Option("--all", help="Look at every game, not a sample.")]


@app.command(rich_help_panel=STUDY, epilog="Example: railbird report runs/mine --html")
def report(
    run: RunFolder,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Break down only this bot's results.")
    ] = None,
    sample: Sample = None,
    all_games: AllGames = False,
    html: Annotated[bool, typer.Option("--html", help="Write one page, with plots.")] = False,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page.", show_default="RUN/report.html")
    ] = None,
    as_json: Json = False,
) -> None:
    """The standings of a run, finished or not, and where each bot won and lost.

    The standings are the stored ones. The rest comes from playing a sample of the games again;
    --sample 0 leaves it out.
    """
    from tournaments.reports import page
    from tournaments.reports.report import report
    from tournaments.views.report import breakdown_views

    if html or to:
        page.check_ready(to)
    announce_compiling()
    with progress_bar() as watch:
        made = report(run, bot=bot, sample=sample, all_games=all_games, watch=watch)
    written = page.write_page(made, to) if html or to else None
    screen = console()
    if as_json:
        print_json(made.to_json() | ({"page": str(written)} if written else {}))
    else:
        show(made.result, as_json=False)
        for part in [f"The page is in {written}"] if written else breakdown_views(made):
            screen.print(part, soft_wrap=isinstance(part, str))
    for remark in made.remarks:
        console(stderr=True).print(remark, style="yellow", soft_wrap=True)


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """On a terminal only. It has no thread, which would draw while bots' output is captured."""
    import time

    from rich.progress import Progress

    screen = console(stderr=True)
    bar = Progress(
        console=screen,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not screen.is_terminal,
    )
    task, due = bar.add_task("Looking through the games"), 0.0

    def watch(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.2
            bar.start()
            bar.update(task, completed=done, total=total, refresh=True)

    try:
        yield watch
    finally:
        if bar.live.is_started:
            bar.stop()
