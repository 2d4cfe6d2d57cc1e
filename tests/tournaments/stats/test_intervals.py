import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from evaluator import InputError
from tests.command import ROOT
from tournaments.stats import Sample, disagrees, errors_away, interval
from tournaments.stats.quantiles import MIXTURE_UNITS, normal_radius, student_radius

RATE = (0.0, 1.0)
STACK = (-200.0, 200.0)
UNBOUNDED = (-math.inf, math.inf)


def win_limits(games, **options):
    records = (Sample.of_record(wins, games - wins) for wins in range(games + 1))
    return np.array([interval(record, RATE, **options) for record in records]).T


@pytest.mark.parametrize(("wins", "games"), [(0, 5), (1, 10), (0, 1000), (3, 1000), (828, 1000)])
def test_win_rates_get_clopper_pearson_limits(wins, games):
    exact = stats.binomtest(wins, games).proportion_ci()
    found = interval(Sample.of_record(wins, games - wins), RATE)
    assert found == pytest.approx(exact, abs=0.01 * (exact.high - exact.low))


@pytest.mark.parametrize("games", [1, 2, 10, 1000, 10**6, 10**8])
def test_no_wins_and_no_losses_get_the_exact_limit(games):
    limit = stats.beta.isf(0.025, 1, games)
    assert interval(Sample.of_record(0, games), RATE) == pytest.approx((0, limit), rel=1e-6, abs=0)
    low, high = interval(Sample.of_record(games, 0), RATE)
    assert (1 - low, high) == pytest.approx((limit, 1), rel=1e-6, abs=0)


@pytest.mark.parametrize("games", [1, 2, 3, 5, 10, 30, 200, 2000])
def test_exact_coverage_of_every_win_rate(games):
    low, high = win_limits(games)
    rates = np.r_[np.geomspace(1e-5, 0.01, 50), np.linspace(0.01, 0.99, 197)][:, None]
    chances = stats.binom.pmf(np.arange(games + 1), games, rates)
    assert (chances * ((low <= rates) & (rates <= high))).sum(axis=1).min() >= 0.95


@pytest.mark.parametrize("level", [0.95, 0.999])
def test_exact_coverage_when_looking_after_every_game(level):
    rates = np.array([0.002, 0.02, 0.2, 0.5, 0.828])[:, None]
    held = np.ones((len(rates), 1))  # the chance of each count of wins, with no miss so far
    for games in range(1, 251):
        held = np.pad(held * (1 - rates), ((0, 0), (0, 1))) + np.pad(held * rates, ((0, 0), (1, 0)))
        low, high = win_limits(games, level=level, watched=True)
        held *= (low <= rates) & (rates <= high)
    assert held.sum(axis=1).min() >= level


def test_the_bound_agrees_with_simulated_dirichlet_weights():
    rng = np.random.default_rng(1)
    values = rng.beta(1, 4, 40)
    weights = rng.dirichlet(np.ones(41), 100_000)
    low = np.quantile(weights @ np.r_[values, 0], 0.025)
    high = np.quantile(weights @ np.r_[values, 1], 0.975)
    assert interval(Sample.of(values), RATE) == pytest.approx((low, high), abs=0.02 * (high - low))


@pytest.mark.parametrize("games", [3, 30, 300, 3000])
def test_ordinary_cash_gets_the_ordinary_interval(games):
    chips = np.random.default_rng(games).normal(50, 1500, games)
    usual = stats.t.interval(0.95, games - 1, chips.mean() / 1000, stats.sem(chips / 1000))
    low, high = interval(Sample.of(chips, 1000), STACK)
    assert 0.999 <= (high - low) / (usual[1] - usual[0]) < 1.06


@pytest.mark.parametrize("units", [2, 3, 4, 5, 10, 100, 10**6])
def test_student_quantiles(units):
    assert 0.9999 < student_radius(units, 0.05, False) / stats.t.isf(0.025, units - 1) < 1.012


