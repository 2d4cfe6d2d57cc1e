import pickle
from pathlib import Path

import pytest

from harness import Bot, HandResult, HandState, Spot
from harness.testing import make_spot
from tests.harness import seating


def values(view):
    kind = Spot if isinstance(view, Spot) else HandResult
    names = [name for name in dir(kind) if isinstance(getattr(kind, name), property)]
    found = {name: getattr(view, name) for name in names}
    return found | {"strengths": view.strengths.tolist()}


def copied(view):
    return pickle.loads(pickle.dumps(view))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_made_spot_comes_back_the_same(protocol):
    spot = make_spot("AhKh", "2h7dQh", "call, check / bet 2", payouts=[2, 1], players_left=5)
    copy = pickle.loads(pickle.dumps(spot, protocol))
    assert type(copy) is Spot
    assert values(copy) == values(spot)
    assert (copy.equity(), copy.raise_pot(1)) == (spot.equity(), spot.raise_pot(1))


def test_a_copys_numbers_follow_from_the_seed_and_leave_the_bots_own_alone():
    spot, untouched = make_spot("AhKh", seed=1), make_spot("AhKh", seed=1)
    copy = copied(spot)
    numbers = [copy.random() for _ in range(100)]
    assert len(set(numbers)) == 100
    assert all(0 <= number < 1 for number in numbers)
    assert copied(untouched).random() == numbers[0] != copied(make_spot("AhKh", seed=2)).random()
    assert spot.random() == make_spot("AhKh", seed=1).random()


def test_what_a_bot_is_given_in_play_comes_back_the_same():
    pairs = []

    class Pickler(Bot):
        def act(self, spot):
            pairs.append((spot, copied(spot)))
            return spot.call()

        def hand_ended(self, result):
            pairs.append((result, copied(result)))

    _, faults, _ = seating.play(Pickler, "lag", hands=20)
    assert not faults
    assert {type(copy) for _, copy in pairs} == {Spot, HandResult}
    assert all(values(copy) == values(view) for view, copy in pairs)
    numbers = [copy.random() for _, copy in pairs if type(copy) is Spot]
    assert len(set(numbers)) == len(numbers)


def test_a_state_that_a_release_pickled_opens_and_plays_on():
    state = pickle.loads(Path(__file__).with_name("kept_state.pickle").read_bytes())
    twin = HandState([200, 200], "1/2", button=0, seed=1)
    twin.apply(twin.spot.call())
    assert repr(state) == repr(twin)
    for each in (state, twin):
        each.apply(each.spot.all_in())
        each.apply(each.spot.call())
    assert (state.over, state.board, state.winnings) == (True, twin.board, twin.winnings)
