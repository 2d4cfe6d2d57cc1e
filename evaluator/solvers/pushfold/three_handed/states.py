"""The three-handed tournament between hands: its states, and where each outcome leads.

A state is the three stacks in order of action. After a hand each player moves up one place in that
order. Worth is scaled so that third place is 0 and first place is 1.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from evaluator.arrays import Floats, Integers, Singles
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.chains import Chain
from evaluator.solvers.pushfold.freezeout import solve_freezeout
from evaluator.solvers.pushfold.table.outcomes import Terms, expand, final_stacks, prize_equities
from evaluator.solvers.pushfold.table.responses import best_response
from evaluator.solvers.pushfold.table.tree import NO_NODE, hand_tree
from evaluator.solvers.pushfold.three_handed.showdowns import ORDERINGS, REORDERED, against_ranges

# Where each seat sits in the next hand's order of action.
_NEXT_SEAT = np.array([2, 0, 1])

# By who of three has bust: the next button, the other player, and the one who is out. Seats count
# from the last button. The big blind moves to the next player due it, and the other has the button.
AFTER_A_BUST = np.array([(2, 1, 0), (2, 0, 1), (1, 0, 2)])

_MOST_STEPS, _SETTLED = 12, 1e-6  # of the search for a best response

# `against_ranges` goes through the whole table of showdowns for this many hands.
_AT_ONCE = 128

# For each seat, the three seats with that one last.
_LAST = (2, 1, 0), (2, 0, 1), (1, 0, 2)


def all_states(total: int) -> Integers:
    """Every three stacks that add up to `total`, with neighbours in the list one chip apart."""
    states = []
    for first in range(1, total - 1):
        seconds = range(1, total - first)[:: 1 if first % 2 else -1]
        states += [(first, second, total - first - second) for second in seconds]
    return np.array(states)


class StateGraph:
    """Heads-up, both players follow the freezeout's equilibrium."""

    def __init__(self, total: int, stakes: Stakes, second_prize: float) -> None:
        self.stacks = all_states(total)
        self.hands = [expand(hand_tree(it, stakes), ORDERINGS) for it in self.stacks.tolist()]
        self._prizes = np.array([1.0, second_prize, 0.0])
        self._heads_up = solve_freezeout(
            1, stakes.small_blind, stakes.big_blind, stakes.ante, total_chips=total
        )
        number = np.full((total + 1, total + 1), -1)
        number[self.stacks[:, 0], self.stacks[:, 1]] = np.arange(len(self.stacks))
        self._sizes = [hand.tree.first_outcome[-1] for hand in self.hands]
        # By [state, outcome]: the next state, or -1 and each seat's worth if someone has bust.
        self._next = np.full((len(self.stacks), max(self._sizes)), -1)
        self._exits = np.zeros((*self._next.shape, 3))
        for state, (tree, _, _) in enumerate(self.hands):
            after = final_stacks(tree)
            self._next[state, : len(after)] = number[after[:, 1], after[:, 2]]
            self._exits[state, : len(after)] = self._worth_of_busts(tree.stacks, after, tree.button)

    def icm(self) -> Floats:
        """As [state, seat]."""
        return prize_equities(self.stacks[0], self.stacks, self._prizes)

    def payoffs(self, values: Floats) -> list[Floats]:
        """Each state's payoffs by [outcome, seat], given values by [state, seat]."""
        going_on = values[self._next][:, :, _NEXT_SEAT]
        worth = np.where(self._next[:, :, None] < 0, self._exits, going_on) - values[:, None]
        return [it[:size] for it, size in zip(worth, self._sizes, strict=True)]

    def values(self, chances: Sequence[Sequence[Floats]]) -> Floats:
        """The worth of each [state, seat], given each outcome's chance by [seat][state].

        Those may differ by seat, since each player may be valued under play of their own.
        """
        states, outcomes = self._next.shape
        padded = np.zeros((states, 3, outcomes))
        for seat, by_state in enumerate(chances):
            for state, by_outcome in enumerate(by_state):
                padded[state, seat, : len(by_outcome)] = by_outcome
        # The chain's states are 3 * state + seat. A bust splits between two ends, worth 0 and 1.
        lost, won = 3 * states, 3 * states + 1
        targets = np.full((won + 1, outcomes + 1), won)
        moves = np.zeros(targets.shape)
        following = 3 * self._next[:, None] + _NEXT_SEAT[:, None]
        targets[:lost, :-1] = np.where(following < 0, lost, following).reshape(lost, -1)
        winning = padded * self._exits.transpose(0, 2, 1)
        moves[:lost, :-1] = (padded - winning).reshape(lost, -1)
        moves[:lost, -1] = winning.sum(axis=2).ravel()
        number = np.arange(won + 1)
        worth = Chain(targets, moves, number >= lost).expected_payoff((number == won) * 1.0)
        return worth[:lost].reshape(states, 3)

    def strategy_values(self, play: Sequence[Floats]) -> Floats:
        """The worth of each [state, seat] when all follow `play`, a strategy for each state."""
        return self.values([outcome_chances(self.hands, play)] * 3)

    def response_values(self, play: Sequence[Floats], values: Floats) -> Floats:
        """The most that the player in each [state, seat] can get while the others follow `play`.

        It is found by policy iteration from `values`, which must be within each player's reach.
        """
        for _ in range(_MOST_STEPS):
            gains = node_gains(self.hands, play, self.payoffs(values))
            chances = []
            for seat in range(3):
                changed = [
                    np.where(tree.seat[:, None] == seat, best_response(tree, gain), strategy)
                    for (tree, _, _), gain, strategy in zip(self.hands, gains, play, strict=True)
                ]
                chances.append(outcome_chances(self.hands, changed))
            before, values = values, self.values(chances)
            if (values - before).max() < _SETTLED:
                return values
        raise ArithmeticError("The best response did not settle.")

    def _worth_of_busts(self, before: Integers, after: Integers, button: int) -> Floats:
        worth = prize_equities(before, after, self._prizes)
        left, second = np.count_nonzero(after, axis=1), self._prizes[1]
        worth[left == 3] = 0
        for outcome in np.flatnonzero(left == 2):
            out = (after[outcome].argmin() - button) % 3
            on_button = (button + AFTER_A_BUST[out, 0]) % 3
            for seat in np.flatnonzero(after[outcome]):
                wins = self._heads_up.value(after[outcome, seat], seat == on_button)
                worth[outcome, seat] = second + (1 - second) * wins
        return worth


