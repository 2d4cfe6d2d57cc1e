import random
from typing import ClassVar

import numba
import numpy as np
import pytest
from numba.extending import overload

from evaluator import InputError
from harness import CHECK, RAISE, Action, Bot
from tests.harness.seating import play, seat


class Tunable(Bot):
    threshold: float = 0.6
    patience: int = 3
    seen: list[int] = []
    unannotated = {}
    shared: ClassVar[list[int]] = []

    def act(self, spot):
        return spot.call()


def test_parameters_are_set_and_checked():
    assert Tunable(threshold=1).threshold == 1.0
    with pytest.raises(InputError, match="Did you mean 'threshold'"):
        Tunable(treshold=0.7)
    for wrong in ("high", True, None):
        with pytest.raises(InputError, match="'threshold' must be a number"):
            Tunable(threshold=wrong)
    with pytest.raises(InputError, match="whole number"):
        Tunable(patience=2.5)


def test_each_instance_has_its_own_mutable_defaults():
    first, second = Tunable(), Tunable()
    first.seen.append(1)
    first.unannotated["a"] = 1
    assert (second.seen, second.unannotated) == ([], {})
    assert first.shared is second.shared


def test_an_own_init_gets_its_arguments_and_finds_the_parameters_set():
    class WithInit(Tunable):
        def __init__(self, depth=1):
            self.both = depth, self.patience

    assert WithInit(depth=2, patience=5).both == (2, 5)


def test_each_game_gets_a_fresh_instance():
    class Counting(Bot):
        hands: int = 0
        COUNTS = []

        def act(self, spot):
            return spot.fold()

        def hand_ended(self, result):
            self.hands += 1
            self.COUNTS.append(self.hands)

    play(Counting, "bob", hands=300)
    assert list(range(1, 101)) * 3 == Counting.COUNTS


def test_the_global_generators_are_seeded_for_each_game():
    class Careless(Bot):
        def act(self, spot):
            return spot.call() if random.random() + np.random.random() < 1 else spot.fold()

    assert play(Careless, "random")[0] == play(Careless, "random")[0]


def test_results_tell_what_was_won_and_shown():
    class Auditor(Bot):
        def act(self, spot):
            return spot.call()

        def hand_ended(self, result):
            assert sum(result.winnings) == 0
            assert result.winnings[result.seat] == result.won
            assert result.shown(result.seat) == (result.hole if result.showdown else (-1, -1))
            assert sorted(result.ids) == [0, 1, 2]

    assert play(Auditor, "random", "random")[1] == {}


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (lambda spot: None, "no action"),
        (lambda spot: "call", "no action"),
        (lambda spot: spot.call, "no action"),
        (lambda spot: spot.raise_to(float("nan")), "ValueError"),
        (lambda spot: 1 / 0, "ZeroDivisionError"),
        (lambda spot: exit(3), "SystemExit"),
        (lambda spot: Action(CHECK) if spot.to_call else None, "illegal check"),
    ],
)
def test_at_a_fault_a_bot_plays_as_the_folder_does(answer, kind):
    class Faulty(Bot):
        def act(self, spot):
            return answer(spot)

    records, counts, _ = play(Faulty, "random")
    assert records == play("folder", "random")[0]
    assert counts[0, kind] > 50
    assert all(bot == 0 for bot, _ in counts)


@pytest.mark.parametrize("short", [lambda spot: spot.raise_to(1), lambda spot: Action(RAISE, -7)])
def test_a_short_raise_becomes_the_minimum_and_is_a_fault(short):
    class Short(Bot):
        def act(self, spot):
            return short(spot)

    records, counts, _ = play(Short, "station")
    assert records == play("random(folds=0, raises=1)", "station")[0]
    assert counts == {(0, "short raise"): 800}


def test_compiling_is_off_the_clock():
    _, lineup = seat("bob", "bob", raw=True)
    seen = []

    def probe():
        raise NotImplementedError

    @overload(probe)
    def _():
        seen.append(int(lineup.table.off_the_clock))
        return lambda: 1

    assert numba.njit(lambda: probe())() == 1
    assert min(seen) > 0
    assert lineup.table.off_the_clock == 0
