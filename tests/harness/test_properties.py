import random

from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.rules.stakes import Stakes
from harness import FOLDED
from harness.bot.spot import state_with
from tests.harness.tables import random_action, random_table


@settings(max_examples=1500)
@given(st.integers(0, 2**32), st.booleans())
def test_any_hand_ends_and_conserves_chips(seed, without_blinds):
    chance = random.Random(seed)
    stacks, stakes = random_table(chance)
    stakes = Stakes(0, 0, stakes.ante or 1) if without_blinds else stakes
    hand = state_with(stacks, stakes, button=chance.randrange(len(stacks)), seed=seed)
    turns, folded = 0, set()
    while not hand.over:
        spot = hand.spot
        assert spot.pot + sum(spot.stacks) == sum(stacks)
        assert spot.stack > 0
        assert spot.seat not in folded
        folded = {seat for seat, status in enumerate(spot.statuses) if status == FOLDED}
        hand.apply(random_action(spot, chance))
        turns += 1
        # A turn without a raise is one of ten on a street, and a raise takes a chip at least.
        assert turns <= 10 * (4 + sum(stacks))
    assert sum(hand.stacks) == sum(stacks)
    dead = stakes.ante * stakes.big_blind_ante
    for seat, (before, after) in enumerate(zip(stacks, hand.stacks, strict=True)):
        assert 0 <= after <= sum(min(before, other) for other in stacks) + dead
        assert after <= before or seat not in folded
