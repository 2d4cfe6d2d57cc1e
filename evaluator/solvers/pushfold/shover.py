"""The best way to play a freezeout against someone who shoves every hand (Alice against Bob)."""

import functools
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Flags, Floats, Integers
from evaluator.errors import InputError
from evaluator.jit.kernels import inline, kernel
from evaluator.rules.stakes import Stakes, live_stack, starting_chips
from evaluator.solvers.pushfold.hands import Hands, holdem_hands

MOST_CHIPS = 20_000_000

# Sweeps stop once no state's value grows by this share of itself.
_SETTLED = 1e-13

# The columns of the table of hands that the kernel reads.
_DEALT, _WIN, _TIE, _CALLED = range(4)


@dataclass(frozen=True, eq=False)
class ShoverSolution:
    """The caller's policy and win chances. Stacks are hers, counted before posting.

    `values[stack, int(on_button)]` is her win chance as a hand begins, for 0 to `total_chips`.
    """

    stack: int
    total_chips: int
    stakes: Stakes
    hands: Hands
    values: Floats
    fixed_calls: Floats | None = None

    @property
    def caller_wins(self) -> float:
        """From the starting stack, averaged over who has the button first."""
        return float(self.values[self.stack].mean())

    @property
    def shover_wins(self) -> float:
        return 1 - self.caller_wins

    def value(self, stack: int, on_button: bool) -> float:
        return float(self.values[live_stack(stack, self.total_chips), int(on_button)])

    def calls(self, stack: int, on_button: bool) -> Flags:
        """For each hand, whether she plays for the stacks. All true where she has no decision."""
        stacks = np.array([live_stack(stack, self.total_chips)])
        return np.asarray(self._calls(stacks, on_button)[0])

    def chart(self, on_button: bool) -> list[tuple[int, int]]:
        """Every stack, in runs from first to last over which `calls` stays the same."""
        firsts = [1]
        for start in range(1, self.total_chips - 1, 1024):
            stacks = np.arange(start, min(start + 1025, self.total_chips))
            changes = np.diff(self._calls(stacks, on_button), axis=0).any(axis=1)
            firsts += stacks[1:][changes].tolist()
        return [(first, after - 1) for first, after in pairwise([*firsts, self.total_chips])]

    def folding_stacks(self, hand: str, on_button: bool = False) -> list[tuple[int, int]]:
        """The stacks at which she folds the hand, as runs from first to last."""
        index = self.hands.index(hand)
        calls = self._calls(np.arange(self.total_chips + 1), on_button, slice(index, index + 1))
        edges = np.flatnonzero(np.diff(calls[:, 0])).reshape(-1, 2)
        return [(int(before) + 1, int(last)) for before, last in edges]

    def _calls(self, stacks: Integers, on_button: bool, hands: slice = slice(None)) -> Flags:
        stacks = stacks[:, None]
        risked = np.minimum(stacks, self.total_chips - stacks)
        posted = self.stakes.posted(on_button)
        if self.fixed_calls is not None:
            return np.asarray((risked <= posted) | (self.fixed_calls[hands] > 0))
        after = self.values[:, int(not on_button)]
        lost = after[stacks - risked]
        called = self.hands.win[hands] * (after[stacks + risked] - lost)
        called += self.hands.tie[hands] * (after[stacks] - lost)
        folded = after[np.maximum(stacks - posted, 0)] - lost
        return np.asarray((risked <= posted) | (called > folded))


