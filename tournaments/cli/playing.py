"""What the commands that play have in common: their options, the live board, and the ending."""

import functools
import inspect
import os
import shlex
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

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

if TYPE_CHECKING:
    from tournaments.results import Result

GAME, RUNNING = "The game", "Running"


def option(metavar: str, help: str, default: str | None = None, panel: str = GAME) -> Any:
    """An option that stays text, to be read as a spec file's is: 100k, 1e6, 100bb."""
    shown = default or False
    return typer.Option(metavar=metavar, help=help, show_default=shown, rich_help_panel=panel)


def switch(name: str, help: str, panel: str = GAME) -> Any:
    return typer.Option(name, help=help, show_default=False, rich_help_panel=panel)


Text = str | None
Flag = bool | None

STAKES = {
    "stack": Annotated[Text, option("CHIPS", "Each player's chips, as 1500 or 100bb.", "200")],
    "blinds": Annotated[Text, option("SB/BB", "0/0 is allowed with an ante.", "1/2")],
    "ante": Annotated[Text, option("CHIPS", "Paid by each player.", "0")],
    "big_blind_ante": Annotated[Flag, switch("--big-blind-ante", "The big blind alone antes.")],
}
PRECISION = {
    "precision": Annotated[
        Text, option("X", "Stop once every interval is within ±X, as 0.5% or 2 (bb/100).")
    ],
}
NEW_RUN = {
    "seed": Annotated[Text, option("N", "Decides every deal.", "drawn", RUNNING)],
    "out": Annotated[Text, option("FOLDER", "A new folder for the run.", "under runs/", RUNNING)],
    "strict": Annotated[Flag, switch("--strict", "Stop at the first fault.", RUNNING)],
    "time_limit": Annotated[Text, option("SECONDS", "For a decision; 0 is none.", "5", RUNNING)],
    "memory_limit": Annotated[Text, option("GB", "For a worker; 0 is none.", "2", RUNNING)],
    "isolate": Annotated[
        Flag, switch("--isolate", "Run users' Python bots in processes of their own.", RUNNING)
    ],
    "styles": Annotated[Flag, switch("--styles", "Count VPIP, PFR and the like.", RUNNING)],
    "record": Annotated[Flag, switch("--record", "Keep each hand as it is played.", RUNNING)],
}
VENUE = {
    "workers": Annotated[Text, option("N", "Processes that play.", "all cores", RUNNING)],
    "cluster": Annotated[
        Text, option("ADDRESS", "A Dask scheduler to play on, as tcp://host:8786.", None, RUNNING)
    ],
}


def plays(
    example: str, *shared: dict[str, Any], name: str | None = None
) -> Callable[[Callable[..., "Result"]], None]:
    """Make a command of a function that takes `**options` and returns a run's result.

    `shared` are the groups of options that it has beside its own; by default, all of them.
    """

    def register(function: Callable[..., "Result"]) -> None:
        @functools.wraps(function)
        def command(as_json: bool, **options: Any) -> None:
            play_and_show(functools.partial(function, **options), as_json)

        keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
        own = list(inspect.signature(function).parameters.values())[:-1]
        groups = shared or (STAKES, PRECISION, NEW_RUN, VENUE)
        added = {key: hint for group in groups for key, hint in group.items()}
        for parameter in own:
            added.pop(parameter.name, None)
        parameters = [
            *own,
            *(keyword(key, default=None, annotation=hint) for key, hint in added.items()),
            keyword("as_json", default=False, annotation=Json),
        ]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        app.command(name, epilog=f"Example: railbird {example}", rich_help_panel=PLAY)(command)

    return register


def play_and_show(play: Callable[..., "Result"], as_json: bool) -> None:
    # Until there is a run to save, Ctrl-C ends the process, even in the middle of a compile.
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from tournaments.running.errors import FaultError, Interrupted, RunError
    from tournaments.views.live import LiveBoard

    announce_compiling()
    try:
        with LiveBoard(console(stderr=True)) as board:
            result = play(watch=board)
    except (Interrupted, RunError) as stop:
        if stop.result is not None:
            show(stop.result, as_json)
        print(
            "Interrupted." if isinstance(stop, Interrupted) else f"railbird: {stop}",
            file=sys.stderr,
        )
        if stop.result is not None and not isinstance(stop, FaultError):
            print(f"To go on: railbird resume {shlex.quote(str(stop.result.run))}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED if isinstance(stop, Interrupted) else CHECK_FAILED) from None
    show(result, as_json)
    if result.details.get("exit_status"):
        raise typer.Exit(result.details["exit_status"])


def show(result: "Result", as_json: bool) -> None:
    """The standings on standard output, and the first faults on standard error."""
    from tournaments.running.coordinator import debug_command
    from tournaments.views.leaderboard import Leaderboard, summary

    if as_json:
        print_json(result.to_json())
    else:
        screen = console()
        screen.print(Leaderboard(result))
        screen.print(summary(result), style="dim", soft_wrap=True)
        screen.print(f"Seed {result.seed}, stored in {result.run}", style="dim", soft_wrap=True)
    warn = functools.partial(console(stderr=True).print, soft_wrap=True)
    for fault in result.faults[:5]:
        message = repr(fault.message[:200])[1:-1]
        warn(f"{result.bots[fault.bot]}: {fault.kind}: {message}", style="red")
        warn(f"  {debug_command(result.run, fault.game)}")
    if result.faults:
        warn(f"The first fault of each kind is in {result.run / 'run.log'}, with its traceback.")
