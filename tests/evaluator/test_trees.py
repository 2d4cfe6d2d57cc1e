"""The builder of betting trees, beside pokerkit and counts made by hand."""

import copy
import random

import pokerkit
import pytest

from evaluator.jit.records import new_record
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, encode
from evaluator.rules.hand import FLOP, NO_SEAT, PREFLOP, RIVER, Hand
from evaluator.rules.stakes import Stakes
from evaluator.trees.growing import grow, plain_hand, posted_hand, shove_or_fold
from harness import HandState


def half_pot(hand):
    """One bet a street, with halves rounded up, and no size dropped."""
    bet = encode(RAISE, hand.high_bet + (hand.pot + hand.to_call + 1) // 2)
    return [FOLD] * (hand.to_call > 0) + [CALL] + [bet] * (hand.can_raise and not hand.raises)


def decisions(node):
    return [node, *(it for child in node.children.values() for it in decisions(child))] * bool(
        node.children
    )


def on_the_flop(stacks):
    state = HandState(stacks, seed=0)
    while state.street == PREFLOP:
        state.apply(state.spot.call())
    return state


def test_a_tree_from_the_flop_has_the_decisions_counted_by_hand():
    """A street has four decisions, and goes on after check-check, bet-call and check-bet-call."""
    start = plain_hand(new_record(Hand, on_the_flop([1000, 1000])._block))
    streets = [node.street for node in decisions(grow(start, half_pot))]
    assert [streets.count(it) for it in range(4)] == [0, 4, 12, 36]
    assert len(decisions(grow(start, half_pot, FLOP))) == 4


def test_a_tree_from_the_middle_of_a_street_is_that_branch_of_the_whole():
    state = on_the_flop([40, 9, 25])
    whole = grow(plain_hand(record := new_record(Hand, state._block)), half_pot)
    state.apply(state.spot.call())
    state.apply(state.spot.raise_to(3))
    assert grow(plain_hand(record), half_pot) == whole.children[CHECK, 0].children[RAISE, 3]
    assert (state.seat, state.pot) == (2, 9)


def test_blinds_that_leave_no_decision_give_one_ending():
    tree = grow(posted_hand([1, 0, 1], Stakes(1, 2), 0), shove_or_fold)
    assert (tree.seat, tree.street, tree.paid, tree.children) == (NO_SEAT, RIVER, [1, 0, 1], {})


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_node_is_as_in_pokerkit(seats):
    stacks = random.Random(seats).sample(range(30, 60), seats)
    automatic = tuple(it for it in pokerkit.Automation if it.name != "CHIPS_PUSHING")
    theirs = pokerkit.NoLimitTexasHoldem.create_state(automatic, True, 1, (1, 2), 2, stacks, seats)

    def follow(node, state):
        assert [chips - paid for chips, paid in zip(stacks, node.paid, strict=True)] == state.stacks
        assert (node.seat, node.street) == (state.actor_index, state.street_index)
        assert node.to_call == state.checking_or_calling_amount
        seen = 1
        for (kind, amount), child in node.children.items():
            if child.children:
                after = copy.deepcopy(state)
                if kind == RAISE:
                    after.complete_bet_or_raise_to(amount)
                else:
                    after.fold() if kind == FOLD else after.check_or_call()
                seen += follow(child, after)
        return seen

    last_street = FLOP if seats == 3 else PREFLOP
    tree = grow(posted_hand(stacks, Stakes(1, 2, 1), seats - 1), half_pot, last_street)
    assert follow(tree, theirs) > 50
