"""`railbird verify`: files of hands through the engine's rules."""

import itertools
import sys
from typing import Annotated, Any

import typer

from tournaments.cli.app import BAD_INPUT, CHECK_FAILED, STUDY, console, print_either
from tournaments.cli.arguments import argument
from tournaments.cli.flags import JSON, command
from tournaments.contests.options.declared import Option

_ALL = Option("every", "--all", "List every hand that does not agree, as it is found.", False)


@command(STUDY, "verify worst.phhs", _ALL, JSON)
def verify(
    files: Annotated[list[str], argument("FILE", "PHH, PokerStars or GGPoker files, or folders.")],
    every: bool,
    as_json: bool,
) -> None:
    """Replay hand histories through the rules, and check how they end."""
    from harness import histories
    from tournaments.views.hands.verification import verdict_view, verification_view
    from tournaments.views.terminal.progress import progress_bar

    listing, seen = console(stderr=as_json), itertools.count(1)
    with progress_bar(console(stderr=True), "Hands", not every) as show:

        def watch(verdict: Any) -> None:
            show(next(seen))
            if every and verdict.kind != "agree":
                listing.print(verdict_view(verdict))

        found = histories.verify(*files, watch=watch)
    if found.hands:
        print_either(as_json, found.to_json(), verification_view(found, not every))
    for why in found.bad_files:
        print(f"railbird: {why}", file=sys.stderr)
    if not found.passed:
        raise typer.Exit(BAD_INPUT if found.bad_files else CHECK_FAILED)
