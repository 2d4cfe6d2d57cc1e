"""Every way that a push/fold hand can go, for many states at once.

A hand's tree is a heap: node 1 is the first turn, declining at node n leads to 2n and shoving to
2n + 1, and the last row of nodes is the lines. Where the hand is over early, the turn is
NO_SEAT's, which always declines.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evaluator.arrays import Integers
from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import only, several
from evaluator.jit.records import address_of, new_records
from evaluator.rules.actions import CALL, kind_of
from evaluator.rules.hand import NO_SEAT, PREFLOP, PUBLIC_AT, Hand, copy_hand
from evaluator.rules.posting import place_button, post_forced_bets, use_stakes
from evaluator.rules.pots import pay_pots
from evaluator.rules.stakes import Stakes
from evaluator.rules.streets import clear_hand
from evaluator.solvers.pushfold.three_handed.showdowns import ORDERINGS
from evaluator.trees.growing import next_turn, shove_or_fold, walk
from harness.bot.facts import FACTS, facts_at, gather_facts
from harness.bot.payouts import use_payouts
from harness.compiler.views import as_spot
from tournaments.predicting.refusals import NoPrediction

TURNS = 3  # heads-up, at most: check, shove, call
LINES = 1 << TURNS
AFTER_CHECK_AND_SHOVE = 5  # the only node with a third turn
MOST_STACKS = 20_000

# The strengths with which seat 0 wins, loses and ties a showdown.
_HEADS_UP_ORDERINGS = np.array([[1, 0], [0, 1], [0, 0]])


class LineTrees(NamedTuple):
    """A tree for each of some states."""

    seats: Integers  # [state, node]: whose turn it is
    facts: Integers  # [state, node, fact]: what they are told
    free: Integers  # [state, node]: 1 where declining is a check
    endings: Integers  # [state, line, ordering, seat]: the stacks after the hand


def play_lines(
    stacks: Integers, buttons: Integers, stakes: Stakes, entrants: int, payouts: Sequence[float]
) -> LineTrees:
    """`stacks` is [state, seat], for two seats or three. With no payouts the game is cash."""
    orderings, turns = _HEADS_UP_ORDERINGS, TURNS
    if stacks.shape[1] == 3:  # each seat that can check before a shove may have a second turn
        orderings, turns = ORDERINGS, 3 + (stakes.check_is_free if stakes.big_blind else 2)
    hands = new_records(Hand, turns + 1)
    hand = hands[0]
    (states, hand.seats), lines = stacks.shape, 1 << turns
    hand.entrants, hand.stacked, hand.total_chips = entrants, True, int(stacks[0].sum())
    use_payouts(hand, payouts)
    use_stakes(hand, stakes)
    found = LineTrees(
        np.full((states, lines), NO_SEAT),
        np.zeros((states, lines, len(FACTS)), np.int64),
        np.zeros((states, lines), np.int64),
        np.tile(stacks[:, None, None], (1, lines, len(orderings), 1)),
    )
    _grow(hands, np.ascontiguousarray(stacks), np.ascontiguousarray(buttons), orderings, found)
    return found


@kernel
def _grow(hands: Any, stacks: Any, buttons: Any, orderings: Any, found: LineTrees) -> None:
    hand = hands[0]
    for state in range(len(stacks)):
        hand.dealt = hand.players_left = 0
        for seat in range(hand.seats):
            hand.stack[seat] = stacks[state, seat]
            if stacks[state, seat]:
                hand.dealt |= only(seat)
                hand.players_left += hand.paid_places > 0
        if several(hand.dealt):
            place_button(hand, buttons[state])
            clear_hand(hand)
            post_forced_bets(hand)
            next_turn(hand)
            walk(hands, copy_hand, _offer, PREFLOP, _note, (found, state, orderings))


@inline
def _offer(notes: Any, hand: Hand) -> tuple[tuple[int, int], int]:
    return shove_or_fold(hand), 2


@inline
def _note(notes: tuple[LineTrees, int, Integers], hand: Hand) -> None:
    (found, state, orderings), node = notes, 1
    for turn in range(hand.action_count):
        node = 2 * node + (kind_of(hand.actions[turn]) >= CALL)
    lines = found.seats.shape[1]
    if hand.seat != NO_SEAT:
        if node >= lines:
            raise AssertionError("a push/fold hand has more turns than its tree")
        found.seats[state, node], found.free[state, node] = hand.seat, hand.to_call == 0
        facts = facts_at(found.facts[state, node].ctypes.data)
        gather_facts(as_spot(address_of(hand) + PUBLIC_AT), facts)
        return
    behind, below = scratch(), lines >> hand.action_count  # so many lines lie below this node
    for seat in range(hand.seats):
        behind[seat] = hand.stack[seat]
    for ordering in range(len(orderings)):
        for seat in range(hand.seats):
            hand.strength[seat], hand.stack[seat] = orderings[ordering, seat], behind[seat]
        pay_pots(hand, True)
        for line in range(node * below - lines, (node + 1) * below - lines):
            for seat in range(hand.seats):
                found.endings[state, line, ordering, seat] = hand.stack[seat]


@dataclass(frozen=True, eq=False)
class Trees:
    """Heads-up `LineTrees`. State 2i + b has `stacks[i]` in seat 0, and the button in seat b."""

    stacks: Integers
    total_chips: int
    stakes: Stakes
    seats: Integers
    facts: Integers
    free: Integers
    endings: Integers  # [state, line, showdown]: seat 0's stack after the hand

    @property
    def next_buttons(self) -> Integers:
        """For each state, in a shape that fits `endings`."""
        return np.asarray(1 - np.arange(len(self.seats)) % 2)[:, None, None]

    @property
    def targets(self) -> Integers:
        """The state after each of the `endings`, among all of a freezeout's."""
        return np.asarray(2 * (self.endings // self.stacks[1]) + self.next_buttons)

    def starts(self, stack: int) -> slice:
        """The two states in which seat 0 has this stack."""
        first = 2 * int(np.searchsorted(self.stacks, stack))
        return slice(first, first + 2)


def cash_trees(stack: int, stakes: Stakes) -> Trees:
    return trees_at(np.array([stack]), 2 * stack, stakes, payouts=())


def freezeout_trees(
    stacks: Sequence[int],
    stakes: Stakes,
    payouts: Sequence[float] = (1.0,),
    most_stacks: int = MOST_STACKS,
) -> Trees:
    """For every stack from nothing to all the chips, in the largest unit that play keeps to."""
    unit, total = math.gcd(*stacks, stakes.small_blind, stakes.big_blind, stakes.ante), sum(stacks)
    while True:
        refuse_too_many(total // unit, most_stacks)
        trees = trees_at(np.arange(0, total + 1, unit), total, stakes, payouts)
        if not (trees.endings % unit).any():
            return trees
        unit = int(np.gcd.reduce(trees.endings, axis=None))  # a split pot broke the unit


def refuse_too_many(stacks: int, most: int = MOST_STACKS) -> None:
    if stacks > most:
        raise NoPrediction(
            f"This freezeout has {stacks:,} possible stacks, and the limit is {most:,}. "
            "Try fewer chips, or a stack that the blinds divide."
        )


def trees_at(stacks: Integers, total: int, stakes: Stakes, payouts: Sequence[float]) -> Trees:
    both = np.repeat(np.column_stack([stacks, total - stacks]), 2, axis=0)
    lines = play_lines(both, np.arange(len(both)) % 2, stakes, 2, payouts)
    return Trees(stacks, total, stakes, *lines[:3], lines.endings[..., 0])
