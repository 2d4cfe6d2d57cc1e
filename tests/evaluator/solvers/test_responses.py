import numpy as np
import pytest

from evaluator.solvers import Opponent, Stakes, Strategy, solve_shover
from evaluator.solvers.pushfold.chains import Chain
from tests.evaluator.solvers import naive

STAKES = [(1, 2, 0), (2, 5, 1), (0, 0, 2), (2, 2, 1), (0, 3, 0)]


def random_strategy(total, seed):
    return Strategy(*np.random.default_rng(seed).random((2, total + 1, 2, 169)))


def always(total, chance):
    return Strategy(*np.full((2, total + 1, 2, 169), chance))


@pytest.mark.parametrize("stakes", STAKES)
def test_win_chances_agree_with_betting_chip_by_chip(stakes):
    hero, villain = random_strategy(17, 1), random_strategy(17, 2)
    wins = Opponent(villain, Stakes(*stakes)).win_chances(hero)
    assert wins == pytest.approx(naive.freezeout_wins(17, stakes, hero, villain), abs=1e-12)


@pytest.mark.parametrize("stakes", STAKES)
def test_the_best_response_to_a_shover_is_alice(stakes):
    _, wins = Opponent(always(101, 1.0), Stakes(*stakes)).best_response()
    assert wins == pytest.approx(solve_shover(None, *stakes, total_chips=101).values, abs=1e-10)


@pytest.mark.parametrize("stakes", STAKES)
def test_no_change_of_one_decision_beats_the_best_response(stakes):
    opponent = Opponent(random_strategy(17, 3), Stakes(*stakes))
    best, wins = opponent.best_response()
    generator = np.random.default_rng(4)
    for _ in range(40):
        changed = Strategy(best.shoves.copy(), best.calls.copy())
        cell = generator.integers(1, 17), generator.integers(2), generator.integers(169)
        changed.shoves[cell], changed.calls[cell] = generator.integers(2, size=2)
        assert (opponent.win_chances(changed) <= wins + 1e-12).all()


def test_two_folders_never_finish():
    chain = Opponent(always(40, 0.0), Stakes(1, 2)).chain(always(40, 0.0))
    assert chain.endless[2 * 20]
    assert chain.expected_steps()[2 * 20] == np.inf


def test_a_chain_solves_the_gamblers_ruin():
    states = np.arange(1_001)
    targets = np.column_stack([states - 1, states + 1]).clip(0, 1_000)
    chain = Chain(targets, np.full(targets.shape, 0.5), states % 1_000 == 0)
    assert chain.expected_payoff(states / 1_000) == pytest.approx(states / 1_000)
    assert chain.expected_steps() == pytest.approx(states * (1_000 - states), abs=1e-5)


def test_a_trap_pays_nothing_and_takes_for_ever():
    targets = np.array([[0, 0], [0, 2], [2, 2], [0, 3]])
    chain = Chain(targets, np.full((4, 2), 0.5), np.arange(4) == 0)
    assert chain.expected_payoff(np.ones(4)).tolist() == [1, 0.5, 0, 1]
    assert chain.expected_steps().tolist() == [0, np.inf, np.inf, 2]
