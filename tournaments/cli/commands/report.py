import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tournaments.cli.app import STUDY, console, print_json
from tournaments.cli.arguments import RunFolder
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
def report(run: RunFolder, html: bool, to: str | None, as_json: bool, **options: Any) -> None:
    """The standings of a run, finished or not, and where each bot won and lost.

    The standings are the stored ones. The rest comes from playing a sample of the games again;
    --sample 0 leaves it out.
    """
    from tournaments.study.analysis.report import report
    from tournaments.views.reports import page
    from tournaments.views.reports.report import breakdown_views

    if html or to:
        page.check_ready(to)
    with progress_bar() as watch:
        made = report(run, watch=watch, **options)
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
    show(made.result, as_json=False)
    if written:
        screen.print(f"The page is in {written}", soft_wrap=True)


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
        if done and time.monotonic() > due:  # until then, the command's own line counts seconds
            due = time.monotonic() + 0.2
            bar.start()
            bar.update(task, completed=done, total=total, refresh=True)

    try:
        yield watch
    finally:
        if bar.live.is_started:
            bar.stop()
