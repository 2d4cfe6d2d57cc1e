"""What `predict` and `exploit` print, and their objects for `--json`."""

import dataclasses
from typing import Any

from tournaments.predicting.api import Exploitation, HeadsUp, Prediction
from tournaments.predicting.mistakes import Mistake
from tournaments.views.grid import strategy_grid
from tournaments.views.solutions import Answer, strategy_facts


def prediction_answer(prediction: Prediction) -> Answer:
    game, first, second = prediction.game, prediction.first, prediction.second
    facts = {key: value for key, value in vars(prediction).items() if key != "game"}
    answer = Answer(_game_facts(game) | facts)
    answer.say(_title(game), style="bold")
    answer.say(*prediction.notes)
    if (rate := prediction.first_bb_per_100) is not None:
        rows = [(first, _signed(rate)), (second, _signed(-rate))]
        answer.tabulate(["bot", "bb/100"], rows)
        answer.say("", "Exact, as the mean over the two seats.", style="dim")
        return answer
    rows = [(first, f"{prediction.first_wins:.6%}"), (second, f"{prediction.second_wins:.6%}")]
    answer.tabulate(["bot", "wins"], rows)
    answer.say("", f"A game lasts {prediction.hands:,.2f} hands on average.")
    answer.say("Exact, as the mean over who has the first button.", style="dim")
    return answer


def exploit_answer(found: Exploitation, at: int | None, count: int) -> Answer:
    """The response's value, the `count` mistakes that lose most, and its ranges at one stack."""
    game, response = found.game, found.response
    plays, stack = response.plays(at), at or game.stack
    mistakes = sorted(response.mistakes[:count], key=lambda mistake: -mistake.cost)
    answer = Answer(_game_facts(game) | {"bot": found.bot, "at": stack})
    answer.facts |= {
        "response_wins": None if game.cash else response.value,
        "response_bb_per_100": response.value if game.cash else None,
        "response": [
            {"action": play.action, "where": play.where} | strategy_facts(play.hands)
            for play in plays
        ],
        "mistakes": [dataclasses.asdict(it) | {"text": _in_words(it, game)} for it in mistakes],
    }
    answer.say(_title(game), style="bold")
    answer.say(*found.notes)
    won = f"{_signed(response.value)} bb/100" if game.cash else f"{response.value:.4%}"
    answer.say(f"The best push/fold response to {found.bot} wins {won}.", "")
    if mistakes:
        answer.say(
            "Its costliest mistakes, and what each loses every time against nash:", style="bold"
        )
        answer.say(*(f"  {_in_words(mistake, game)}" for mistake in mistakes))
    elif not response.mistakes:
        answer.say("It makes no mistake that loses anything against nash.")
    if plays:
        answer.say("", f"The response, with {stack:,} chips:", style="bold")
    for play in plays:
        answer.parts.append(
            strategy_grid(f"{play.where.capitalize()} it {play.action}", play.hands)
        )
    return answer


def _in_words(mistake: Mistake, game: HeadsUp) -> str:
    unit = "bb" if game.stakes.big_blind else "antes"
    cost = mistake.cost if game.cash else 100 * mistake.cost
    figure = f"{cost:,.1f}" if cost >= 1 else f"{cost:.2g}"
    return (
        f"{mistake.action} {mistake.hand} {mistake.where} at {mistake.depth:,} {unit}: "
        f"costs {figure} {unit if game.cash else 'points of win chance'}"
    )


def _signed(rate: float) -> str:
    return f"{round(rate, 4) + 0.0:+,.4f}"


def _title(game: HeadsUp) -> str:
    if game.cash:
        return f"Heads-up cash, {game.stack:,} chips each hand, {game.stakes}"
    return f"A heads-up freezeout, {game.stack:,} chips each, {game.stakes}"


def _game_facts(game: HeadsUp) -> dict[str, Any]:
    stakes = game.stakes
    return {
        "game": "cash" if game.cash else "freezeout",
        "stack": game.stack,
        "blinds": [stakes.small_blind, stakes.big_blind],
        "ante": stakes.ante,
        "big_blind_ante": stakes.big_blind_ante,
    }