def outcome_chances(hands: Sequence[Terms], strategies: Sequence[Floats]) -> list[Floats]:
    """For each hand and its strategy by [node, class], the chance of each row of `final_stacks`."""
    found = [np.zeros(hand.tree.first_outcome[-1]) for hand in hands]
    for number, term, _, own, by_class in _by_class(hands, strategies, False):
        by_ordering = np.einsum("oc,c->o", by_class, own)
        found[number] += np.einsum("o,ok->k", by_ordering, hands[number].signs[term])
    # Terms that cancel leave a little rounding behind.
    return [(kept := np.where(it > 1e-7, it, 0)) / kept.sum() for it in found]


def node_gains(
    hands: Sequence[Terms], strategies: Sequence[Floats], payoffs: Sequence[Floats]
) -> list[Floats]:
    """What moving in adds to passing at every turn, as [node, class], over all deals.

    Each hand's `payoffs` are by [outcome, seat].
    """
    worth = [hand.payoffs(it) for hand, it in zip(hands, payoffs, strict=True)]
    gains = [np.zeros_like(it) for it in strategies]
    for number, term, seat, _, by_class in _by_class(hands, strategies, True):
        node = hands[number].nodes[term, seat]
        gains[number][node] += np.einsum("oc,o->c", by_class, worth[number][term, :, seat])
    return gains


def _by_class(
    hands: Sequence[Terms], strategies: Sequence[Floats], every_node: bool
) -> Iterator[tuple[int, int, int, Floats, Singles]]:
    """(hand, term, seat, the seat's range in the term, the chance of the others' ranges as
    [ordering, the seat's class]). The seat is each that has a node in the term, or else the last.
    """
    for start in range(0, len(hands), _AT_ONCE):
        jobs = []
        for number in range(start, min(start + _AT_ONCE, len(hands))):
            chances = hands[number].chances(strategies[number])
            for term, nodes in enumerate(hands[number].nodes.tolist()):
                for seat in [it for it in range(3) if nodes[it] != NO_NODE] if every_node else [2]:
                    seats = _LAST[seat]
                    if nodes[seats[0]] == NO_NODE:
                        seats = seats[1], seats[0], seat
                    kind = nodes[seats[1]], seats
                    jobs.append((kind, number, term, [chances[nodes[it]] for it in seats]))
        jobs.sort(key=lambda job: job[:2])
        sums = against_ranges([(ranges[0], ranges[1]) for *_, ranges in jobs])
        for ((_, seats), number, term, ranges), by_class in zip(jobs, sums, strict=True):
            yield number, term, seats[2], ranges[2], by_class[REORDERED[seats]]
