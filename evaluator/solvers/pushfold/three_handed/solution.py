"""The equilibrium of a whole three-handed tournament in which every player shoves or folds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evaluator.arrays import Floats, Integers
from evaluator.errors import InputError
from evaluator.inputs import MAX_CHIPS, read_stacks
from evaluator.rules.stakes import Stakes, whole_number
from evaluator.solvers.pushfold.table.outcomes import prize_equities
from evaluator.solvers.pushfold.table.solution import TableRanges, checked_prizes
from evaluator.solvers.pushfold.table.tree import hand_tree
from evaluator.solvers.pushfold.three_handed.rounds import find_equilibrium
from evaluator.solvers.pushfold.three_handed.showdowns import three_way_showdowns
from evaluator.solvers.pushfold.three_handed.states import StateGraph, all_states
from evaluator.solvers.remembering import Arrays, Watch, remembered, unwatched

# For each player, in chips or in units of several. That makes 2,701 states.
LARGEST_STACK = 25


@dataclass(frozen=True, eq=False)
class ThreeHandedSolution:
    """`states` has a row of three stacks, in order of action, for each way to share the chips.

    `values` and `icm` are each seat's mean prize there, in truth and by ICM. `exploitability` is
    the most that one player can gain over the rest of the tournament, from the worst state.
    """

    stack: int
    stakes: Stakes
    prizes: tuple[float, ...]
    unit: int  # chips move in multiples of it
    states: Integers
    values: Floats
    icm: Floats
    exploitability: float
    _strategies: Floats  # [state, node, class]

    def state(self, stacks: Iterable[int]) -> int:
        """The row of `states`, `values` and `icm` for these stacks."""
        chips = checked_state(stacks, self.stack, self.unit, "stacks")
        return int((self.states == chips).all(axis=1).argmax())

    def ranges(self, stacks: Iterable[int]) -> TableRanges:
        """How the three play a hand with these stacks."""
        state = self.state(stacks)
        tree = hand_tree(self.states[state].tolist(), self.stakes)
        return TableRanges(tree, self._strategies[state, : len(tree.seat)])


def solve_three_handed(
    stack: int,
    small_blind: int = 0,
    big_blind: int = 0,
    ante: int = 0,
    *,
    prizes: ArrayLike,
    watch: Watch = unwatched,
) -> ThreeHandedSolution:
    """The equilibrium at fixed blinds where each starts with `stack`, remembered on disk."""
    stack, stakes = whole_number(stack, "stack", low=1), Stakes(small_blind, big_blind, ante)
    if max(stack, stakes.big_blind, stakes.ante) > MAX_CHIPS:
        raise InputError(f"The stack, the blinds and the ante must each be at most {MAX_CHIPS:,}.")
    paid = checked_prizes(prizes, 3)
    sums = stack, stakes.small_blind, stakes.big_blind, stakes.ante
    unit = chip_unit(*sums)
    each, small, big, each_ante = (chips // unit for chips in sums)
    spread = paid[0] - paid[2]
    game = 3 * each, Stakes(small, big, each_ante), float((paid[1] - paid[2]) / spread)
    solved = remembered("three-handed", __name__, game, lambda: _solve(*game, watch))
    states = all_states(3 * each) * unit
    return ThreeHandedSolution(
        stack=stack,
        stakes=stakes,
        prizes=tuple(paid.tolist()),
        unit=unit,
        states=states,
        values=paid[2] + spread * solved["values"],
        icm=prize_equities(states[0], states, paid),
        exploitability=float(spread * solved["exploitability"]),
        _strategies=solved["strategies"],
    )


def checked_state(stacks: Iterable[int], stack: int, unit: int, name: str) -> list[int]:
    chips = read_stacks(stacks, 0, name)
    if len(chips) != 3 or sum(chips) != 3 * stack or any(it % unit for it in chips):
        steps = f", in multiples of {unit:,}" if unit > 1 else ""
        raise InputError(
            f"{name} must be three stacks that add up to {3 * stack:,}{steps}, not {chips}."
        )
    return chips


def chip_unit(stack: int, *forced_bets: int) -> int:
    """The smallest number of chips that divides every sum and leaves few enough states."""
    common = math.gcd(stack, *forced_bets)
    for units in range(LARGEST_STACK, 0, -1):
        if stack % units == 0 and common % (stack // units) == 0:
            return stack // units
    raise InputError(
        f"The stack is too large: three players may have up to {LARGEST_STACK} chips each, or "
        f"{LARGEST_STACK} times a unit that divides the blinds and the ante, not {stack:,}. "
        "Try a stack of 15 at blinds of 1/2."
    )


def _solve(total: int, stakes: Stakes, second_prize: float, watch: Watch) -> Arrays:
    three_way_showdowns(lambda done, of: watch(5 * done // of, 100))
    graph = StateGraph(total, stakes, second_prize)
    play = find_equilibrium(graph, lambda done, of: watch(5 + 85 * done // of, 100))
    watch(90, 100)
    values = graph.strategy_values(play)
    gain = graph.response_values(play, values) - values
    most_nodes = max(map(len, play))
    return {
        "strategies": np.array([np.pad(it, ((0, most_nodes - len(it)), (0, 0))) for it in play]),
        "values": values,
        "exploitability": np.array(max(gain.max(), 0.0)),
    }
