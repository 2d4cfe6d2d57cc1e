"""`HandState`, against `verify` and hands worked out by hand."""

import copy
import pickle
import random

import pytest

from bots import Bob, Lag, Random, Tag
from evaluator import InputError, parse_cards
from evaluator.rules.actions import Kind
from harness import RAISE, Action, HandState, IllegalAction, PushFoldBot
from harness.histories import HandHistory, read_phh, verify, write_phhs


def any_state(draws):
    stacks = [draws.choice([0, 1, 3, 17, 50, 201]) for _ in range(draws.randint(0, 8))] + [33, 80]
    draws.shuffle(stacks)
    stakes = draws.choice([{}, {"ante": 1}, {"blinds": "0/0", "ante": 2}, {"blinds": (3, 7)}])
    if draws.random() < 0.2:
        stakes = {"ante": 2, "big_blind_ante": True}
    return HandState(stacks, seed=draws.getrandbits(40), **stakes)


def any_action(spot, draws):
    choices = [spot.fold(), spot.call(), spot.call(), spot.raise_pot(draws.random()), spot.all_in()]
    return draws.choice(choices)


def played_at_random(count):
    draws = random.Random(1)
    for _ in range(count):
        state = any_state(draws)
        while not state.over:
            if draws.random() < 0.3:
                state = state.spot.imagine()
            state.apply(any_action(state.spot, draws))
        yield state


def agreeing(hands, folder):
    """How many of these hands `verify` agrees with, once they are written to hands.phhs."""
    with (folder / "hands.phhs").open("w") as file:
        write_phhs(hands, file)
    return verify(folder / "hands.phhs").agree


def test_a_hand_with_a_side_pot():
    holes = ["AsAh", "KsKh", "QsQh"]
    state = HandState([20, 50, 100], "1/2", holes=holes, board="2c3d7c8dJh")
    assert (state.seat, state.spot.hole, state.pot) == (2, parse_cards("QsQh"), 3)
    while not state.over:
        state.apply(state.spot.all_in())
    assert (state.winnings, state.stacks, state.seat) == ([40, 10, -50], (60, 60, 50), -1)
    assert [state.won(seat) for seat in range(3)] == state.winnings
    assert str(state).splitlines() == [
        "HandState: over, pot 170, board [2c3d7c8dJh]",
        "  seat 0  AsAh  stack 60 (+40)  call 19",
        "  seat 1  KsKh  stack 60 (+10)  call 48",
        "  seat 2* QsQh  stack 50 (-50)  raise 100",
    ]


def test_hands_pass_verify_and_come_back_from_their_histories(tmp_path):
    states = list(played_at_random(300))
    assert agreeing(map(HandHistory.from_state, states), tmp_path) == len(states)
    for state, read in zip(states, read_phh(tmp_path / "hands.phhs"), strict=True):
        history = HandHistory.from_state(state)
        assert str(history.to_state()) == str(state)
        assert sorted(filter(None, read.to_state().winnings)) == sorted(
            filter(None, state.winnings)
        )
        assert history.to_state(turns=0).actions == []


def test_a_hand_that_is_not_over_has_no_winnings():
    state = HandState([10, 10])
    with pytest.raises(ValueError, match="not over"):
        state.winnings  # noqa: B018
    assert HandHistory.from_state(state).seats[0].finishing_stack is None


@pytest.mark.parametrize(
    "twin", [HandState.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_goes_its_own_way_with_the_same_cards_and_numbers(twin):
    state = HandState([100] * 4, payouts=[2, 1], seed=3)
    state.apply(state.spot.call())
    before, other = str(state), twin(state)
    assert other.spot.payouts == (2 / 3, 1 / 3)
    other.play_out(Random())
    assert str(state) == before
    state.play_out(Random())
    assert str(state) == str(other)


def test_a_spot_stays_as_it_was_and_its_numbers_go_on():
    state = HandState([100, 100], seed=1)
    spot = state.spot
    assert len({spot.random(), state.spot.random(), state.spot.random()}) == 3
    state.apply(spot.raise_to(10))
    del state
    assert (spot.pot, spot.actions) == (3, [])


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (lambda spot: Action(Kind.CHECK), "cannot check with 1 to call"),
        (lambda spot: spot.raise_to(3), "between 4 and 50"),
        (lambda spot: Action(Kind.RAISE, 51), "between 4 and 50"),
        (lambda spot: Action(Kind.MIX), "mix from another hand"),
    ],
)
def test_an_illegal_action_raises_and_changes_nothing(action, why):
    state = HandState([50, 50], seed=1)
    before = pickle.dumps(state)
    with pytest.raises(IllegalAction, match=why):
        state.apply(action(state.spot))
    assert pickle.dumps(state) == before


def test_nothing_can_be_applied_once_it_is_over():
    state = HandState([50, 50])
    state.apply(fold := state.spot.fold())
    with pytest.raises(IllegalAction, match="is over"):
        state.apply(fold)
    assert state.winnings == [1, -1]


def test_the_seed_decides_the_cards_that_are_not_given():
    def deal(**options):
        state = HandState([9, 9, 9], **options)
        state.play_out()
        return state.hole(0), state.hole(1), state.hole(2), state.board

    assert deal(seed=5) == deal(seed=5) != deal(seed=6)
    assert deal() != deal()
    deals = [deal(holes={1: "AhKh"}, board="2c", seed=seed) for seed in range(200)]
    assert {(it[1], it[3][0]) for it in deals} == {(parse_cards("AhKh"), 0)}
    assert len({card for it in deals for card in it[0]}) == 49
    assert all(len({*sum(it, ())}) == 11 for it in deals)


def test_each_seat_is_played_by_its_own_bot():
    for seed in range(20):
        state = HandState([200, 200, 200], seed=seed)
        state.play_out((Tag(), Lag(), Bob()))
        assert state.actions[0] == (0, 2, RAISE, 200, True)


def test_a_push_fold_bot_that_mixes_draws_afresh_in_each_imagined_hand():
    class Half(PushFoldBot):
        def shove_chance(self, spot):
            return 0.5

    spot, bot, shoves = HandState([20, 20], seed=1).spot, Half(), 0
    for _ in range(400):
        (state := spot.imagine()).play_out(bot)
        shoves += state.actions[0].all_in
    assert abs(shoves - 200) < 4 * 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stacks": [5]}, "one for each seat"),
        ({"stacks": [5] * 11}, "2 to 10 players"),
        ({"stacks": [5, -1]}, "stack 2"),
        ({"button": 2}, "button"),
        ({"holes": {2: "AhKh"}}, "seat 2"),
        ({"holes": ["Ah"]}, "two cards"),
        ({"holes": "AhKh"}, "by seat"),
        ({"holes": ["AhKh", "AhQd"]}, "Ah is given twice"),
        ({"board": "2c3c4c5c6c7c"}, "most is 5"),
        ({"payouts": [-1]}, "payouts"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        HandState(**{"stacks": [5, 5]} | options)
