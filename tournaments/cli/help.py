"""Puts typer's help in order: two screens, the most wanted commands first, and no Python types."""

from typing import Any

# A command that is not named here comes after those that are, under its own heading.
_ORDER = (
    *("match", "cash", "mtt", "league", "bracket", "compare", "sweep", "run", "resume", "connect"),
    *("new", "check", "bots"),
    *("report", "replay", "debug", "export", "verify"),
    *("equity", "predict", "exploit", "solve"),
)


def tidy(command: Any) -> None:
    """`command` is what typer builds from an app. Its class differs between typer's releases."""
    context = command.context_class(command, help_option_names=["-h", "--help"])
    for parameter in command.get_params(context):
        parameter.hidden |= parameter.name in ("help", "show_completion", "install_completion")
        if parameter.param_type_name == "argument":
            parameter.display_type_rich = lambda ctx: None
        elif parameter.is_flag:
            parameter.metavar = ""
    if below := getattr(command, "commands", None):
        command.commands = {name: below[name] for name in _ORDER if name in below} | below
        for each in below.values():
            tidy(each)
