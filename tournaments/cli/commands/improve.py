"""`railbird review` and `tune`: what to change in a bot."""

from typing import Annotated, Any

import tournaments
from tournaments.cli.app import BOTS, STUDY, console, print_either
from tournaments.cli.arguments import RunFolder, bot_argument
from tournaments.cli.flags import JSON, command
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option


@command(
    STUDY,
    "review runs/mine --bot mine.py",
    Option("bot", "NAME", "Whose decisions to price.", in_words="the first of your own"),
    declared.SAMPLE.but(in_words="up to 600,000, by the bots' speed"),
    JSON,
)
def review(run: RunFolder, as_json: bool, **options: Any) -> None:
    """Find a bot's costliest decisions, and what would have won more."""
    from tournaments.views.reports.report import review_view
    from tournaments.views.terminal.progress import progress_bar

    with progress_bar(console(stderr=True), "Pricing the decisions") as watch:
        made = tournaments.review(run, watch=watch, **options)
    print_either(as_json, made.to_json(), review_view(made), soft_wrap=True)


@command(
    BOTS,
    "tune 'mine.py(a=?, b=?)' --between 0:1 --between 0.5:3 --against tag",
    Option("between", "LOW:HIGH", "The two ends, for each ?.", repeats=True),
    *declared.FIELD,
    declared.HANDS.but(help="The whole budget.", in_words="by the kind of bot"),
    declared.GAMES.but(help="Or in freezeouts or tournaments.", in_words="by the kind of bot"),
    *(*declared.EITHER_GAME, declared.SEED, declared.OUT, *declared.LIMITS, declared.WORKERS),
    JSON,
)
def tune(
    bot: Annotated[str, bot_argument("BOT", "With name=? for each parameter to search.")],
    as_json: bool,
    **options: Any,
) -> None:
    """Search many parameters, and measure the winner on fresh deals.

    Without a field, each setting plays the bot as it is by default.
    """
    tune_and_show(bot, as_json, **options)


def tune_and_show(bot: str | None, as_json: bool, **options: Any) -> None:
    from tournaments.views.answers.tuning import tuning_progress, tuning_view

    with tuning_progress(console(stderr=True)) as watch:
        made = tournaments.tune(bot, watch=watch, **options)
    print_either(as_json, made.to_json(), tuning_view(made), soft_wrap=True)
