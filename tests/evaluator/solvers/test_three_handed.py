import numpy as np
import pytest

from evaluator import InputError, equity
from evaluator.cards import parse_class
from evaluator.solvers import Stakes, remembering, solve_three_handed
from evaluator.solvers.pushfold.deals import TIED, WON
from evaluator.solvers.pushfold.table import responses
from evaluator.solvers.pushfold.table.outcomes import expand, final_stacks
from evaluator.solvers.pushfold.table.tree import hand_tree, opening_strategy
from evaluator.solvers.pushfold.three_handed import solution
from evaluator.solvers.pushfold.three_handed.showdowns import (
    ORDERINGS,
    REORDERED,
    three_way_showdowns,
)
from evaluator.solvers.pushfold.three_handed.states import (
    StateGraph,
    all_states,
    node_gains,
    outcome_chances,
)

PRIZES = 50, 30, 20


@pytest.mark.parametrize(
    ("hands", "published"),
    [
        (["A2o", "88", "QJs"], [24.514, 36.900, 38.586]),
        (["AA", "QQ", "93o"], [70.739, 18.304, 10.957]),
    ],
)
def test_three_way_equities(hands, published):
    counted = equity(*hands, exact=True)
    assert [100 * it.equity for it in counted.players] == pytest.approx(published, abs=5e-4)
    first, second, third = map(parse_class, hands)
    chances = three_way_showdowns()[first, second, :, third]
    winners = ORDERINGS.max(axis=1, keepdims=True) == ORDERINGS
    shares = chances @ (winners / winners.sum(axis=1, keepdims=True)) / chances.sum()
    # One cell of the table rests on about 4,300 showdowns.
    truth = np.array(published) / 100
    assert (abs(shares - truth) < 4 * np.sqrt(truth * (1 - truth) / 4300)).all()


def test_the_showdowns_have_exact_card_removal_and_heads_up_odds():
    table, aces, kings, ace_king = three_way_showdowns(), *map(parse_class, ["AA", "KK", "AKs"])
    deals = 1326 * 1225 * 1128
    assert len(ORDERINGS) == 13
    assert table[aces, aces, :, aces].sum() == 0
    assert table[aces, kings, :, ace_king].sum() * deals == pytest.approx(4 * 3 * 3)
    pairs, lead = table.sum(axis=3, dtype=float), ORDERINGS[:, 0] - ORDERINGS[:, 1]
    assert np.allclose(pairs[:, :, lead > 0].sum(axis=2), WON, rtol=1e-4, atol=0)
    assert np.allclose(pairs[:, :, lead == 0].sum(axis=2), TIED, rtol=1e-3, atol=0)
    turned = table[kings, ace_king, REORDERED[1, 2, 0], aces]
    assert turned.tolist() == table[aces, kings, :, ace_king].tolist()


@pytest.mark.parametrize("stakes", [Stakes(1, 2, 1), Stakes(2, 2), Stakes(ante=2)], ids=str)
def test_counting_agrees_with_dealing_for_any_strategy(stakes):
    tree = hand_tree([13, 5, 18], stakes)
    hands, payoffs = [expand(tree, ORDERINGS)], final_stacks(tree) * 1.0
    noise = np.random.default_rng(1).random((len(tree.seat), 169))
    strategy = 0.7 * opening_strategy(tree) + 0.3 * noise
    dealt = responses.sample_prospects(tree, payoffs, strategy, 200_000, 0, lambda *_: 0)
    means = dealt.passing + [responses.earned(tree, it, strategy) for it in dealt.gains]
    mean, error = responses.mean_and_error(means)
    (chances,) = outcome_chances(hands, [strategy])
    assert (abs(chances @ payoffs - mean) < 4 * error).all()
    (gains,) = node_gains(hands, [strategy], [payoffs])
    mean, error = responses.mean_and_error(dealt.gains.sum(axis=2))
    assert (abs(gains.sum(axis=1) - mean) <= 4 * error).all()


def test_a_small_game_is_solved():
    solved = solve_three_handed(5, 1, 2, prizes=PRIZES)
    assert solved.exploitability < 0.01
    assert solved.values.sum(axis=1) == pytest.approx(100)
    assert solved.icm[solved.state([5, 5, 5])] == pytest.approx(100 / 3)
    assert solved.ranges([5, 5, 5]).spots(2) == [(0,), (1,), (0, 1)]


def test_a_satellite_in_which_full_steps_would_swing_is_solved_too():
    solved = solve_three_handed(3, 1, 2, prizes=[50, 50])
    assert solved.exploitability < 0.0488
    assert solved.values.sum(axis=1) == pytest.approx(100)


def test_the_best_response_finds_what_poor_play_gives_up():
    graph = StateGraph(12, Stakes(1, 2), 1 / 3)
    play = [opening_strategy(hand.tree) for hand in graph.hands]
    values = graph.strategy_values(play)
    best = graph.response_values(play, values)
    shoving = [
        [
            np.where(hand.tree.seat[:, None] == seat, 1, it)
            for hand, it in zip(graph.hands, play, strict=True)
        ]
        for seat in range(3)
    ]
    always = graph.values([outcome_chances(graph.hands, it) for it in shoving])
    assert (always - values).max() > 0.02
    assert (best > np.maximum(always, values) - 1e-6).all()
    assert (best - always).max() > 0.02


def test_the_standard_case_has_the_published_states():
    assert solution.chip_unit(4500, 300, 600) == 300
    assert solution.chip_unit(10, 2, 4) == 1
    assert len({tuple(it) for it in all_states(45)}) == 946


@pytest.mark.slow
def test_the_standard_case_beats_the_published_one():
    solved = solve_three_handed(4500, 300, 600, prizes=PRIZES)
    errors = abs(solved.icm - solved.values)
    assert solved.exploitability < 0.01  # the published best is 0.0488
    assert (errors.mean(), errors.max()) == pytest.approx((0.37, 2.99), rel=0.1)


def test_a_solution_is_kept_and_serves_any_unit_and_scale_of_prizes(tmp_path, monkeypatch):
    three_way_showdowns()
    monkeypatch.setattr(remembering, "cache_folder", lambda: tmp_path)
    first = solve_three_handed(2, 1, 2, prizes=PRIZES)
    monkeypatch.delattr(solution, "StateGraph")
    monkeypatch.setattr(solution, "LARGEST_STACK", 2)
    kept = solve_three_handed(200, 100, 200, prizes=[3, 1])
    assert kept.unit == 100
    assert kept.values == pytest.approx((first.values - 20) / 10)


@pytest.mark.parametrize(
    ("stack", "prizes", "cause"),
    [
        (0, PRIZES, "stack must be at least 1"),
        (26, PRIZES, "stack is too large"),
        (5, (4, 3, 2, 1), "prizes has 4 places, for only 3 players"),
    ],
)
def test_bad_input_names_the_field(stack, prizes, cause):
    with pytest.raises(InputError, match=cause):
        solve_three_handed(stack, 1, 2, prizes=prizes)
