"""One heads-up push/fold hand as a game, and its equilibrium when it is played for chips.

Its matrices are written out, and not grown as a tree: stacks may be any fraction of a blind, and
stored runs of `nash` depend on the order of these sums.
"""

from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import CLASSES
from evaluator.errors import InputError
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.deals import DEALT, LOST, TIED, WON, RangeLike, class_chances
from evaluator.solvers.pushfold.games import Game
from evaluator.solvers.pushfold.responses import HeroChoices, Strategy
from evaluator.solvers.remembering import remembered

# The rows of a hand's plays: the first to act's chances of shoving and of calling a shove, and from
# SECOND on the same for the other.
SHOVES, CALLS, SECOND = range(3)

_CLASS_CHANCE = DEALT.sum(axis=1)

DEEPEST = 1e6


@dataclass(frozen=True)
class OneHand:
    """The effective stack before posting, and what the first and second to act have posted.

    Where they have posted the same, the first checks in place of folding, and may be shoved on.
    Her `CALLS` then counts the hands that she shoves as well: one draw settles both.
    """

    stack: float
    first_posts: float
    second_posts: float

    @property
    def endings(self) -> Floats:
        """What the first player may gain: all in and won, lost, level, what either has posted."""
        gains = np.array([self.stack, -self.stack, 0, self.second_posts, -self.first_posts])
        return gains.clip(-self.stack, self.stack)

    def equilibrium(self, worth: Floats, guess: Floats | None = None) -> Floats:
        """Both players' plays, given the worth of each ending to the first, and perhaps a guess."""
        win, lose, level, take, give = worth
        plays = np.ones((4, CLASSES))
        if self.stack <= self.first_posts:
            return plays
        showdown = (win - give) * WON + (level - give) * TIED + (lose - give) * LOST
        if self.stack <= self.second_posts:
            plays[[SHOVES, CALLS]] = showdown.sum(axis=1) > 0
            return plays
        steal = (take - give) * DEALT
        if self.first_posts < self.second_posts:
            game = Game(steal.sum(axis=1), np.zeros(CLASSES), showdown - steal)
            x, y = game.equilibrium() if guess is None else game.equilibrium_near(guess[0])
            return np.array([x, x, y, y])
        checked = (take - give) * WON + (level - give) * TIED
        game = Game(
            np.concatenate([(steal - checked).sum(axis=1), np.zeros(CLASSES)]),
            np.concatenate([-checked.sum(axis=0), np.zeros(CLASSES)]),
            np.block([[checked - showdown, showdown - steal], [showdown, np.zeros_like(steal)]]),
        ).with_halves_ordered()
        x, y = game.equilibrium() if guess is None else game.equilibrium_near(guess[:2].ravel())
        plays = np.concatenate([x, y[: len(x)]]).reshape(4, CLASSES)
        plays[CALLS] = np.maximum(plays[CALLS], plays[SHOVES])
        return plays

    def chances(self, plays: Floats) -> Floats:
        """The chance of each ending, for plays as `equilibrium` gives them."""
        shoves, calls, reshoves, second_calls = plays
        all_in = _showdown(shoves, second_calls)
        take = shoves @ DEALT @ (1 - second_calls)
        if self.first_posts < self.second_posts:
            return np.array([*all_in, take, (1 - shoves) @ _CLASS_CHANCE])
        win, lose, level = all_in + _showdown(calls - shoves, reshoves)
        won, lost, tied = _showdown(1 - shoves, 1 - reshoves)
        return np.array(
            [win, lose, level + tied, take + won, lost + (1 - calls) @ DEALT @ reshoves]
        )


def _showdown(first: Floats, second: Floats) -> Floats:
    return np.array([first @ result @ second for result in (WON, LOST, TIED)])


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
