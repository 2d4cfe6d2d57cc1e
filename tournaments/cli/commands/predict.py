"""`railbird predict`: a pairing's exact result."""

import contextlib
import sys
from typing import Annotated, Any

import tournaments
from tournaments.cli.app import SOLVE, console, print_either
from tournaments.cli.arguments import bot_argument
from tournaments.cli.flags import JSON, command
from tournaments.contests.options import declared

_GAME = *declared.STAKES, declared.PREDICT_CASH, *declared.ASKING


@command(
    SOLVE,
    "predict alice nash --stack 15bb",
    *(*declared.STAKES, declared.STACKS, declared.STRUCTURE, declared.LEVEL_HANDS),
    *(declared.START_LEVEL, declared.PAYOUTS, *_GAME, declared.PREDICT_MAX_HANDS, JSON),
)
def predict(
    first: Annotated[str, bot_argument("FIRST", "A push/fold bot, as alice or mine.py.")],
    second: Annotated[str | None, bot_argument("SECOND", "Another.")] = None,
    third: Annotated[str | None, bot_argument("THIRD", "One more, for a table of three.")] = None,
    *,
    as_json: bool,
    **game: Any,
) -> None:
    """Compute the result of a game of two or three push/fold bots."""
    from tournaments.views.answers.predictions import prediction_answer
    from tournaments.views.terminal.progress import progress_bar

    bots = [bot for bot in (first, second, third) if bot is not None]
    with (
        contextlib.redirect_stdout(sys.stderr),  # what bots print
        progress_bar(console(stderr=True), "Predicting") as watch,
    ):
        answer = prediction_answer(tournaments.predict(*bots, watch=watch, **game))
    print_either(as_json, answer.facts, answer)
