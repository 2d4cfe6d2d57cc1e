"""Best responses in heads-up push/fold, for one hand and for a whole freezeout.

As the solvers' yardstick it grows no tree, but tries every plan with every class.
"""

from dataclasses import dataclass

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.cards import CLASSES
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.chains import Chain
from evaluator.solvers.pushfold.deals import DEALT, LOST, TIED, WON

# How a hand ends for the hero: by the effective stack, by nothing, or by what one seat posted.
_DOUBLES, _BUSTS, _SPLITS, _TAKES, _GIVES = range(5)

_SETTLED = 1e-12
_MOST_ROUNDS = 100


@dataclass(frozen=True)
class Strategy:
    """A freezeout strategy, as chances indexed [own stack // unit, int(on_button), class].

    Stacks run from 0 to all the chips, in steps of a `unit` that divides the blinds and the ante.
    `shoves` is for when nobody has shoved, and for a small blind facing a short all-in big blind;
    `calls` is for facing a shove. One draw serves both, so a hand checks and then calls with
    chance `calls - shoves`. Entries where the player has no decision are ignored.
    """

    shoves: Floats
    calls: Floats


class HeroChoices:
    """The hero's choices in a batch of hands, against a villain's chances as [hand, class].

    Each line of play is held as [ending, hand, class]: the chance of being dealt the class and of
    the hand ending so. `posts` is what the hero and the villain have posted.
    """

    def __init__(
        self,
        first: bool,
        effective: Floats | Integers,
        posts: tuple[float, float],
        shoves: Floats,
        calls: Floats,
    ) -> None:
        own, other = posts
        self._first = first
        self._forced = (effective <= own)[:, None]
        unasked = (effective <= other)[:, None]
        shoves, calls = np.where(unasked, 1.0, shoves), np.where(unasked, 1.0, calls)
        # The chips that the hero gains, as [ending, hand].
        self.gains: Floats = np.array(
            np.broadcast_arrays(effective, -effective, 0, other, -own), dtype=float
        ).clip(-effective, effective)
        if first:
            self._shove = _showdown(calls) + _ends(_TAKES, 1 - calls)
            self._call = self._fold = _ends(_GIVES, np.ones_like(shoves))
            if own == other:
                checked = _showdown(1 - shoves, _TAKES, _GIVES)
                self._call = checked + _showdown(shoves)
                self._fold = checked + _ends(_GIVES, shoves)
            return
        self._call, self._fold = _showdown(shoves), _ends(_GIVES, shoves)
        self._shove = self._check = _ends(_TAKES, 1 - shoves)
        if own == other:
            traps = np.maximum(calls - shoves, 0)
            self._shove = _showdown(traps) + _ends(_TAKES, 1 - shoves - traps)
            self._check = _showdown(1 - shoves, _TAKES, _GIVES)

    def chances(self, shoves: Floats, calls: Floats) -> Floats:
        """The chance of each ending when the hero plays so, as [ending, hand]."""
        shoves, calls = np.where(self._forced, 1.0, shoves), np.where(self._forced, 1.0, calls)
        if self._first:
            traps = np.maximum(calls - shoves, 0)
            lines = [(self._call, traps), (self._fold, 1 - shoves - traps)]
        else:
            lines = [(self._call, calls), (self._fold, 1 - calls), (self._check, 1 - shoves)]
        lines.append((self._shove, shoves))
        return np.asarray(sum(np.einsum("ehc,hc->eh", *line) for line in lines))

    def best(self, worth: Floats) -> tuple[Floats, Floats]:
        """The hero's best shoves and calls, given the worth of each ending as [ending, hand]."""

        def value(line: Floats) -> Floats:
            return np.asarray(np.einsum("ehc,eh->hc", line, worth))

        call, fold = value(self._call), value(self._fold)
        shoves = value(self._shove) >= (
            np.maximum(call, fold) if self._first else value(self._check)
        )
        calls = (call >= fold) | (shoves & self._first)
        return shoves.astype(float), calls.astype(float)


def _ends(ending: int, villain: Floats) -> Floats:
    line = np.zeros((5, *villain.shape))
    line[ending] = villain @ DEALT.T
    return line


def _showdown(villain: Floats, won: int = _DOUBLES, lost: int = _BUSTS) -> Floats:
    """For the stacks, unless it is given other endings."""
    line = np.zeros((5, *villain.shape))
    line[won], line[_SPLITS], line[lost] = villain @ WON.T, villain @ TIED.T, villain @ LOST.T
    return line


class Opponent:
    """A freezeout against a known strategy. Results are indexed as a `Strategy` is."""

    def __init__(self, villain: Strategy, stakes: Stakes, unit: int = 1) -> None:
        self._steps = len(villain.shoves) - 1
        stacks = np.arange(self._steps + 1)
        effective = np.minimum(stacks, self._steps - stacks)
        self._seats = [
            HeroChoices(
                stakes.acts_first(button),
                effective,
                (stakes.posted(button) // unit, stakes.posted(not button) // unit),
                villain.shoves[::-1, int(not button)],
                villain.calls[::-1, int(not button)],
            )
            for button in (False, True)
        ]
        # State 2 * stack + on_button leads to these, as [on_button, ending, stack].
        self._targets = np.array(
            [2 * (stacks + seat.gains) + 1 - button for button, seat in enumerate(self._seats)]
        ).astype(np.int64)

    def chain(self, hero: Strategy) -> Chain:
        """The freezeout as a chain whose state is 2 * (hero's stack // unit) + on_button."""
        chances = np.array(
            [
                seat.chances(hero.shoves[:, button], hero.calls[:, button])
                for button, seat in enumerate(self._seats)
            ]
        )
        ends = np.zeros(2 * self._steps + 2, dtype=np.bool_)
        ends[:2] = ends[-2:] = True
        targets = self._targets.transpose(2, 0, 1).reshape(len(ends), -1)
        return Chain(targets, chances.transpose(2, 0, 1).reshape(targets.shape), ends)

    def win_chances(self, hero: Strategy) -> Floats:
        """The hero's chance of winning from each state."""
        has_chips = np.arange(2 * self._steps + 2) >= 2
        return self.chain(hero).expected_payoff(has_chips.astype(float)).reshape(-1, 2)

    def best_response(self) -> tuple[Strategy, Floats]:
        """The best push/fold strategy against this one and its win chances, by policy iteration."""
        shape = (self._steps + 1, 2, CLASSES)
        hero = Strategy(np.ones(shape), np.ones(shape))
        values = self.win_chances(hero)
        for _ in range(_MOST_ROUNDS):
            for button, seat in enumerate(self._seats):
                worth = values.ravel()[self._targets[button]]
                hero.shoves[:, button], hero.calls[:, button] = seat.best(worth)
            before, values = values, self.win_chances(hero)
            if abs(values - before).max() < _SETTLED:
                return hero, values
        raise ArithmeticError("The best response did not settle.")
