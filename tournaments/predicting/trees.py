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
from evaluator.jit import inline, kernel
from evaluator.solvers.stakes import Integers
from harness.actions import CALL, CHECK, FOLD, RAISE
from harness.native.records import new_record
from harness.pushfold import FACTS
from harness.rules.betting import apply_action, give_turn
from harness.rules.posting import place_button, set_stakes
from harness.rules.streets import advance, start_hand
from harness.seats.pushfold import gather_facts
from harness.stakes import Stakes
from harness.table import PREFLOP, Table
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
    table = new_record(Table)
    table.seats = table.entrants = 2
    table.dealt, table.stacked = 0b11, True
    table.total_chips, table.players_left = total, players_left
    table.big_blind_ante = stakes.big_blind_ante
    set_stakes(table, stakes.small_blind, stakes.big_blind, stakes.ante)
    states = 2 * len(stacks)
    seats = np.full((states, LINES), NOBODY)
    facts = np.zeros((states, LINES, len(FACTS)), np.int64)
    free = np.zeros((states, LINES), np.int64)
    endings = np.zeros((states, LINES, len(_DECKS)), np.int64)
    _grow(table, stacks, _DECKS, seats, facts, free, endings)
    return Trees(stacks, total, stakes, seats, facts, free, endings)


@kernel
def _grow(
    table: Table, stacks: Any, decks: Any, seats: Any, facts: Any, free: Any, endings: Any
) -> None:
    for showdown in range(len(decks)):
        for place in range(decks.shape[1]):
            table.deck[place] = decks[showdown, place]
        for state in range(len(seats)):
            for line in range(LINES):
                table.stack[0] = stacks[state // 2]
                table.stack[1] = table.total_chips - table.stack[0]
                if table.stack[0] and table.stack[1]:
                    place_button(table, state % 2)
                    _play_line(table, line, seats[state], facts[state], free[state])
                endings[state, line, showdown] = table.stack[0]


@inline
def _play_line(table: Table, line: int, seats: Any, facts: Any, free: Any) -> None:
    start_hand(table)
    node, turns_left = 1, TURNS
    while advance(table):
        seat, shoves = give_turn(table), 0
        if table.street == PREFLOP:
            seats[node], free[node] = seat, table.to_call == 0
            gather_facts(table, facts[node])
            turns_left -= 1
            shoves = line >> turns_left & 1
            node = 2 * node + shoves
        if shoves and table.can_raise:
            kind = RAISE
        else:
            kind = CHECK if not table.to_call else CALL if shoves else FOLD
        apply_action(table, seat, kind, table.max_raise_to)
