"""Making a command of a function, with flags from declared options."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import (
    BOTS,
    CHECK_FAILED,
    INTERRUPTED,
    PLAY,
    STUDY,
    announce_compiling,
    app,
)
from tournaments.contests.options.declared import Option
from tournaments.views.terminal.waiting import waiting

JSON = Option("as_json", "--json", "Print one JSON object and nothing else.", False)

_FIRST_WAITS: dict[str | None, str] = {
    PLAY: "Loading the bots",
    STUDY: "Going through the hands",
    BOTS: "Running the bot",
}


def command(
    heading: str | None, example: str, *options: Option, within: typer.Typer = app
) -> Callable[[Callable[..., None]], None]:
    """The function's parameters that are named after an option get its text, or its default.

    The other options go to its `**` parameter, as None if they are not given. Of two options with
    one name, the later counts. `heading` is where `--help` lists the command. The notes of a
    Ctrl-C or a `RunError` that ends it are printed, so they can say how to go on.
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
    spelling = (
        option.metavar if option.metavar[:2] == "--" else f"--{option.name}".replace("_", "-")
    )
    about: Any = {"help": option.help, "rich_help_panel": option.panel, "show_default": False}
    if option.metavar in ("", spelling):
        return Annotated[bool | None, typer.Option(spelling, **about)]
    about["help"] += " May be repeated." * option.repeats
    if option.in_words or option.default not in (None, ""):
        grouping = "," if isinstance(option.default, int) else ""
        about["help"] += f" Default: {option.in_words or format(option.default, grouping)}."
    kind = list[str] | None if option.repeats else str | None
    return Annotated[kind, typer.Option(spelling, metavar=option.metavar, **about)]
