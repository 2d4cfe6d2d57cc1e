import numpy as np
import pytest

from evaluator.cards import parse_class
from evaluator.errors import InputError
from evaluator.solvers import Opponent, Strategy, remembering, solve_freezeout, solve_pushfold
from evaluator.solvers.pushfold import freezeout
from tests.evaluator.solvers import naive


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Every test solves afresh."""
    monkeypatch.setattr(remembering, "cache_folder", lambda: tmp_path)
    freezeout._solution.cache_clear()
    return tmp_path / "freezeouts"


@pytest.mark.parametrize(
    ("total", "stakes"),
    [
        (8_000, (300, 600, 0)),
        (400, (1, 2, 0)),
        (101, (3, 7, 1)),
        (41, (0, 0, 1)),
        (37, (2, 2, 1)),
        (31, (0, 3, 0)),
        (2, (5, 10, 0)),
    ],
)
def test_a_best_response_gains_nothing(total, stakes):
    solution = solve_freezeout(None, *stakes, total_chips=total)
    assert solution.exact
    assert solution.exploitability < 1e-8


@pytest.mark.parametrize("stakes", [(2, 5, 1), (0, 0, 2)])
def test_the_values_are_what_self_play_wins(stakes):
    solution = solve_freezeout(None, *stakes, total_chips=23)
    wins = naive.freezeout_wins(23, stakes, solution.strategy(), solution.strategy())
    values = [[solution.value(stack, seat) for seat in (False, True)] for stack in range(1, 23)]
    assert np.array(values) == pytest.approx(wins[1:-1], abs=1e-9)


def test_playing_each_hand_for_chips_is_slightly_exploitable():
    solution = solve_freezeout(4_000, 300, 600)
    for_chips = Strategy(*np.ones((2, 81, 2, 169)))
    for step in range(1, 41):
        hand = solve_pushfold(step / 6)
        for_chips.shoves[[step, -1 - step], 1] = hand.shoves
        for_chips.calls[[step, -1 - step], 0] = hand.calls
    _, wins = Opponent(for_chips, solution.stakes, 100).best_response()
    assert 1e-5 < wins[40].mean() - 0.5 < 0.01


def test_no_one_order_of_hands_fits_every_stack():
    solution = solve_freezeout(4_000, 300, 600)
    hands = [parse_class("J2o"), parse_class("43s")]
    assert solution.shoves(1_800, True)[hands].tolist() == [1, 0]
    assert solution.shoves(3_600, True)[hands].tolist() == [0, 1]


def test_an_approximation_says_so_and_its_cost_is_measured():
    coarse, finer = (solve_freezeout(300, 5, 11, most_stacks=most) for most in (20, 200))
    assert not coarse.exact
    assert len(coarse.solved_stacks) <= 20
    assert 0 < finer.exploitability < coarse.exploitability / 3
    assert finer.exploitability < 1e-3


def test_a_huge_game_answers_for_any_stack():
    solution = solve_freezeout(10**7 + 1, 1, 2, most_stacks=100)
    assert solution.exploitability is None
    assert solution.calls(10**7, False).nonzero()[0].tolist() == [parse_class("AA")]
    assert solution.shoves(21, True).sum() == pytest.approx(
        solve_pushfold(10.5).shoves.sum(), abs=5
    )


def test_the_disk_cache_is_used_and_survives_damage(cache, monkeypatch):
    first = solve_freezeout(20, 1, 2).strategy()
    (entry,) = cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:200])
    freezeout._solution.cache_clear()
    assert (solve_freezeout(20, 1, 2).strategy().shoves == first.shoves).all()
    freezeout._solution.cache_clear()
    monkeypatch.setattr(freezeout.FreezeoutSolution, "_solve", None)
    assert (solve_freezeout(20, 1, 2).strategy().calls == first.calls).all()


@pytest.mark.parametrize("stack", [0, 40, 2.5])
def test_a_look_up_needs_a_stack_that_is_in_play(stack):
    with pytest.raises(InputError, match="stack"):
        solve_freezeout(20, 1, 2).shoves(stack, True)