@pytest.mark.parametrize("n", [15, 100, 2000])
def test_watched_radii_are_where_the_mixed_likelihood_ratio_reaches_twenty(n):
    effect = stats.norm(scale=MIXTURE_UNITS**-0.5)
    z = normal_radius(n, 0.05, True)
    mixed, _ = integrate.quad(
        lambda d: effect.pdf(d) * math.exp(z * d * n**0.5 - n * d * d / 2), -3, 3, points=[0, 0.1]
    )
    assert mixed == pytest.approx(20, rel=1e-4)
    # Under the mixture, the t statistic is a central t stretched by sqrt(1 + n / c).
    t, stretch = student_radius(n, 0.05, True), math.sqrt(1 + n / MIXTURE_UNITS)
    assert stats.t.pdf(t, n - 1, scale=stretch) / stats.t.pdf(t, n - 1) == pytest.approx(20)


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("bounds", [STACK, UNBOUNDED])
def test_too_few_games_give_the_bounds(bounds, watched):
    for sample in (Sample(), Sample.of([70], [1000]), Sample.of([70, 1], [1000, 3])):
        assert interval(sample, bounds, watched=watched) == bounds


def test_no_variance_still_allows_for_an_unseen_pot():
    sample = Sample.of(np.zeros(500), 2000)
    low, high = interval(sample, STACK)
    assert high == -low == pytest.approx(-math.log(0.025) * 400 / 10**6, rel=0.02)
    assert interval(sample, UNBOUNDED) == UNBOUNDED
    assert interval(Sample.of([0.1] * 30), UNBOUNDED) == UNBOUNDED
    assert errors_away(sample, 0, STACK) == 0
    assert not disagrees(sample, 0, STACK)


def test_many_entries_share_one_win():
    alone = interval(Sample.of_record(3, 997), RATE)
    shared = interval(Sample.of([1] * 3 + [0] * 997, 50), RATE)
    assert np.multiply(shared, 50) == pytest.approx(alone, rel=0.01)


@given(
    st.lists(st.tuples(st.floats(-200, 200), st.integers(1, 1000)), min_size=1, max_size=40),
    st.sampled_from([STACK, UNBOUNDED, (-200, math.inf)]),
)
def test_intervals_nest_and_mirror(units, bounds):
    values, weights = np.array(units).T
    sample = Sample.of(values * weights, weights)
    low, high = interval(sample, bounds)
    assert bounds[0] <= low <= high <= bounds[1]
    assert low - 1e-9 <= sample.mean <= high + 1e-9
    for wider in (interval(sample, bounds, level=0.99), interval(sample, bounds, watched=True)):
        assert wider[0] <= low <= high <= wider[1]
    mirrored = interval(Sample.of(-values * weights, weights), (-bounds[1], -bounds[0]))
    assert mirrored == pytest.approx((-high, -low))
    away = errors_away(sample, 0.5, bounds)
    assert away is None or math.isfinite(away)


@pytest.mark.parametrize(("wins", "predicted"), [(0, 0.005), (9, 0.001), (800, 0.828), (1000, 0.9)])
def test_errors_away_is_the_score_statistic(wins, predicted):
    score = (wins / 1000 - predicted) / math.sqrt(predicted * (1 - predicted) / 1000)
    assert errors_away(Sample.of_record(wins, 1000 - wins), predicted, RATE) == pytest.approx(score)


def test_errors_away_in_cash_is_the_t_statistic():
    chips = np.random.default_rng(5).normal(100, 1500, 400)
    expected = stats.ttest_1samp(chips / 1000, 0.3).statistic
    assert errors_away(Sample.of(chips, 1000), 0.3, STACK) == pytest.approx(expected)


def test_errors_away_is_none_when_unknown():
    assert errors_away(Sample(), 0.5, RATE) is None
    assert errors_away(Sample.of([5], 1000), 0, STACK) is None
    assert errors_away(Sample.of_record(5, 5), None, RATE) is None


def test_disagreement_needs_more_than_chance():
    assert not disagrees(Sample.of_record(82_400, 17_600), 0.82818, RATE)  # 3.5 errors away
    assert disagrees(Sample.of_record(82_100, 17_900), 0.82818, RATE)  # 6 errors away
    assert not disagrees(Sample.of_record(0, 1000), 0.005, RATE)
    assert disagrees(Sample.of_record(0, 10_000), 0.005, RATE)
    assert not disagrees(Sample.of_record(1000, 0), 1 + 1e-12, RATE)
    assert not disagrees(Sample(), 0.5, RATE)


def test_a_level_is_a_fraction():
    with pytest.raises(InputError, match="95"):
        interval(Sample(), RATE, level=95)


def test_nothing_heavy_is_imported():
    code = "import sys, tournaments.stats; print({'scipy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"
