"""The shortstack game: the cutoff raises or folds, the button shoves or folds, the blinds fold."""

import functools
from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Floats, make_read_only
from evaluator.cards import CLASSES
from evaluator.errors import InputError
from evaluator.solvers.pushfold.deals import DEALT, LOST, TIED, WON, RangeLike, class_chances, share
from evaluator.solvers.pushfold.games import Game

DEEPEST = 1e6

# The chance of each deal, times the share of the pot that a showdown gives the first class.
_POT_SHARE = WON + TIED / 2


@dataclass(frozen=True, eq=False)
class Raiser:
    """The cutoff's chance of each plan, for each class. What is left over folds at once."""

    raise_fold: Floats
    raise_call: Floats

    @classmethod
    def of(cls, raise_fold: RangeLike = "none", raise_call: RangeLike = "none") -> "Raiser":
        """From ranges. Where they overlap, calling comes first: 'random' folds all the rest."""
        calls = class_chances(raise_call, "The raise/call range")
        return cls(np.minimum(class_chances(raise_fold, "The raise/fold range"), 1 - calls), calls)

    @property
    def raises(self) -> Floats:
        return np.minimum(self.raise_fold + self.raise_call, 1.0)

    @property
    def calls_once_raised(self) -> Floats:
        """The chance of calling the shove, given that the hand raised."""
        return _ratio(self.raise_call, self.raises)


@dataclass(frozen=True, eq=False)
class ButtonResponse:
    """`fold_chance` (f) is how often a raise folds to a shove, without card removal, and
    `equity_needed` is what a shove then needs to break even: None if it is never called.
    """

    shoves: Floats
    fold_chance: float
    equity_needed: float | None


@dataclass(frozen=True, eq=False)
class CutoffResponse:
    """As a `ButtonResponse`, for how often the button folds and what a call needs."""

    raiser: Raiser
    fold_chance: float
    equity_needed: float


@dataclass(frozen=True)
class Shortstack:
    """The button's stack, the raise and the dead money, in big blinds. The cutoff covers."""

    stack: float = 20.0
    raise_to: float = 3.0
    dead: float = 1.5

    def __post_init__(self) -> None:
        if not 0 < self.raise_to < self.stack <= DEEPEST:
            raise InputError(
                f"The raise ({self.raise_to:g}) must be above 0 and below the stack "
                f"({self.stack:g}), which may be up to {DEEPEST:,.0f} big blinds."
            )
        if not 0 <= self.dead <= DEEPEST:
            raise InputError(f"The dead money must be from 0 to {DEEPEST:,.0f}, not {self.dead:g}.")

    @property
    def pot(self) -> float:
        """When a shove is called."""
        return 2 * self.stack + self.dead

    def payoffs(self, raiser: Raiser, shoves: RangeLike) -> tuple[float, float]:
        """The cutoff's and the button's mean gain a hand. They add up to the dead money."""
        shoved = class_chances(shoves, "The shoving range")
        cutoff = float(
            self.dead * raiser.raises @ DEALT @ (1 - shoved)
            - self.raise_to * raiser.raise_fold @ DEALT @ shoved
            + raiser.raise_call @ (self.pot * _POT_SHARE - self.stack * DEALT) @ shoved
        )
        return cutoff, self.dead - cutoff

    def button_response(self, raiser: Raiser, *, card_removal: bool = True) -> ButtonResponse:
        """Without `card_removal`, every hand expects the same chance of a fold."""
        raised = share(raiser.raises)
        fold_chance = share(raiser.raise_fold) / raised if raised else 0.0
        folds: Floats | float = fold_chance
        if card_removal:
            folds = _ratio(DEALT @ raiser.raise_fold, DEALT @ raiser.raises)
        equity = equities_against(raiser.raise_call)
        steal = self.dead + self.raise_to
        worth = folds * steal + (1 - folds) * (self.pot * equity - self.stack)
        needed = None
        if raiser.raise_call.any() and fold_chance < 1:
            needed = (self.stack - steal * fold_chance / (1 - fold_chance)) / self.pot
        return ButtonResponse((worth > 0).astype(float), fold_chance, needed)

    def cutoff_response(self, shoves: RangeLike, *, card_removal: bool = True) -> CutoffResponse:
        """Without `card_removal`, every hand expects the same chance of a shove."""
        shoved = class_chances(shoves, "The shoving range")
        faced = DEALT @ shoved / DEALT.sum(axis=1) if card_removal else share(shoved)
        call = self.pot * equities_against(shoved) - self.stack
        calls = call > -self.raise_to
        worth = (1 - faced) * self.dead + faced * np.where(calls, call, -self.raise_to)
        raises = worth > 0
        raiser = Raiser((raises & ~calls).astype(float), (raises & calls).astype(float))
        needed = (self.stack - self.raise_to) / self.pot
        return CutoffResponse(raiser, 1 - share(shoved), needed)

    def exploitability(self, raiser: Raiser, shoves: RangeLike) -> float:
        """What best responses gain against the pair, both seats together, in big blinds a hand."""
        most, _ = self.payoffs(self.cutoff_response(shoves).raiser, shoves)
        least, _ = self.payoffs(raiser, self.button_response(raiser).shoves)
        return max(most - least, 0.0)


@dataclass(frozen=True, eq=False)
class ShortstackSolution:
    """An equilibrium. `value` is the cutoff's payoff."""

    game: Shortstack
    raiser: Raiser
    shoves: Floats
    value: float
    exploitability: float


@functools.lru_cache(maxsize=32)
def solve_shortstack(
    stack: float = 20.0, raise_to: float = 3.0, dead: float = 1.5
) -> ShortstackSolution:
    """The equilibrium, with card removal. Recent answers are remembered."""
    game = Shortstack(stack, raise_to, dead)
    showdown = (stack + dead) * WON + dead / 2 * TIED - stack * LOST
    # The cutoff sets her chances of calling and then of raising, and cannot call without raising.
    program = Game(
        np.concatenate([np.zeros(CLASSES), dead * DEALT.sum(axis=1)]),
        np.zeros(CLASSES),
        np.vstack([showdown + raise_to * DEALT, -(raise_to + dead) * DEALT]),
    ).with_halves_ordered()
    cutoff, button = program.equilibrium()
    calls, raises = cutoff.reshape(2, CLASSES)
    raiser, shoves = Raiser(np.maximum(raises - calls, 0).round(12), calls), button[:CLASSES]
    make_read_only(raiser.raise_fold, raiser.raise_call, shoves)
    value, _ = game.payoffs(raiser, shoves)
    return ShortstackSolution(game, raiser, shoves, value, game.exploitability(raiser, shoves))


def equities_against(against: Floats) -> Floats:
    """Each class's equity against a range, with card removal. 0 against the empty range."""
    return _ratio(_POT_SHARE @ against, DEALT @ against)


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.zeros(CLASSES), where=whole > 0))
