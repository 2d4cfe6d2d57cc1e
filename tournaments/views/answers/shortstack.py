"""The shortstack game: its equilibrium, or the payoffs and best responses for given ranges."""

from typing import Any

from rich.text import Text

from evaluator.arrays import Floats
from evaluator.solvers import Raiser, Shortstack
from evaluator.solvers.pushfold.shortstack import ShortstackSolution
from tournaments.views.answers.solutions import Answer, small_gap, strategy_facts
from tournaments.views.drawing.grid import grid, range_line, strategy_grid


def equilibrium_answer(solution: ShortstackSolution) -> Answer:
    answer = _begin(solution.game, solution.raiser, solution.shoves)
    answer.say(
        f"At equilibrium {_payoffs(solution.game, solution.raiser, solution.shoves)}",
        f"Exploitability: {small_gap(solution.exploitability)} bb.",
        "",
    )
    _show_raiser(answer, solution.raiser)
    answer.show(strategy_grid("The button shoves", solution.shoves))
    return answer


def response_answer(
    game: Shortstack, raiser: Raiser | None, shoves: Floats | None, *, card_removal: bool
) -> Answer:
    """The best response to each strategy that is given. One that is not is taken to be that."""
    button = raiser and game.button_response(raiser, card_removal=card_removal)
    cutoff = None if shoves is None else game.cutoff_response(shoves, card_removal=card_removal)
    raiser = cutoff.raiser if raiser is None and cutoff else raiser
    shoves = button.shoves if shoves is None and button else shoves
    if raiser is None or shoves is None:
        raise ValueError("At least one strategy is needed.")
    answer = _begin(game, raiser, shoves)
    answer.facts["card_removal"] = card_removal
    form = "with card removal" if card_removal else "ignoring card removal"
    # Card removal gives each hand its own f, so the simple figures are then only a guide.
    a_raise = "Before card removal, a raise" if card_removal else "A raise"
    if button:
        answer.parts += _raiser_lines(raiser)
    if cutoff:
        answer.show(range_line("The button shoves", shoves))
    if button and cutoff:
        answer.say(f"With these {_payoffs(game, raiser, shoves)}")
    if button:
        answer.facts["button_response"] = {
            "shoves": strategy_facts(button.shoves),
            "fold_chance": button.fold_chance,
            "equity_needed": button.equity_needed,
            "value": game.payoffs(raiser, button.shoves)[0],
        }
        answer.say("", f"The button's best response, {form}", style="bold underline")
        needed = button.equity_needed
        needs = "no equity" if needed is None or needed < 0 else f"equity e > {needed:.6f}"
        if raiser.raises.any():
            answer.say(
                f"{a_raise} folds with chance f = {button.fold_chance:.6f}.",
                f"So a shove needs {needs} when called.",
            )
        answer.say(f"Then {_payoffs(game, raiser, button.shoves)}")
        answer.show(strategy_grid("The button shoves", button.shoves))
    if cutoff:
        answer.facts["cutoff_response"] = _raiser_facts(cutoff.raiser) | {
            "fold_chance": cutoff.fold_chance,
            "equity_needed": cutoff.equity_needed,
            "value": game.payoffs(cutoff.raiser, shoves)[0],
        }
        answer.say("", f"The cutoff's best response, {form}", style="bold underline")
        answer.say(
            f"{a_raise} gets a fold with chance f = {cutoff.fold_chance:.6f}.",
            f"A call needs equity e > {cutoff.equity_needed:.6f}.",
            f"Then {_payoffs(game, cutoff.raiser, shoves)}",
            "",
        )
        _show_raiser(answer, cutoff.raiser)
    answer.say("", f"Exploitability of the pair: {small_gap(answer.facts['exploitability'])} bb.")
    return answer


def _begin(game: Shortstack, raiser: Raiser, shoves: Floats) -> Answer:
    cutoff, button = game.payoffs(raiser, shoves)
    answer = Answer({"stack": game.stack, "raise_to": game.raise_to, "dead": game.dead})
    answer.facts |= {"value": cutoff, "button_value": button}
    answer.facts["exploitability"] = game.exploitability(raiser, shoves)
    answer.facts |= _raiser_facts(raiser) | {"shoves": strategy_facts(shoves)}
    answer.head(
        f"The shortstack game, in big blinds: stack {game.stack:,g}, "
        f"raise to {game.raise_to:,g}, dead money {game.dead:,g}"
    )
    return answer


def _raiser_lines(raiser: Raiser) -> list[Text]:
    calls = range_line("The cutoff raises and calls", raiser.raise_call)
    return [calls, range_line("The cutoff raises and folds", raiser.raise_fold)]


def _show_raiser(answer: Answer, raiser: Raiser) -> None:
    answer.show(*_raiser_lines(raiser), grid(raiser.raise_call, raiser.raise_fold))
    answer.say("(In brackets) raises and folds; * mixes its plans", style="dim")


def _raiser_facts(raiser: Raiser) -> dict[str, Any]:
    return {plan: strategy_facts(getattr(raiser, plan)) for plan in ("raise_call", "raise_fold")}


def _payoffs(game: Shortstack, raiser: Raiser, shoves: Floats) -> str:
    cutoff, button = game.payoffs(raiser, shoves)
    return f"the cutoff makes {cutoff:+.6f} bb a hand, and the button {button:+.6f}."
