"""The cases that public engines have got wrong, by the Poker TDA rules."""

import pytest

from evaluator import parse_cards
from evaluator.rules.stakes import Stakes
from harness import CHECK, FLOP, PREFLOP, RAISE, Action, HandState, IllegalAction
from tests.harness.tables import deal, from_deck, play

DRY_BOARD = "2c7d9h3s4d"


def test_heads_up_the_button_posts_small_and_acts_first_then_last():
    hand = deal([200, 200])
    assert (hand.spot.seat, hand.spot.button, hand.spot.bets) == (0, 0, (1, 2))
    play(hand, "c c")
    for street in (1, 2, 3):
        assert (hand.spot.street, hand.spot.seat) == (street, 1)
        play(hand, "c c")
    assert hand.over


def test_the_big_blind_keeps_its_option():
    spot = play(deal([200] * 4), "f f c").spot
    assert (spot.seat, spot.street, spot.to_call, spot.can_raise) == (1, PREFLOP, 0, True)


def test_a_raiser_is_asked_about_an_all_in():
    spot = play(deal([2000, 1000], (60, 120)), "300 a").spot
    assert (spot.seat, spot.to_call, spot.can_raise) == (0, 700, False)


def test_the_minimum_raise_is_the_last_raise():
    hand = play(deal([20_000] * 4, (100, 200)), "c c c c 600 1600 3600")
    assert hand.spot.min_raise_to == 5600
    with pytest.raises(IllegalAction, match="5600"):
        hand.apply(Action(RAISE, 5599))


def test_a_short_all_in_does_not_lower_the_minimum_raise():
    assert play(deal([1000, 1000, 150, 1000], (50, 100)), "a").spot.min_raise_to == 250


def test_a_raise_that_nobody_can_cover_is_legal_and_the_excess_comes_back():
    hand = play(deal([1000, 200], (10, 20), holes="KsKd AsAd", board=DRY_BOARD), "100 180")
    assert hand.spot.min_raise_to == 260
    assert play(hand, "260 c").stacks == (800, 400)


def test_all_in_for_less_than_a_full_raise_is_legal():
    hand = play(deal([1000, 152, 1000]), "c c c 100")
    assert (hand.spot.min_raise_to, hand.spot.max_raise_to) == (150, 150)
    assert play(hand, "150").spot.to_call == 150


@pytest.mark.parametrize(
    ("stacks", "blinds", "script", "seat", "to_call"),
    [
        ([19, 200, 16, 200], (1, 2), "a c a c", 3, 3),
        ([1000, 1000, 1000, 150], (50, 100), "c a c c", 2, 50),
        ([1000, 1000, 130], (50, 100), "c c c c c a", 0, 30),
        ([1000, 1000, 130], (50, 100), "c c c c c a c", 1, 30),
    ],
    ids=["caller", "limper", "first checker", "second checker"],
)
def test_a_short_all_in_does_not_reopen_the_betting(stacks, blinds, script, seat, to_call):
    hand = play(deal(stacks, blinds), script)
    assert (hand.spot.seat, hand.spot.to_call, hand.spot.can_raise) == (seat, to_call, False)
    with pytest.raises(IllegalAction, match="closed"):
        hand.apply(Action(RAISE, hand.spot.max_raise_to))


def test_short_all_ins_add_up_to_a_full_raise():
    hand = play(deal([1000, 225, 1000, 300, 1000], (50, 100)), "c c c c c 100 a c a c")
    assert (hand.spot.seat, hand.spot.can_raise, hand.spot.min_raise_to) == (0, True, 300)
    # C has since faced only 75 more.
    assert (play(hand, "c").spot.seat, hand.spot.can_raise) == (2, False)


def test_a_short_big_blind_does_not_cheapen_the_call():
    spot = deal([1000, 30, 1000, 1000], (50, 100)).spot
    assert (spot.to_call, spot.min_raise_to) == (100, 200)


def test_one_who_has_matched_every_all_in_is_not_asked():
    assert deal([1000, 30], (50, 100)).over
    assert play(deal([1000, 30, 1000], (50, 100)), "f").over
    assert play(deal([1000, 1000, 80], (50, 100)), "c f").over


def test_the_last_player_need_match_only_a_short_big_blind():
    spot = deal([1000, 70], (50, 100)).spot
    assert (spot.to_call, spot.can_raise) == (20, False)


def test_raising_is_closed_once_all_opponents_are_all_in():
    spot = play(deal([1000, 1000, 300], (50, 100)), "a f").spot
    assert (spot.seat, spot.can_raise) == (1, False)


@pytest.mark.parametrize(("players", "first"), [(2, 1), (4, 0)])
def test_without_blinds_the_ante_is_the_minimum_bet_and_the_buttons_left_acts_first(players, first):
    hand = deal([100] * players, (0, 0), 5)
    for street in range(4):
        spot = hand.spot
        assert (spot.street, spot.seat, spot.to_call) == (street, first, 0)
        assert (spot.min_raise_to, spot.big_blind) == (5, 5)
        play(hand, "c " * players)


