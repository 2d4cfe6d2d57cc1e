"""Random hands played in step by our engine and by pokerkit.

Six differences are known, and nothing else is excused. pokerkit
1. lets a limper or a checker re-raise a short all-in;
2. charges less than the full blind when the big blind is short;
3. gives all odd chips to one player;
4. takes a big-blind ante before the blind;
5. refuses a raise that nobody can cover;
6. asks the last player, who has matched every all-in, for a check that can change nothing.
"""

import collections
import random

import pytest

from evaluator import cards_text
from harness import ALL_IN, CALL, CHECK, FOLD, RAISE
from harness.bot.spot import record_of
from tests.harness.tables import from_deck, random_action, random_table

pokerkit = pytest.importorskip("pokerkit")
BY_HAND = {
    pokerkit.Automation.HOLE_DEALING,
    pokerkit.Automation.BOARD_DEALING,
    pokerkit.Automation.CARD_BURNING,
}


def their_hand(stacks, stakes, deck):
    state = pokerkit.NoLimitTexasHoldem.create_state(
        tuple(set(pokerkit.Automation) - BY_HAND),
        not stakes.big_blind_ante,
        {1: stakes.ante} if stakes.big_blind_ante else stakes.ante,
        (stakes.small_blind, stakes.big_blind),
        stakes.big_blind,
        stacks,
        len(stacks),
    )
    for seat in range(len(stacks)):
        state.deal_hole(cards_text(deck[2 * seat : 2 * seat + 2]), seat)
    return state


def deal_on(state, board):
    while state.status and state.actor_index is None:
        state.burn_card("??")
        dealt = len(state.board_cards)
        state.deal_board(cards_text(board[dealt : dealt + (1 if dealt else 3)]))


def is_short_all_in_since_acting(spot):
    """From the history alone: the player has acted, and less than a full raise has come since."""
    high = spot.big_blind if spot.street == 0 else 0
    full_raise, matched = spot.big_blind, None
    for turn in spot.actions:
        if turn.street == spot.street:
            if turn.kind == RAISE:
                full_raise, high = max(full_raise, turn.amount - high), turn.amount
            matched = high if turn.seat == spot.seat else matched
    return matched is not None and high - matched < full_raise


def compare_turn(spot, state, met):
    """Whether both would allow a raise."""
    assert (state.actor_index, state.checking_or_calling_amount) == (spot.seat, spot.to_call)
    theirs = state.can_complete_bet_or_raise_to()
    others = [
        seat for seat in range(spot.seats) if seat != spot.seat and spot.status(seat) >= ALL_IN
    ]
    cover = max(spot.bets[seat] + spot.stacks[seat] for seat in others)
    if theirs and not spot.can_raise:
        assert is_short_all_in_since_acting(spot), spot.actions
        met["re-raise"] += 1
    elif spot.can_raise and not theirs:
        assert cover <= spot.high_bet, spot.actions
        met["uncovered"] += 1
    elif theirs:
        assert state.min_completion_betting_or_raising_to_amount == spot.min_raise_to
        assert state.max_completion_betting_or_raising_to_amount == spot.max_raise_to
    return theirs


def compare_hand(seed, met):
    chance = random.Random(seed)
    stacks, stakes = random_table(chance)
    big_blind_seat = 0 if len(stacks) == 2 else 1
    if stacks[big_blind_seat] < stakes.big_blind + stakes.ante:
        met["short big blind"] += 1  # differences 2 and 4
        return
    deck = chance.sample(range(52), 52)
    ours, theirs = from_deck(stacks, stakes, deck), their_hand(stacks, stakes, deck)
    board = deck[2 * len(stacks) :]
    while not ours.over:
        deal_on(theirs, board)
        action = random_action(ours.spot, chance, compare_turn(ours.spot, theirs, met))
        ours.apply(action)
        if action.kind == FOLD:
            theirs.fold()
        elif action.kind in (CHECK, CALL):
            theirs.check_or_call()
        else:
            theirs.complete_bet_or_raise_to(action.amount)
    deal_on(theirs, board)
    if theirs.status:
        assert theirs.checking_or_calling_amount == 0
        assert not theirs.can_complete_bet_or_raise_to()
        theirs.check_or_call()
        deal_on(theirs, board)
        met["idle check"] += 1
    assert not theirs.status
    met["compared"] += 1
    if theirs.stacks != list(ours.stacks):
        table = record_of(ours)
        live = [seat for seat in range(len(stacks)) if table.live >> seat & 1]
        for seat, (one, other) in enumerate(zip(ours.stacks, theirs.stacks, strict=True)):
            tied = sum(table.strength[each] == table.strength[seat] for each in live)
            pots = len({table.paid[each] for each in live})
            assert abs(one - other) <= (pots * (tied - 1) if seat in live else 0)
        met["odd chips"] += 1


@pytest.mark.parametrize("hands", [600, pytest.param(3000, marks=pytest.mark.slow)])
def test_random_hands_with_uneven_stacks(hands):
    met = collections.Counter()
    for seed in range(hands):
        try:
            compare_hand(seed, met)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}: {error}") from error
    assert met["compared"] > hands * 2 / 3
    assert met["odd chips"] < met["compared"] / 20
