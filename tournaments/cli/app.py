"""The typer application, the making of a command from a function and its options, and printing."""

import functools
import inspect
import json
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

import tournaments
from tournaments.contests.options.declared import Option
from tournaments.views.terminal.waiting import explain_wait, waiting

if TYPE_CHECKING:
    from rich.console import Console

CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

# The headings under which `--help` lists the commands.
HEADINGS = PLAY, BOTS, STUDY, SOLVE = "Play", "Bots", "Study a run", "Solve"

hosting = threading.Event()  # set by a command that loads a user's bot in its own process

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: railbird run alice-vs-bob",
)

JSON = Option("as_json", "--json", "Print one JSON object and nothing else.", False)

_FIRST_WAITS: dict[str | None, str] = {
    PLAY: "Loading the bots",
    STUDY: "Going through the hands",
    BOTS: "Running the bot",
}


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


def progress(words: str, shown: bool = True) -> AbstractContextManager[Callable[..., None]]:
    from tournaments.views.terminal.progress import progress_bar

    return progress_bar(console(stderr=True), words, shown)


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


def command(
    heading: str | None, example: str, *options: Option, within: typer.Typer = app
) -> Callable[[Callable[..., None]], None]:
    """The function's parameters that are named after an option get its text, or its default.

    The other options go to its `**` parameter, as None if they are not given. Of two options with
    one name, the later counts, and a parameter `as_json` brings `--json`. `--help` lists it under
    `heading`. The notes of a Ctrl-C or a `RunError` are printed, so they can say how to go on.
    """

    def register(function: Callable[..., None]) -> None:
        @functools.wraps(function)
        def run(**given: Any) -> None:
            try:
                with waiting(_FIRST_WAITS.get(heading, "Solving")):
                    announce_compiling()
                    function(**given)
            except (KeyboardInterrupt, tournaments.RunError) as stop:
                failed = isinstance(stop, Exception)
                said = f"railbird: {stop}" if failed else "Interrupted."
                print(said, *getattr(stop, "__notes__", ()), sep="\n", file=sys.stderr)
                raise typer.Exit(CHECK_FAILED if failed else INTERRUPTED) from None

        own, by_name = inspect.signature(function).parameters, {it.name: it for it in options}
        if JSON.name in own:
            by_name[JSON.name] = JSON
        parameters = [it for it in own.values() if it.kind is not it.VAR_KEYWORD]
        parameters = [it for it in parameters if it.name not in by_name]
        for name, option in by_name.items():
            default = option.default if name in own else None
            keyword = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            parameters.append(keyword.replace(annotation=_flag(option)))
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        within.command(epilog=f"Example: railbird {example}", rich_help_panel=heading)(run)

    return register


def _flag(option: Option) -> Any:
    """A value stays text, to be read as a spec file's is: 100k, 1e6, 100bb."""
    spelling = option.metavar if option.metavar[:2] == "--" else option.flag
    about: Any = {"help": option.help, "rich_help_panel": option.panel, "show_default": False}
    if option.metavar in ("", spelling):
        return Annotated[bool | None, typer.Option(spelling, **about)]
    about["help"] += " May be repeated." * option.repeats
    if option.in_words or option.default not in (None, ""):
        grouping = "," if isinstance(option.default, int) else ""
        about["help"] += f" Default: {option.in_words or format(option.default, grouping)}."
    kind = list[str] | None if option.repeats else str | None
    return Annotated[kind, typer.Option(spelling, metavar=option.metavar, **about)]