def test_antes_are_no_bets():
    hand = deal([1000] * 4, (50, 100), 10)
    assert hand.spot.to_call == 100
    assert (play(hand, "c c c c").spot.pot, hand.spot.street) == (440, FLOP)


@pytest.mark.parametrize(
    ("stacks", "ante", "holes", "script", "after"),
    [
        ([50, 100, 200], 0, "AsAd KsKd QsQd", "a a a", [150, 100, 100]),
        ([50, 100, 100, 100], 0, "AsAd KsKd KhKc QsQd", "a a a a", [200, 75, 75, 0]),
        ([100, 100, 19], 20, "KsKd QsQd AsAd", "a a", [162, 0, 57]),
    ],
)
def test_side_pots(stacks, ante, holes, script, after):
    assert play(deal(stacks, (5, 10), ante, holes=holes, board=DRY_BOARD), script).stacks == tuple(
        after
    )


def test_a_side_pot_goes_to_the_last_one_in_it_without_a_decision():
    hand = deal([150, 150, 50, 50], (5, 10), holes="JsJd QsQd AsAd KsKd", board=DRY_BOARD)
    play(hand, "a a 125 c f")
    assert hand.over
    assert hand.stacks == (25, 25 + 150, 200, 0)


def test_odd_chips_go_one_each_from_the_buttons_left():
    deck = parse_cards("2c3d 2d3h 2h3s 2s3c AsKsQsJsTs")
    # Seat 2 folds its blind of 2 and the others put in 3 each: 11 chips for three.
    hand = from_deck([3, 100, 100, 100], Stakes(2, 2), deck, button=1)
    play(hand, "a c f c" + " c c" * 3)
    assert hand.stacks == (4, 97 + 3, 98, 97 + 4)


def test_each_side_pot_is_split_on_its_own():
    hand = deal([8, 8, 8, 5, 5], holes="AcKd AdKh 5c6d 5d6h 5h6s", board="AsKsQd9c2h")
    # The main pot of 25 and the side pot of 9 each have an odd chip, and both go to seat 0.
    assert play(hand, "a a a a a").stacks == (13 + 5, 12 + 4, 0, 0, 0)


def test_a_big_blind_ante_comes_after_the_blind_and_any_stack_can_win_it():
    holes = "KsKd QsQd AsAd"
    hand = deal(
        [5000, 1100, 50], (500, 1000), 1000, holes=holes, board=DRY_BOARD, big_blind_ante=True
    )
    assert (hand.spot.bets[1], hand.spot.stacks[1], hand.spot.pot) == (1000, 0, 1600)
    assert play(hand, "c c").stacks == (4000 + 1900, 0, 150 + 100)


@pytest.mark.parametrize(
    ("holes", "board", "after"),
    [
        ("As2d 6s2h", "3c4d5hKsQd", [0, 200]),  # the wheel is the lowest straight
        ("As2d KhKd", "3c4d5hKsQd", [200, 0]),  # and still a straight
        ("2s3d 4h2c", "AcKdQhJsTd", [100, 100]),  # the board plays
        ("3h2c 2h3c", "AhKh9h7h4c", [200, 0]),  # flushes compare all five cards
        ("QsQd Jc2d", "AcAdKhKs3d", [200, 0]),  # a third pair may give the kicker
        ("4s4d Qc2d", "AcAdKhKs3d", [0, 200]),
        ("7s7d AcKd", "7h9c9d9h2s", [200, 0]),  # two trips are a full house
        ("Ac3d Ad2c", "AsKhQd9c7s", [100, 100]),  # a sixth card never counts
    ],
)
def test_showdowns(holes, board, after):
    assert play(deal([100, 100], holes=holes, board=board), "a c").stacks == tuple(after)


def test_a_dead_small_blind_and_a_dead_button():
    hand = HandState([100, 0, 0, 100, 100], button=1, blind_seats=(-1, 3))
    assert (hand.spot.seat, hand.spot.pot, hand.spot.position) == (4, 2, 1)
    assert play(hand, "c c c").spot.seat == 3


def test_an_illegal_action_changes_nothing():
    hand = deal([200, 200])
    before = hand.spot._public
    with pytest.raises(IllegalAction, match="cannot check"):
        hand.apply(Action(CHECK))
    assert hand.spot._public == before


def test_a_hand_may_be_longer_than_the_history_that_bots_see():
    hand = deal([10_000, 10_000])
    for raise_to in range(4, 3004, 2):
        hand.apply(Action(RAISE, raise_to))
    amounts = [turn.amount for turn in hand.spot.actions]
    assert 512 <= len(amounts) <= 1024
    assert amounts == list(range(3004 - 2 * len(amounts), 3004, 2))
    assert sorted(play(hand, "f").stacks) == [7000, 13_000]
