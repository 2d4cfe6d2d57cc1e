import random

import pytest

from evaluator import InputError, cards_text
from evaluator.rules.actions import Kind
from evaluator.rules.stakes import Stakes
from harness import ALL_IN, FLOP, FOLDED, RIVER, Action
from harness.bot.spot import state_with
from harness.testing import describe_spot, make_spot


def test_two_cards_alone_are_the_button_heads_up():
    spot = make_spot("AhKd")
    assert (cards_text(spot.hole), spot.on_button, spot.players) == ("AhKd", True, 2)
    assert (spot.pot, spot.to_call, spot.stack, spot.players_left) == (3, 1, 199, 0)


def test_the_cards_go_to_whoever_acts_after_the_actions():
    spot = make_spot("2c2d", "2h Kd 10s", "fold, raise 6, fold, call / check, bet 8", players=4)
    assert (spot.seat, cards_text(spot.hole), cards_text(spot.board)) == (1, "2c2d", "2hKdTs")
    assert (spot.street, spot.pot, spot.to_call, spot.min_raise_to) == (FLOP, 21, 8, 16)
    assert spot.status(0) == FOLDED


def test_a_board_without_actions_is_checked_to():
    spot = make_spot("AhKh", "2c3c4c5d9s", players=3)
    assert (spot.street, spot.pot, spot.to_call, spot.opponents) == (RIVER, 6, 0, 2)


def test_a_short_all_in_closes_the_raising():
    spot = make_spot("AhAd", actions="raise 10, all-in, call", stacks=[13, 200, 200])
    assert (spot.seat, spot.to_call, spot.can_raise, spot.status(0)) == (2, 3, False, ALL_IN)


def test_chips_as_people_write_them():
    spot = make_spot("AhAd", actions="Raise to 1,000, raise 15bb", stack="50bb", blinds="100/200")
    assert (spot.starting_stack, spot.bet, spot.high_bet) == (10_000, 1000, 3000)


def test_a_tournament_with_a_dead_small_blind():
    spot = make_spot(
        "AhAd", stacks=[90, 0, 60, 30], button=0, blind_seats=(-1, 2), payouts=[50, 30, 20]
    )
    assert (spot.seat, spot.pot, spot.players_left, spot.payouts) == (3, 2, 3, (0.5, 0.3, 0.2))


def test_the_seed_gives_the_random_numbers():
    first, again, other = (make_spot("AhAd", seed=seed).random() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"hole": "Ah"}, "two cards"),
        ({"board": "Ah2c3c"}, "Ah is in both"),
        ({"board": "2c3c"}, "0, 3, 4 or 5"),
        ({"actions": "riase 6"}, "Action 1, 'riase 6'.*raise"),
        ({"actions": "raise"}, "raise 4"),
        ({"actions": "raise 3"}, "between 4 and 200"),
        ({"actions": "raise -6"}, "at least 0"),
        ({"actions": "raise 6, check"}, "Action 2.*cannot check"),
        ({"actions": "fold"}, "hand is over"),
        ({"actions": "fold, call"}, "Action 2.*hand is over"),
        ({"actions": "call, check"}, "on the flop, so board must have 3"),
        ({"actions": "call / check"}, "slash after action 1"),
        ({"actions": ["call"]}, "must be text"),
        ({"players": 11}, "players must be at most 10"),
        ({"stacks": [10, 0]}, "2 to 10 players"),
        ({"stacks": 10}, "use stack"),
        ({"stacks": [10, 10], "players": 3}, "players is 3"),
        ({"stacks": [10, 0, 10], "button": 1}, "dead button"),
        ({"button": 2}, "button must be at most 1"),
        ({"blind_seats": (0, 5)}, "blind_seats"),
        ({"payouts": [0]}, "payouts"),
        ({"players": 5, "players_left": 4}, "players_left must be at least 5"),
    ],
)
def test_a_wrong_description_names_its_cause(arguments, words):
    with pytest.raises(InputError, match=words):
        make_spot(**{"hole": "AhKd", **arguments})


def test_any_real_spot_is_made_again_from_its_description():
    draw, streets = random.Random(1), set()
    for seed in range(60):
        stacks = [draw.choice([0, 3, 25, 400]) for _ in range(draw.randint(0, 8))] + [90, 150]
        stakes = draw.choice([Stakes(1, 2), Stakes(0, 0, 2), Stakes(2, 5, 5, True)])
        state = state_with(stacks, stakes, seed=seed)
        while not state.over:
            spot = state.spot
            again = eval(describe_spot(spot))
            for name in ("seat", "hole", "board", "stacks", "bets", "actions", "can_raise", "pot"):
                assert getattr(again, name) == getattr(spot, name)
            streets.add(spot.street)
            fold = Action(Kind.FOLD) if spot.to_call else spot.call()
            state.apply(draw.choice([fold, spot.call(), spot.call(), spot.raise_pot(0.5)]))
    assert streets == {0, 1, 2, 3}
