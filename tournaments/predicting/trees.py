"""Every way that a heads-up push/fold hand can go, found by playing it through the rules.

A hand has at most three turns: check, shove, call. So its tree is a heap: node 1 is the first turn,
declining at node n leads to 2n and shoving to 2n + 1, and nodes 8 to 15 are the eight lines. Where
the hand is over early, NOBODY has the turn and always declines.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluator.cards import parse_cards
from evaluator.solvers.stakes import Integers
from evaluator.support.jit import inline, kernel
from evaluator.support.records import address_of, new_record
from harness.bot.facts import FACTS, facts_at, gather_facts
from harness.compiler.views import as_spot
from harness.rules.actions import CALL, CHECK, FOLD, RAISE
from harness.rules.betting import apply_action, give_turn
from harness.rules.hand import PREFLOP, PUBLIC_AT, Hand
from harness.rules.posting import place_button, use_stakes
from harness.rules.stakes import Stakes
from harness.rules.streets import advance, start_hand
from tournaments.predicting.refusals import NoPrediction

TURNS = 3
LINES = 1 << TURNS
AFTER_CHECK_AND_SHOVE = 5  # the only node with a third turn
NOBODY = -1
MOST_STACKS = 20_000

# Seat 0's cards, seat 1's and the board, such that seat 0 wins, loses and ties a showdown.
_DECKS = np.array(
    [
        parse_cards("AsAh KsKh 2c3d7c8dJh"),
        parse_cards("KsKh AsAh 2c3d7c8dJh"),
        parse_cards("AsKh AhKs 2c3d7c8dJh"),
    ],
    dtype=np.uint8,
)


@dataclass(frozen=True, eq=False)
class Trees:
    """A tree for each state. State 2i + b has `stacks[i]` in seat 0, and the button in seat b."""

    stacks: Integers
    total_chips: int
    stakes: Stakes
    seats: Integers  # [state, node]: whose turn it is
    facts: Integers  # [state, node, fact]: what they are told
    free: Integers  # [state, node]: 1 where declining is a check
    endings: Integers  # [state, line, showdown]: seat 0's stack after the hand

    @property
    def targets(self) -> Integers:
        """The state after each of the `endings` in a freezeout, where the button passes."""
        next_button = 1 - np.arange(len(self.seats)) % 2
        return np.asarray(2 * (self.endings // self.stacks[1]) + next_button[:, None, None])

    @property
    def starts(self) -> slice:
        """The two states with level stacks."""
        return slice(len(self.stacks) - 1, len(self.stacks) + 1)


def cash_trees(stack: int, stakes: Stakes) -> Trees:
    return _trees(np.array([stack]), 2 * stack, stakes, players_left=0)


def freezeout_trees(stack: int, stakes: Stakes, most_stacks: int = MOST_STACKS) -> Trees:
    """For every stack from nothing to all the chips, in the largest unit that play keeps to."""
    unit = math.gcd(stack, stakes.small_blind, stakes.big_blind, stakes.ante)
    while True:
        if 2 * stack // unit > most_stacks:
            raise NoPrediction(
                f"This freezeout has {2 * stack // unit:,} possible stacks, and the limit is "
                f"{most_stacks:,}. Try fewer chips, or a stack that the blinds divide."
            )
        trees = _trees(np.arange(0, 2 * stack + 1, unit), 2 * stack, stakes, players_left=2)
        if not (trees.endings % unit).any():
            return trees
        unit = int(np.gcd.reduce(trees.endings, axis=None))  # a split pot broke the unit


def _trees(stacks: Integers, total: int, stakes: Stakes, players_left: int) -> Trees:
    hand = new_record(Hand)
    hand.seats = hand.entrants = 2
    hand.dealt, hand.stacked = 0b11, True
    hand.total_chips, hand.players_left = total, players_left
    use_stakes(hand, stakes)
    states = 2 * len(stacks)
    seats = np.full((states, LINES), NOBODY)
    facts = np.zeros((states, LINES, len(FACTS)), np.int64)
    free = np.zeros((states, LINES), np.int64)
    endings = np.zeros((states, LINES, len(_DECKS)), np.int64)
    _grow(hand, stacks, _DECKS, seats, facts, free, endings)
    return Trees(stacks, total, stakes, seats, facts, free, endings)


@kernel
def _grow(
    hand: Hand, stacks: Any, decks: Any, seats: Any, facts: Any, free: Any, endings: Any
) -> None:
    for showdown in range(len(decks)):
        for place in range(decks.shape[1]):
            hand.deck[place] = decks[showdown, place]
        for state in range(len(seats)):
            for line in range(LINES):
                hand.stack[0] = stacks[state // 2]
                hand.stack[1] = hand.total_chips - hand.stack[0]
                if hand.stack[0] and hand.stack[1]:
                    place_button(hand, state % 2)
                    _play_line(hand, line, seats[state], facts[state], free[state])
                endings[state, line, showdown] = hand.stack[0]


@inline
def _play_line(hand: Hand, line: int, seats: Any, facts: Any, free: Any) -> None:
    start_hand(hand, np.uint64(0))
    node, turns_left = 1, TURNS
    while advance(hand):
        seat, shoves = give_turn(hand), 0
        if hand.street == PREFLOP:
            seats[node], free[node] = seat, hand.to_call == 0
            gather_facts(as_spot(address_of(hand) + PUBLIC_AT), facts_at(facts[node].ctypes.data))
            turns_left -= 1
            shoves = line >> turns_left & 1
            node = 2 * node + shoves
        if shoves and hand.can_raise:
            kind = RAISE
        else:
            kind = CHECK if not hand.to_call else CALL if shoves else FOLD
        apply_action(hand, seat, kind, hand.max_raise_to)
