"""The equilibrium of one heads-up push/fold hand, played for chips."""

from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Floats
from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.deals import RangeLike, class_chances
from evaluator.solvers.pushfold.one_hand import CALLS, SECOND, SHOVES, OneHand
from evaluator.solvers.pushfold.responses import HeroChoices, Strategy
from evaluator.solvers.remembering import remembered

DEEPEST = 1e6


@dataclass(frozen=True, eq=False)
class PushFoldSolution:
    """The small blind's `shoves` and the big blind's `calls`, as 169 chances. Sums are in blinds.

    `value` is the small blind's, and `exploitability` is what best responses gain in both seats.
    """

    stack: float
    ante: float
    shoves: Floats
    calls: Floats
    value: float
    exploitability: float


def solve_pushfold(stack: float, ante: float = 0.0) -> PushFoldSolution:
    """Blinds are 0.5 and 1, each player pays `ante`, and `stack` is counted before posting."""
    _check(stack, ante)
    hand = OneHand(stack, ante + 0.5, ante + 1)
    plays = hand.equilibrium(hand.endings)
    shoves, calls = plays[SHOVES], plays[SECOND + CALLS]
    value = float(hand.chances(plays) @ hand.endings)
    gap = pushfold_exploitability(stack, ante, shoves, calls)
    return PushFoldSolution(stack, ante, shoves, calls, value, gap)


def hand_equilibrium(stack: int, stakes: Stakes) -> Strategy:
    """The same game in chips, at any stakes. The strategy is indexed [int(on_button), class]."""
    button_first = stakes.acts_first(True)
    first, second = stakes.posted(button_first), stakes.posted(not button_first)
    hand = OneHand(min(stack / second, DEEPEST), first / second, 1.0)
    solved = remembered("one-hand", __name__, hand, lambda: {"all": hand.equilibrium(hand.endings)})
    rows = np.array([SECOND, 0] if button_first else [0, SECOND])
    return Strategy(solved["all"][rows + SHOVES], solved["all"][rows + CALLS])


def pushfold_exploitability(
    stack: float, ante: float, shoves: RangeLike, calls: RangeLike
) -> float:
    """What the best reply to `calls` and the best reply to `shoves` win together, in big blinds."""
    _check(stack, ante)
    called, shoved = class_chances(calls, "calls")[None], class_chances(shoves, "shoves")[None]
    effective, small, big = np.array([float(stack)]), ante + 0.5, ante + 1.0
    seats = (
        HeroChoices(True, effective, (small, big), called, called),
        HeroChoices(False, effective, (big, small), shoved, shoved),
    )
    total = sum(float((it.chances(*it.best(it.gains)) * it.gains).sum()) for it in seats)
    return max(total, 0.0)


def _check(stack: float, ante: float) -> None:
    if not 0 < stack <= DEEPEST:
        raise InputError(
            f"The stack must be above 0 and at most {DEEPEST:,.0f} big blinds, not {stack:g}."
        )
    if not 0 <= ante <= DEEPEST:
        raise InputError(f"The ante must be from 0 to {DEEPEST:,.0f} big blinds, not {ante:g}.")
