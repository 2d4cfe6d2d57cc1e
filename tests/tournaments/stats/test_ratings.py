import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from tournaments.stats import Sample, bradley_terry, cycles

record = Sample.of_record
GAMES = st.sampled_from([0, 1, 7, 1000, 10**9])


def elos(result):
    return np.array([rating.elo for rating in result.ratings])


def width(rating):
    return rating.high - rating.low


def league(elo, games):
    chances = {
        (i, j): 1 / (1 + 10 ** ((elo[j] - elo[i]) / 400))
        for i, j in itertools.combinations(range(len(elo)), 2)
    }
    return {pair: record(round(games * p), round(games * (1 - p))) for pair, p in chances.items()}


def test_two_bots_follow_the_elo_formula():
    first, second = bradley_terry(2, {(0, 1): record(75_000, 25_000)}).ratings
    assert first.elo == pytest.approx(-second.elo)
    assert 2 * first.elo == pytest.approx(400 * math.log10(3), abs=0.01)
    limits = [200 * math.log10(p / (1 - p)) for p in stats.binomtest(75_000, 10**5).proportion_ci()]
    assert [first.low, first.high] == pytest.approx(limits, abs=0.02)


def test_the_fit_agrees_with_a_general_optimiser():
    rng = np.random.default_rng(1)
    pairings = {
        p: record(*rng.integers(1000, 9000, 3)) for p in itertools.combinations(range(5), 2)
    }

    def loss(elo):
        return sum(
            s.total * math.log1p(10 ** ((elo[j] - elo[i]) / 400))
            + (s.weight - s.total) * math.log1p(10 ** ((elo[i] - elo[j]) / 400))
            for (i, j), s in pairings.items()
        )

    best = optimize.minimize(loss, np.zeros(5), method="Powell", tol=1e-12).x
    assert elos(bradley_terry(5, pairings)) == pytest.approx(best - best.mean(), abs=0.02)


def test_a_gauntlet_recovers_the_ratings():
    truth = np.array([100, -300, 0, 200])
    pairings = {pair: s for pair, s in league(truth, 10**6).items() if 0 in pair}
    result = bradley_terry(4, pairings)
    assert elos(result) == pytest.approx(truth, abs=0.01)
    assert result.order == (3, 0, 2, 1)


def test_draws_narrow_the_interval_and_watching_widens_it():
    def first(sample, **options):
        return width(bradley_terry(2, {(0, 1): sample}, **options).ratings[0])

    decisive = first(record(5000, 5000))
    assert first(record(1250, 1250, 7500)) == pytest.approx(decisive / 2, rel=0.02)
    assert first(record(5000, 5000), watched=True) > 1.5 * decisive


@given(st.lists(st.tuples(GAMES, GAMES), min_size=10, max_size=10))
def test_any_connected_league_has_finite_ratings(records):
    pairs = itertools.combinations(range(5), 2)
    pairings = {
        (i, j): record(wins + (j == i + 1), losses)
        for (i, j), (wins, losses) in zip(pairs, records, strict=True)
    }
    result = bradley_terry(5, pairings)
    assert all(-math.inf < r.low < r.elo < r.high < math.inf for r in result.ratings)
    assert elos(result).sum() == pytest.approx(0, abs=0.01)


def test_a_bot_that_never_loses_is_first():
    result = bradley_terry(3, {(0, 1): record(6, 4), (2, 0): record(50, 0), (2, 1): record(50, 0)})
    assert result.order == (2, 0, 1)
    assert result.ratings[0].high < result.ratings[2].low < result.ratings[2].high < math.inf
    assert result.groups == ((0, 1),)


def test_bots_that_are_not_yet_linked_cannot_be_compared():
    result = bradley_terry(3, {(0, 1): record(90, 10), (1, 2): Sample()})
    assert all(width(rating) == math.inf for rating in result.ratings)
    assert result.groups == ((0, 2, 1),)


def test_groups_overlap_and_dissolve_with_more_games():
    elo = (300, 40, 20, 0)
    assert bradley_terry(4, league(elo, 500)).groups == ((1, 2), (2, 3))
    assert bradley_terry(4, league(elo, 50_000)).groups == ()


def test_a_pair_appears_once():
    with pytest.raises(ValueError, match="once"):
        bradley_terry(2, {(0, 1): record(1, 0), (1, 0): record(1, 0)})


def test_cycles_need_more_than_chance():
    def ring(wins, losses):
        ahead, behind = record(wins, losses), record(losses, wins)
        return {(0, 1): behind, (1, 2): behind, (0, 2): ahead, (3, 0): ahead}

    assert cycles(ring(700, 300)) == [(0, 2, 1)]
    assert cycles(ring(7, 3)) == []
    assert cycles(league((0, 100, 200, 300), 10_000)) == []


def test_a_ring_of_four_in_cash():
    ahead = Sample.of(np.resize([-500, 1500], 200), 1000)
    pairings = {(bot, (bot + 1) % 4): ahead for bot in range(4)}
    assert cycles(pairings, (-200, 200), even=0) == [(0, 1, 2, 3)]


def test_equal_bots_are_seldom_told_apart():
    rng = np.random.default_rng(2)
    split = 0
    for _ in range(400):
        wins = zip(itertools.combinations(range(6), 2), rng.binomial(100, 0.5, 15), strict=True)
        groups = bradley_terry(6, {pair: record(w, 100 - w) for pair, w in wins}).groups
        split += [len(group) for group in groups] != [6]
    assert split <= stats.binom.ppf(0.999, 400, 0.05)
