from typing import Any

import typer

import tournaments
from tournaments.cli.app import BOTS, CHECK_FAILED, print_either
from tournaments.cli.arguments import Bot
from tournaments.cli.flags import JSON, command
from tournaments.contests.options import declared


@command(
    BOTS,
    "check mine.py",
    *(declared.CHECK_HANDS, declared.CHECK_SEED, *declared.LIMITS),
    *(declared.SANDBOX, declared.PASS_ENV, JSON),
)
def check(bot: Bot, as_json: bool, **options: Any) -> None:
    """Try a bot on awkward spots: faults, speed, repeatability, @compiled."""
    from tournaments.views.reports.check import check_view

    found = tournaments.check(bot, **options)
    # Lines are not wrapped, so that code can be copied whole.
    print_either(as_json, found.to_json(), check_view(found), soft_wrap=True)
    if not found.passed:
        raise typer.Exit(CHECK_FAILED)
