import numpy as np
import pytest

from evaluator import InputError, Range
from evaluator.solvers import (
    Stakes,
    hand_equilibrium,
    pushfold_exploitability,
    remembering,
    share,
    solve_pushfold,
    solve_table,
)
from evaluator.solvers.pushfold.one_hand import OneHand
from evaluator.solvers.pushfold.table import linear, responses, solution
from evaluator.solvers.pushfold.table.outcomes import final_stacks
from evaluator.solvers.pushfold.table.tree import hand_tree

BUBBLE = [1000, 1500, 800, 2000], 50, 100
PRIZES = 50, 30, 20


@pytest.mark.parametrize(
    ("blinds_deep", "prizes", "values", "allowed", "shoves", "call"),
    [
        ([10, 10, 10], None, [1024.1, 991.7, 984.2], 1, [33, 56], 36),
        ([10, 10, 10], PRIZES, [33.870, 33.152, 32.978], 0.03, [28, 62], 22),
        ([10, 15, 8, 20], PRIZES, [22.120, 28.176, 17.747, 31.957], 0.03, [16, 32, 46], 22),
        ([12, 4, 12, 12], (1, 1, 1), [0.866, 0.435, 0.855, 0.843], 0.002, [94, 35, 100], 0.5),
    ],
)
def test_known_tables(blinds_deep, prizes, values, allowed, shoves, call):
    solved = solve_table([100 * it for it in blinds_deep], 50, 100, prizes=prizes)
    last = len(values) - 1
    assert solved.values == pytest.approx(values, abs=allowed)
    assert solved.values.sum() == pytest.approx(solved.pool)
    assert [100 * share(solved.shoves(it)) for it in range(last)] == pytest.approx(shoves, abs=3)
    assert 100 * share(solved.calls(last, last - 1)) == pytest.approx(call, abs=3)
    assert 0 < solved.exploitability < 5e-5 * solved.pool


def test_in_a_satellite_only_aces_call():
    solved = solve_table([1200, 400, 1200, 1200], 50, 100, prizes=[1, 1, 1])
    assert Range.from_classes(solved.calls(3, 2)) == Range("AA")


@pytest.mark.parametrize(("depth", "ante"), [(0.75, 0), (5, 0), (10, 0), (20, 0), (7.5, 0.125)])
def test_two_seats_agree_with_the_linear_program(depth, ante):
    solved = solve_table([int(8 * depth), 200], 4, 8, int(8 * ante))
    known = solve_pushfold(depth, ante)
    assert (solved.values[0] - solved.icm[0]) / 8 == pytest.approx(known.value, abs=1e-6)
    assert share(solved.shoves(0)) == pytest.approx(share(known.shoves), abs=0.001)
    assert share(solved.calls(1, 0)) == pytest.approx(share(known.calls), abs=0.001)
    assert pushfold_exploitability(depth, ante, solved.shoves(0), solved.calls(1, 0)) < 1e-6
    assert solved.exploitability < 1e-5


def test_two_seats_with_a_free_check_agree_too():
    solved, known = solve_table([12, 12], ante=1), hand_equilibrium(12, Stakes(ante=1))
    assert solved.spots(0) == [(), (1,)]
    assert solved.price(1, known.shoves[1], known.calls[1]).cost == pytest.approx(0, abs=1e-5)
    assert solved.exploitability < 1e-5


def sampled_beside_counted(strategy):
    """Heads-up the truth can be counted. For 30 small samples, as [sample, seat]: how far the high
    and low estimates of a best response are above it, and how far off the values are in errors."""
    tree = hand_tree([20, 31], Stakes(1, 2, 1))
    payoffs = final_stacks(tree) * 1.0 - tree.stacks
    counted = linear.count_prospects(tree, payoffs, strategy)
    truth = responses.deviation_gains(tree, counted, strategy)[0]
    value = counted.passing[0] + responses.earned(tree, counted.gains[0], strategy)
    found = []
    for seed in range(30):
        sampled = responses.sample_prospects(tree, payoffs, strategy, 8000, seed, lambda *_: 0)
        high, low = responses.deviation_gains(tree, sampled, strategy)
        means = sampled.passing + [responses.earned(tree, it, strategy) for it in sampled.gains]
        mean, error = responses.mean_and_error(means)
        found.append([high - truth, low - truth, (mean - value) / error])
    return np.transpose(found, (1, 0, 2))


