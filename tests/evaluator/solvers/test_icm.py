import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.errors import InputError
from evaluator.solvers import icm_equity, solve_icm
from tests.evaluator.solvers import naive


@pytest.mark.parametrize(
    ("stacks", "prizes", "equities"),
    [
        ([50, 30, 20], [70, 30], [45.1786, 32.25, 22.5714]),
        ([5000, 3000, 2000], [50, 30, 20], [38.3929, 32.75, 28.8571]),
    ],
)
def test_known_answers(stacks, prizes, equities):
    assert solve_icm(stacks, prizes).equities == pytest.approx(equities, abs=5e-5)


@given(
    st.lists(st.integers(1, 10**9), min_size=1, max_size=6),
    st.lists(st.integers(0, 100), min_size=1, max_size=6),
)
def test_both_exact_methods_agree_with_listing_every_finish(stacks, prizes):
    prizes = sorted(prizes[: len(stacks)], reverse=True)
    expected = pytest.approx(naive.icm(stacks, prizes), abs=1e-9)
    assert solve_icm(stacks, prizes).equities == expected
    assert [icm_equity(stacks, prizes, player) for player in range(len(stacks))] == expected


def test_compiled_code_can_value_ten_stacks():
    compiled = numba.njit(lambda stacks, prizes, player: icm_equity(stacks, prizes, player))
    stacks, prizes = np.arange(1, 11) ** 3, np.arange(10.0, 0, -1) ** 2
    equities = [compiled(stacks, prizes, player) for player in range(10)]
    assert equities == pytest.approx(solve_icm(stacks, prizes).equities, abs=1e-9)


def test_players_who_have_just_bust_share_the_last_places():
    equities = [icm_equity((0, 70, 0, 30), (50, 30, 20), player) for player in range(4)]
    assert equities == pytest.approx([10, 44, 10, 36])


def test_sampling_agrees_with_the_exact_answer_for_twenty():
    stacks, prizes = np.arange(1, 21) * 100, np.arange(20, 0, -1) ** 2
    exact, sampled = solve_icm(stacks, prizes), solve_icm(stacks, prizes, trials=50_000)
    assert exact.exact
    assert not sampled.exact
    assert exact.equities.sum() == pytest.approx(prizes.sum())
    errors = (sampled.equities - exact.equities) / ((sampled.high - sampled.low) / 2 / 1.96)
    assert abs(errors).max() < 4
    assert errors.std() > 0.4


def test_a_large_field_is_sampled_and_no_interval_is_empty():
    solution = solve_icm([1e-9] + [100] * 29, [60, 40])
    assert not solution.exact
    assert solution.equities[1:] == pytest.approx(100 / 29, abs=0.12)
    assert (solution.high > solution.low).all()


@pytest.mark.parametrize(
    ("stacks", "prizes", "cause"),
    [
        ([], [1], "at least one"),
        ([5, 0], [1], "above 0"),
        ([5], [2, 1], "2 prizes"),
        ([5], [-1], "-1"),
        ([5, 3], [1, 2], "place 2 gets more"),
        ([5, 3], "70%/40%", "add up to 110%"),
        ([5, 3], "$70/30%", "both money and shares"),
        ([5] * 4, "900,500 400,200", "Part the places with slashes"),
        ("5,000,3,000", [1], "with slashes"),
        ("50,30 20", [1], "with slashes"),
    ],
)
def test_bad_input_names_the_cause(stacks, prizes, cause):
    with pytest.raises(InputError, match=cause):
        solve_icm(stacks, prizes)


@pytest.mark.parametrize(
    ("text", "prizes"),
    [
        ("1/3,1/3,1/3", [1 / 3] * 3),
        ("1/2 30% 20%", [50, 30, 20]),
        ("50-30", [50, 30]),
        ("5,000", [5000]),
        ("$5,000, $3,000", [5000, 3000]),
        ("1.500 €; 900 €", [1500, 900]),
        ("0,5 0,3 0,2", [0.5, 0.3, 0.2]),
    ],
)
def test_prizes_are_read_as_a_tournaments_are_and_keep_their_size(text, prizes):
    assert solve_icm([5, 3, 2], text).prizes.tolist() == prizes
