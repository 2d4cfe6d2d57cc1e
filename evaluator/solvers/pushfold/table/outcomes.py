"""Every way in which a hand's pots can go, and what each leaves the players with.

Take an ending's contenders from the one that paid most. Each of the others loses to, ties or beats
the best hand before it, and that settles every pot. These results are the digits of a number in
base 3, so an ending with k contenders has 3 ** (k - 1) outcomes, counted from its `first_outcome`.
"""

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.solvers.icm import icm_equity
from evaluator.solvers.pushfold.table.tree import HandTree

_LOSES, _TIES, _BEATS = range(3)


@inline
def outcome_of(tree: HandTree, ending: int, strengths: Integers) -> int:
    """The outcome in which the seats' hands have these strengths."""
    best, number = strengths[tree.contenders[ending, 0]], 0
    for turn in range(1, count_bits(tree.live[ending])):
        shown = strengths[tree.contenders[ending, turn]]
        number = 3 * number + (shown >= best) + (shown > best)
        best = max(best, shown)
    return int(tree.first_outcome[ending] + number)


def final_stacks(tree: HandTree) -> Integers:
    """The chips after the hand, as [outcome, seat]."""
    behind = tree.stacks - tree.paid
    behind[:, -1] -= tree.dead_money
    stacks = np.repeat(behind, np.diff(tree.first_outcome), axis=0)
    _pay_outcomes(tree, stacks)
    return stacks


def prize_equities(before: Integers, after: Integers, prizes: Floats) -> Floats:
    """ICM for each row of stacks `after` a hand, with a prize or 0 for every seat.

    Players who bust place by their stacks `before` it, and share prizes if those are equal.
    """
    equities = np.zeros(after.shape)
    _share_prizes(before, after, prizes, equities)
    return equities


@kernel
def _pay_outcomes(tree: HandTree, stacks: Integers) -> None:
    for ending in range(len(tree.paid)):
        first = tree.first_outcome[ending]
        for outcome in range(first, tree.first_outcome[ending + 1]):
            _pay_pots(tree, ending, outcome - first, stacks[outcome])


@inline
def _pay_pots(tree: HandTree, ending: int, number: int, stacks: Integers) -> None:
    """From the last side pot down to the main pot, one more contender joining at each turn."""
    paid, count = tree.paid[ending], count_bits(tree.live[ending])
    left, winners, sharing = paid.sum() + tree.dead_money, 0, 0
    for turn in range(count):
        seat = tree.contenders[ending, turn]
        result = number // 3 ** (count - 1 - turn) % 3 if turn else _BEATS
        if result == _BEATS:
            winners, sharing = 1 << seat, 1
        elif result == _TIES:
            winners, sharing = winners | 1 << seat, sharing + 1
        lower_pots = 0
        if turn + 1 < count:
            cap = paid[tree.contenders[ending, turn + 1]]
            if cap == paid[seat]:
                continue
            lower_pots = tree.dead_money
            for chips in paid:
                lower_pots += min(chips, cap)
        share, odd_chips = divmod(left - lower_pots, sharing)
        for step in range(len(paid)):
            winner = (tree.button + 1 + step) % len(paid)
            if winners >> winner & 1:
                stacks[winner] += share + (odd_chips > 0)
                odd_chips -= 1
        left = lower_pots


@kernel
def _share_prizes(before: Integers, after: Integers, prizes: Floats, equities: Floats) -> None:
    survivors = scratch()
    for row in range(len(after)):
        left = 0
        for chips in after[row]:
            survivors[left] = chips
            left += chips > 0
        survivor = 0
        for seat in range(len(before)):
            if after[row, seat]:
                equities[row, seat] = icm_equity(survivors[:left], prizes, survivor)
                survivor += 1
                continue
            place, tied = left, 0
            for other in range(len(before)):
                if not after[row, other]:
                    place += before[other] > before[seat]
                    tied += before[other] == before[seat]
            equities[row, seat] = prizes[place : place + tied].sum() / tied
