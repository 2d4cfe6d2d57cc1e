"""A solved spot, and one of its decisions."""

from typing import Any

import numpy as np

from evaluator.cards import CLASS_NAMES, COMBINATION_CLASSES, cards_text
from evaluator.solvers.postflop.solution import SpotSolution
from tournaments.study.strategies import StrategyGrids
from tournaments.views.answers.solutions import Answer
from tournaments.views.answers.training import strategy_view


def spot_answer(solution: SpotSolution, after: Any, hole: Any) -> Answer:
    terms, decision = solution.terms, solution.at(after)
    answer = Answer({"board": cards_text(terms.board), "pot": terms.pot, "stack": terms.stack})
    answer.say(repr(solution), "")
    actions = dict(zip(decision.actions, decision.grids.tolist(), strict=True))
    reach = np.bincount(COMBINATION_CLASSES, decision.reach).tolist()
    grids = StrategyGrids(decision.title, actions, reach, decision.shares, None, 0, [])
    answer.facts |= solution.figures._asdict() | {"player": decision.player}
    answer.facts |= {"hands": CLASS_NAMES, "actions": actions, "shares": decision.shares}
    if hole is None:
        answer.show(strategy_view(grids))
        return answer
    answer.facts["hole"] = figures = decision.hand(hole)
    answer.say(f"{decision.title}, holding {hole}", style="bold")
    rows = (
        (action, f"{it['chance']:.1%}", "" if it["worth"] is None else f"{it['worth']:z,.2f}")
        for action, it in figures.items()
    )
    answer.tabulate(("Action", "Chance", "Worth"), rows)
    answer.say("", "Worth is what it then takes of the pot, less what it adds.", style="dim")
    return answer
