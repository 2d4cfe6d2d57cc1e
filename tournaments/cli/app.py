"""The typer application, and what every command shares: exit statuses and the way to print."""

import json
import sys
import threading
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from tournaments.views.terminal.waiting import explain_wait

if TYPE_CHECKING:
    from rich.console import Console

CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

# The headings under which `--help` lists the commands.
PLAY, STUDY, SOLVE, BOTS = "Play", "Study a run", "Solve", "Bots"

hosting = threading.Event()  # set by a command that loads a user's bot in its own process

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: railbird run alice-vs-bob",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"railbird {version('railbird')}")
        raise typer.Exit


@app.callback()
def railbird(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Bot-versus-bot no-limit Texas hold'em."""


def console(*, stderr: bool = False) -> "Console":
    """Results go to standard output, progress to standard error. Text is never read as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def refuse(message: str) -> NoReturn:
    """End the command as bad input. The import waits, since it loads numba."""
    from evaluator.errors import InputError

    raise InputError(message)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_either(as_json: bool, facts: dict[str, Any], view: Any, **how: Any) -> None:
    if as_json:
        print_json(facts)
    else:
        console().print(view, **how)


def announce_compiling() -> None:
    """From now on, say once on standard error that a wait is for the compiler."""
    from evaluator.jit import kernels as jit

    screen = console(stderr=True)
    screen.file = sys.stderr  # as it is now: it is redirected while bots load

    def announce() -> None:
        jit.on_compile.clear()
        if not explain_wait("with compiling, which is kept for next time"):
            screen.print("Compiling; the result is kept for next time...", style="dim")

    jit.on_compile[:] = [announce]