def test_the_two_estimates_of_a_best_response_bound_the_truth_and_errors_are_honest():
    highs, lows, scores = sampled_beside_counted(
        np.array([Range(it).class_weights for it in ("60%", "42%")])
    )
    for beyond in (-highs, lows):
        mean, error = responses.mean_and_error(beyond)
        assert (mean < 4 * error).all()
    assert abs(scores.mean(axis=0)).max() < 4 / np.sqrt(30)
    assert 0.7 < scores.std() < 1.4


def test_at_an_equilibrium_only_the_high_estimate_takes_noise_for_profit():
    solved = solve_table([20, 31], 1, 2, 1)
    highs, lows, _ = sampled_beside_counted(np.array([solved.shoves(0), solved.calls(1, 0)]))
    assert highs.min() > 0
    assert lows.mean() < highs.mean() / 4


def test_a_price_agrees_with_the_heads_up_hand():
    solved, hand = solve_table([20, 20], 1, 2), OneHand(20, 1, 2)
    shoves, calls = solved.shoves(0), Range("15%").class_weights
    lost = hand.chances(np.array([shoves, shoves, calls, calls])) @ hand.endings
    assert solved.price(1, calls="15%").value == pytest.approx(20 - lost)
    assert solved.price(0, "none").value == pytest.approx(19)


def test_the_solvers_own_range_costs_nothing():
    solved = solve_table(*BUBBLE, prizes=PRIZES)
    price = solved.price(2, solved.shoves(2), solved.calls(2, (0, 1)), against=(0, 1))
    assert (price.cost, price.error) == (0, 0)


def test_nobody_has_a_decision_when_posting_takes_every_chip():
    solved = solve_table([1, 1, 1], ante=1, deals=10_000)
    assert [solved.spots(seat) for seat in range(3)] == [[], [], []]
    assert solved.exploitability == 0


def test_the_answer_depends_on_the_seed_and_not_on_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(remembering, "cache_folder", lambda: tmp_path)
    told = []
    first = solve_table(*BUBBLE, deals=10_000, watch=lambda done, of: told.append(done / of))
    assert told == sorted(told)
    assert 0.9 < told[-1] < 1
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(b"damaged")
    again, other = (solve_table(*BUBBLE, deals=10_000, seed=seed) for seed in (0, 1))
    monkeypatch.delattr(solution, "train")
    kept = solve_table(*BUBBLE, deals=10_000)
    assert first.values.tolist() == again.values.tolist() == kept.values.tolist()
    assert first.values.tolist() != other.values.tolist()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stacks": [10, 0, 10]}, "stack 2 must be at least 1"),
        ({"stacks": [10, 2.5]}, "stack 2 must be a whole number"),
        ({"stacks": [10]}, "stacks: a table has 2 to 10"),
        ({"stacks": [10] * 11}, "stacks: a table has 2 to 10"),
        ({"stacks": 10}, "stacks: a table has 2 to 10"),
        ({"prizes": [4, 3, 2, 1]}, "prizes has 4 places, for only 3 players"),
        ({"prizes": [30, 50]}, "prizes: place 2 gets more"),
        ({"prizes": [1, 1, 1]}, "nothing to play for"),
        ({"prizes": [1, -1]}, "prizes cannot be negative"),
        ({"prizes": "half"}, "prizes: place 1 must be a number"),
        ({"big_blind_ante": True}, "big_blind_ante needs"),
        ({"big_blind": 10**30}, "blinds"),
        ({"deals": 10**9}, "deals must be from"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_the_field(changes, cause):
    with pytest.raises(InputError, match=cause):
        solve_table(**{"stacks": [10, 10, 10], "small_blind": 1, "big_blind": 2} | changes)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"seat": 2, "shoves": "AA"}, "seat must be from 0 to 1"),
        ({"seat": 1, "shoves": "AA"}, "never first in"),
        ({"seat": 0, "calls": "AA"}, "never asked to call"),
        ({"seat": 0, "shoves": "AhKh"}, "suits"),
        ({"seat": 0}, "shoves, calls or both"),
    ],
)
def test_a_range_that_cannot_be_priced(given, cause):
    with pytest.raises(InputError, match=cause):
        solve_table([20, 20], 1, 2).price(**given)
