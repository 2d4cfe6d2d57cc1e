"""What `predict` and `exploit` print, and their objects for `--json`."""

import dataclasses
from typing import Any

from tournaments.contests.options.payouts import payouts_text
from tournaments.contests.options.reading import stacks_text
from tournaments.predicting.api import Exploitation, HeadsUp, Prediction
from tournaments.predicting.exploits import Mistake
from tournaments.predicting.predictions import Setup
from tournaments.views.answers.solutions import Answer, stakes_facts, strategy_facts
from tournaments.views.drawing.figures import PLACES
from tournaments.views.drawing.grid import strategy_grid


def prediction_answer(prediction: Prediction) -> Answer:
    facts = {key: it for key, it in vars(prediction).items() if key not in ("game", "setup")}
    facts["players"] = [vars(player) for player in prediction.players]
    answer = Answer(_game_facts(prediction.game) | facts)
    if setup := prediction.setup:
        _show_places(answer, prediction, setup)
    else:
        _show_rates(answer, prediction)
    return answer


def _show_rates(answer: Answer, prediction: Prediction) -> None:
    heads_up = len(prediction.players) == 2
    title = _title(prediction.game)
    answer.head(title if heads_up else title.replace("Heads-up", "Three-seat"))
    answer.say(*prediction.notes)
    rows = [(it.bot, f"{it.bb_per_100 or 0:+z,.4f}") for it in prediction.players]
    answer.tabulate(["bot", "bb/100"], rows)
    within = f"Good to ±{prediction.error:.2g} bb/100, as the mean over all seatings."
    answer.say("", "Exact, as the mean over the two seats." if heads_up else within, style="dim")


def _show_places(answer: Answer, prediction: Prediction, setup: Setup) -> None:
    players, structure = prediction.players, setup.structure
    heads_up = len(players) == 2
    answer.facts["payouts"] = list(setup.payouts)
    if structure.rises:
        answer.facts["structure"] = [list(level) for level in structure.listed]
        answer.facts |= {"level_hands": structure.level_hands, "start_level": structure.start + 1}
    game = "A heads-up freezeout" if heads_up else "A sit-and-go of three"
    answer.head(f"{game}, {stacks_text(setup.stacks, ' each')}, {structure}")
    answer.say(*prediction.notes)
    if heads_up and len(setup.payouts) == 1:
        answer.tabulate(["bot", "wins"], [(it.bot, f"{it.places[0]:.6%}") for it in players])
    else:
        digits = 6 if heads_up else 2
        rows = [
            (it.bot, *(f"{chance:.{digits}%}" for chance in it.places), f"{it.roi:+.{digits}%}")
            for it in players
        ]
        answer.tabulate(["bot", *PLACES[: len(players)], "return"], rows)
        answer.say("", f"Payouts: {payouts_text(setup.payouts)}.")
    answer.say("", f"A game lasts {prediction.hands:,.{2 if heads_up else 1}f} hands on average.")
    exact = "Exact, as the mean over who has the first button."
    within = f"Good to ±{100 * prediction.error:.2g} points, as the mean over all seatings."
    answer.say(exact if heads_up else within, style="dim")


def exploit_answer(found: Exploitation, at: int | None, count: int) -> Answer:
    """The response's value, the `count` mistakes that lose most, and its ranges at one stack."""
    game, response = found.game, found.response
    plays, stack = response.plays(at), at or game.stack
    mistakes = sorted(response.mistakes[:count], key=lambda mistake: -mistake.cost)
    rate = response.value if game.cash else None
    answer = Answer(_game_facts(game) | {"bot": found.bot, "at": stack})
    answer.facts |= {
        "response_wins": None if game.cash else response.value,
        "response_bb_per_100": rate,
        "response": [
            {"action": play.action, "where": play.where} | strategy_facts(play.hands)
            for play in plays
        ],
        "mistakes": [dataclasses.asdict(it) | {"text": _in_words(it, game)} for it in mistakes],
    }
    answer.facts |= {"method": "exact", "low": rate, "high": rate}
    answer.head(_title(game))
    answer.say(*found.notes)
    won = f"{response.value:+z,.4f} bb/100" if game.cash else f"{response.value:.4%}"
    answer.say(f"The best push/fold response to {found.bot} wins {won}.")
    if mistakes:
        answer.head("Its costliest mistakes, and what each loses every time against nash:")
        answer.say(*(f"  {_in_words(mistake, game)}" for mistake in mistakes))
    elif not response.mistakes:
        answer.say("", "It makes no mistake that loses anything against nash.")
    if plays:
        answer.head(f"The response, with {stack:,} chips:")
    for play in plays:
        answer.show(strategy_grid(f"{play.where.capitalize()} it {play.action}", play.hands))
    return answer


def _in_words(mistake: Mistake, game: HeadsUp) -> str:
    unit = "bb" if game.stakes.big_blind else "antes"
    cost = mistake.cost if game.cash else 100 * mistake.cost
    figure = f"{cost:,.1f}" if cost >= 1 else f"{cost:.2g}"
    return (
        f"{mistake.action} {mistake.hand} {mistake.where} at {mistake.depth:,} {unit}: "
        f"costs {figure} {unit if game.cash else 'points of win chance'}"
    )


def _title(game: HeadsUp) -> str:
    if game.cash:
        return f"Heads-up cash, {game.stack:,} chips each hand, {game.stakes}"
    return f"A heads-up freezeout, {game.stack:,} chips each, {game.stakes}"


def _game_facts(game: HeadsUp) -> dict[str, Any]:
    return {
        "game": "cash" if game.cash else "freezeout",
        "stack": game.stack,
        **stakes_facts(game.stakes),
        "big_blind_ante": game.stakes.big_blind_ante,
    }
