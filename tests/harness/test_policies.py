"""Asking a bot about every hand, against dealing it each one; and replaying, against playing."""

import random

import numpy as np
import pytest

from bots import Blueprint, Tag
from evaluator import COMBOS, parse_cards
from evaluator.jit.kernels import kernel
from evaluator.jit.records import address_of, new_record
from evaluator.rules.actions import action_of, encode
from evaluator.rules.hand import Hand, public_part
from evaluator.rules.posting import use_stakes
from evaluator.rules.replay import next_turn, play_turn, rewind
from evaluator.rules.stakes import Stakes
from harness import CALL, FOLD, RAISE, Action, Bot, PushFoldBot
from harness.bot.spot import record_of, state_with
from harness.bot.view import hand_address
from harness.engine.games import play_cash_hand
from harness.engine.play import begin_game, clear_seats, enter, sit
from harness.policies.copies import (
    BotCopy,
    CopyMemory,
    ask_copy,
    lend_table,
    start_game,
    take_table_back,
)
from harness.policies.mixes import mixes_of
from harness.policies.models import ask_book
from harness.seats.lineup import Lineup
from harness.testing import make_spot
from tests.harness.tables import random_action, random_table

RANKS = COMBOS // 4


def some_hands(board):
    """Every seventh that has no card of the board."""
    return (
        (np.arange(len(COMBOS)) % 7 == 0) * ~np.isin(COMBOS, parse_cards(board)).any(axis=1) * 1.0
    )


def mixes_in_book(bot, spot, weights):
    codes, rows = np.empty(256, np.int64), np.empty((256, len(COMBOS)))
    count, _ = ask_book(bot.book(), hand_address(spot), weights, codes, rows)
    return {action_of(int(codes[at])): rows[at] for at in range(count) if rows[at].any()}


def dealt_one_by_one(bot, weights, **spot):
    mixes = {}
    for hand in np.flatnonzero(weights):
        answer = bot.act(make_spot(COMBOS[hand].tolist(), **spot))
        for action, chance in answer.choices or [(answer, 1)]:
            mixes.setdefault(action, np.zeros(len(COMBOS)))[hand] += chance
    return mixes


@pytest.mark.parametrize(
    ("bot", "by_book", "spot"),
    [
        (Tag, False, {"board": "", "actions": "fold, raise 6", "players": 6}),
        (Blueprint, False, {"board": "Ks7d2c", "actions": "raise 6, call / check"}),
        (Blueprint, True, {"board": "Ks7d2c", "actions": "raise 6, call / bet 7"}),
    ],
)
def test_each_hand_has_the_mix_that_it_would_have_if_dealt(bot, by_book, spot):
    weights, anyones = some_hands(spot["board"]), make_spot("AhAd", **spot).imagine().spot
    found = (mixes_in_book if by_book else mixes_of)(bot(), anyones, weights)
    expected = dealt_one_by_one(bot(), weights, **spot)
    assert len(expected) > 1
    assert found.keys() == expected.keys()
    assert all((found[action] == expected[action]).all() for action in found)


def test_a_push_fold_bot_gives_its_chances_and_no_draw():
    class Pairs(PushFoldBot):
        def shove_chance(self, spot):
            return 0.25 * (spot.hand_class % 14 == 0)

    weights = some_hands("")
    mixes = mixes_of(Pairs(), make_spot("AhKd", stack=20), weights)
    shoves = 0.25 * (RANKS[:, 0] == RANKS[:, 1]) * weights
    assert (mixes[Action(RAISE, 20)] == shoves).all()
    assert (mixes[Action(FOLD)] == weights - shoves).all()


def test_replies_that_a_game_would_play_alike_are_one_action():
    class Careless(Bot):
        def act(self, spot):
            return spot.mix([Action(RAISE, 10**6), spot.all_in(), Action(CALL)], [0.25, 0.5, 0.25])

    mixes = mixes_of(Careless(), make_spot("AhKd"), some_hands(""))
    assert {it: mixes[it][0] for it in mixes} == {Action(RAISE, 200): 0.75, Action(CALL, 1): 0.25}


class Counter(Bot):
    """Raises first after the flop with a chance that needs the whole hand remembered."""

    def on_hand_start(self, view):
        self.rank, self.turns = view.hole[0] // 4, 0

    def on_action_seen(self, view, turn):
        self.turns += 1

    def act(self, spot):
        chance = 0 if spot.street or spot.raises else (self.rank + self.turns) / 20
        return spot.mix([spot.raise_to(10), spot.call()], [chance, 1 - chance])


@kernel
def ask_about_a_hand(table, players, copy, turn, hands, weights, chances):
    begin_game(table, 0)
    clear_seats(table, 3)
    for entry in range(4):
        enter(table, players[entry], entry)
    for seat in range(3):
        sit(table, seat, players[seat], 200)
    play_cash_hand(table, 200, 2)
    start_game(copy, address_of(players[3]), 1)
    lend_table(table, copy)
    ask_copy(table, copy, turn, encode(RAISE, 10), hands, weights, 0.0, chances)
    take_table_back(table, copy)


def test_a_copy_is_led_through_the_hand_with_each_holding_at_three_seats():
    class Caller(Bot):
        def act(self, spot):
            return spot.call()

    lineup, copy = Lineup([Caller(), Counter()], [3, 1]), new_record(BotCopy)
    use_stakes(lineup.table.hand, Stakes(1, 2))
    copy.memory = id(serve := CopyMemory(lineup, 3).serve)  # noqa: F841 (this keeps it alive)
    hands, weights, chances = np.arange(len(COMBOS)), some_hands(""), np.ones(len(COMBOS))
    ask_about_a_hand(lineup.table, lineup.players, copy, 2, hands, weights, chances)
    assert (chances == weights * (RANKS[:, 0] + 2) / 20).all()
    assert lineup.table.hand.action_count == 12


@kernel
def replay_to(past, hand, number):
    rewind(past, hand)
    for _ in range(number):
        play_turn(past, next_turn(past, hand.actions))
    next_turn(past, hand.actions)


def test_a_replay_comes_to_every_spot_that_the_hand_had():
    chance, past, compared = random.Random(1), new_record(Hand), 0
    for seed in range(200):
        state, spots = state_with(*random_table(chance), seed=seed), []
        while not state.over:
            spots.append(state.spot)
            state.apply(random_action(state.spot, chance))
        for number, spot in enumerate(spots):
            replay_to(past, record_of(state), number)
            assert public_part(past) == spot._public
            compared += 1
    assert compared > 1000
