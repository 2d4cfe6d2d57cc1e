"""The commands that say what hands and bots can expect against one another."""

import contextlib
import sys
from typing import Annotated, Any

import typer

import tournaments
from tournaments.cli.app import SOLVE, command, console, print_either, progress
from tournaments.cli.arguments import argument, bot_argument
from tournaments.cli.playing import play_and_show
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option

_RANGES = "2 to 10 hands or ranges, such as AhKh, 77+,AJs+,KQo:0.5, 15% or random."

_EXACT = "For a push/fold bot"


@command(
    SOLVE,
    "equity AhKh QQ+,AK random --board 2h7dQh",
    Option("board", "CARDS", "3, 4 or 5 cards."),
    Option("dead", "CARDS", "Cards out of the deck."),
    Option("exact", "", "Count every deal, even if slow."),
    Option("trials", "N", "Sample this many deals, such as 100m."),
    Option("seed", "N", "Decides a sample.", in_words="drawn"),
)
def equity(
    ranges: Annotated[list[str], argument("RANGE", _RANGES)], as_json: bool, **options: Any
) -> None:
    """Count or sample the all-in equity of hands and ranges."""
    import evaluator
    from evaluator.inputs import parse_count
    from tournaments.views.answers.equity import equity_view

    players = [evaluator.Range(text) for text in ranges]
    for note in dict.fromkeys(note for player in players for note in player.notes):
        console(stderr=True).print(f"Note: {note}")
    given = {name: it for name, it in options.items() if it is not None}
    for name in given.keys() & {"trials", "seed"}:
        given[name] = parse_count(given[name], f"--{name}")
    result = evaluator.equity(*players, **given)
    print_either(as_json, result.to_json(), equity_view(result))


@command(
    SOLVE,
    "predict alice nash --stack 15bb",
    *(*declared.STAKES, declared.STACKS, declared.STRUCTURE, declared.LEVEL_HANDS),
    *(declared.START_LEVEL, declared.PAYOUTS, declared.PREDICT_CASH, *declared.ASKING),
    declared.PREDICT_MAX_HANDS,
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

    bots = [bot for bot in (first, second, third) if bot is not None]
    with (
        contextlib.redirect_stdout(sys.stderr),  # what bots print
        progress("Predicting") as watch,
    ):
        answer = prediction_answer(tournaments.predict(*bots, watch=watch, **game))
    print_either(as_json, answer.facts, answer)


@command(
    SOLVE,
    "exploit tag --cash",
    *declared.STAKES,
    *declared.LEARNING,
    *declared.LOCAL_RESPONSE,
    declared.PREDICT_CASH.but(help="Cash, as for other bots, not a freezeout.", panel=_EXACT),
    Option("at", "CHIPS", "Show the response with this many chips.", panel=_EXACT),
    Option("mistakes", "N", "How many mistakes to list.", "10", _EXACT),
    *declared.NEW_RUN,
)
def exploit(
    bot: Annotated[str, bot_argument("BOT", "Any bot, as tag or mine.py.")],
    at: str | None,
    mistakes: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Find what an exploiter wins from a bot, and where the money goes."""
    from evaluator.inputs import parse_chips, parse_count
    from tournaments.views.answers.predictions import exploit_answer
    from tournaments.views.answers.training import training_progress

    count = parse_count(mistakes, "--mistakes", low=0)

    def play(watch: Any) -> "tournaments.Result":
        with (
            contextlib.redirect_stdout(sys.stderr),  # what bots print
            training_progress(console(stderr=True), "hands") as practice,
        ):
            found = tournaments.exploit(bot, watch=watch, on_practice=practice, **options)
        if isinstance(found, tournaments.Result):
            return found
        shown = None if at is None else parse_chips(at, "--at", found.game.stakes.unit, low=1)
        answer = exploit_answer(found, shown, count)
        print_either(as_json, answer.facts, answer)
        raise typer.Exit

    play_and_show(play, as_json)
