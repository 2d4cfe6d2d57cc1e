"""Every way that a push/fold hand can go, found by playing it through the rules.

A hand's tree is a heap: node 1 is the first turn, declining at node n leads to 2n and shoving to
2n + 1, and the last row of nodes is the lines. Where the hand is over early, NOBODY has the turn
and always declines.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evaluator.arrays import Integers
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import only, several
from evaluator.jit.records import address_of, new_record
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE
from evaluator.rules.betting import apply_action, give_turn
from evaluator.rules.hand import PREFLOP, PUBLIC_AT, Hand
from evaluator.rules.posting import place_button, use_stakes
from evaluator.rules.stakes import Stakes
from evaluator.rules.streets import advance, start_hand
from harness.bot.facts import FACTS, facts_at, gather_facts
from harness.bot.payouts import use_payouts
from harness.compiler.views import as_spot

NOBODY = -1


class LineTrees(NamedTuple):
    """A tree for each of some states."""

    seats: Integers  # [state, node]: whose turn it is
    facts: Integers  # [state, node, fact]: what they are told
    free: Integers  # [state, node]: 1 where declining is a check
    endings: Integers  # [state, line, deck, seat]: the stacks after the hand


def play_lines(
    stacks: Integers,
    buttons: Integers,
    stakes: Stakes,
    decks: Any,
    turns: int,
    entrants: int,
    payouts: Sequence[float],
) -> LineTrees:
    """`stacks` is [state, seat], and each of `decks` stands for one way that a showdown can go.

    With no payouts the game is cash. No hand may take more than `turns` turns.
    """
    hand = new_record(Hand)
    (states, hand.seats), lines = stacks.shape, 1 << turns
    hand.entrants, hand.stacked, hand.total_chips = entrants, True, int(stacks[0].sum())
    use_payouts(hand, payouts)
    use_stakes(hand, stakes)
    found = LineTrees(
        np.full((states, lines), NOBODY),
        np.zeros((states, lines, len(FACTS)), np.int64),
        np.zeros((states, lines), np.int64),
        np.zeros((states, lines, len(decks), stacks.shape[1]), np.int64),
    )
    _grow(hand, np.ascontiguousarray(stacks), np.ascontiguousarray(buttons), decks, turns, *found)
    return found


@kernel
def _grow(
    hand: Hand,
    stacks: Any,
    buttons: Any,
    decks: Any,
    turns: int,
    seats: Any,
    facts: Any,
    free: Any,
    endings: Any,
) -> None:
    for deck in range(len(decks)):
        for place in range(decks.shape[1]):
            hand.deck[place] = decks[deck, place]
        for state in range(len(stacks)):
            for line in range(1 << turns):
                _sit_down(hand, stacks[state])
                if several(hand.dealt):
                    place_button(hand, buttons[state])
                    _play_line(hand, line, turns, seats[state], facts[state], free[state])
                for seat in range(hand.seats):
                    endings[state, line, deck, seat] = hand.stack[seat]


@inline
def _sit_down(hand: Hand, stacks: Any) -> None:
    hand.dealt = hand.players_left = 0
    for seat in range(hand.seats):
        hand.stack[seat] = stacks[seat]
        if stacks[seat]:
            hand.dealt |= only(seat)
            hand.players_left += hand.paid_places > 0


@inline
def _play_line(hand: Hand, line: int, turns: int, seats: Any, facts: Any, free: Any) -> None:
    start_hand(hand, np.uint64(0))
    node, turns_left = 1, turns
    while advance(hand):
        seat, shoves = give_turn(hand), 0
        if hand.street == PREFLOP:
            if not turns_left:
                raise AssertionError("a push/fold hand has more turns than its tree")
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