def solve_shover(
    stack: int | None = None,
    small_blind: int = 0,
    big_blind: int = 0,
    ante: int = 0,
    *,
    total_chips: int | None = None,
    hands: Hands | None = None,
    fixed_calls: ArrayLike | None = None,
) -> ShoverSolution:
    """The caller's optimal policy, exact to about 1e-12. Recent answers are remembered.

    Each player starts with `stack`. With `total_chips` the shover has the rest, and `stack`
    defaults to half. `hands` replaces the 169 classes. `fixed_calls` gives a chance of calling for
    each hand, to be valued in place of the optimal policy.
    """
    stack, total = starting_chips(stack, total_chips)
    if total > MOST_CHIPS:
        raise InputError(
            f"The solver takes up to {MOST_CHIPS:,} chips in all, not {total:,}. "
            "Divide the stacks, blinds and ante by the smallest chip."
        )
    stakes = Stakes(small_blind, big_blind, ante)
    hands = hands or holdem_hands()
    if fixed_calls is None:
        return ShoverSolution(stack, total, stakes, hands, _optimal_values(total, stakes, hands))
    calls = np.array(fixed_calls, dtype=float)
    if calls.shape != hands.dealt.shape or not ((calls >= 0) & (calls <= 1)).all():
        raise InputError(f"Give a chance of calling for each of the {len(hands.names)} hands.")
    return ShoverSolution(stack, total, stakes, hands, _values(total, stakes, hands, calls), calls)


def _values(total: int, stakes: Stakes, hands: Hands, fixed_calls: Floats | None = None) -> Floats:
    calls = np.ones_like(hands.dealt) if fixed_calls is None else fixed_calls
    table = np.column_stack([hands.dealt, hands.win, hands.tie, calls])
    # Hands that may be called come first, from the least likely to lose.
    table = table[np.lexsort((-hands.win - hands.tie, calls == 0))]
    values = np.zeros((total + 1, 2))
    values[total] = 1
    while _sweep(values, table, stakes.posted(False), stakes.posted(True), fixed_calls is None):
        pass
    values.flags.writeable = False
    return values


_optimal_values = functools.lru_cache(maxsize=32)(_values)


@kernel
def _sweep(values: Floats, hands: Floats, off_button: int, on_button: int, choose: bool) -> bool:
    """One pass of value iteration from below, and whether anything moved.

    Going up the stacks settles any run of folds in one pass, so a few dozen passes are enough.
    """
    moved = False
    for stack in range(1, len(values) - 1):
        off, off_ties = _play_hand(values, hands, stack, 0, off_button, choose)
        on, on_ties = off, off_ties
        if on_button != off_button:
            on, on_ties = _play_hand(values, hands, stack, 1, on_button, choose)
        # A tie only passes the button, so the two seats' values solve a pair of equations.
        untied = 1 - off_ties * on_ties
        for seat in range(2):
            value = (on + on_ties * off if seat else off + off_ties * on) / untied
            if value > values[stack, seat]:
                moved |= value - values[stack, seat] > _SETTLED * value
                values[stack, seat] = value
    return moved


@inline
def _play_hand(
    values: Floats, hands: Floats, stack: int, seat: int, posted: int, choose: bool
) -> tuple[float, float]:
    """The win chance that comes by way of anything but a tie, and the chance of a tie."""
    risked = min(stack, len(values) - 1 - stack)
    asked = risked > posted
    lost = values[stack - risked, 1 - seat]
    win_gain = values[stack + risked, 1 - seat] - lost
    tie_gain = values[stack, 1 - seat] - lost
    fold_gain = values[stack - posted, 1 - seat] - lost if asked else 0.0
    best_gain = max(win_gain, tie_gain, 0.0)
    calls = wins = ties = 0.0
    for hand in range(len(hands)):
        chance, win, tie = hands[hand, _DEALT], hands[hand, _WIN], hands[hand, _TIE]
        if asked:
            if hands[hand, _CALLED] == 0 or (choose and (win + tie) * best_gain < fold_gain):
                break
            if choose and win * win_gain + tie * tie_gain <= fold_gain:
                continue
            chance *= hands[hand, _CALLED]
        calls += chance
        wins += chance * win
        ties += chance * tie
    return (1 - ties) * lost + wins * win_gain + (1 - calls) * fold_gain, ties
