import json
import math
import pickle
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tournaments.stats import Sample, tally
from tournaments.stats.sample import samples_of

UNITS = st.lists(st.tuples(st.integers(-1000, 1000), st.integers(0, 50)), min_size=1, max_size=30)


def test_unweighted_figures_are_the_usual_ones():
    values = np.random.default_rng(1).lognormal(size=500)
    sample = Sample.of(values)
    assert sample.count == 500
    assert sample.mean == pytest.approx(values.mean())
    assert sample.variance == pytest.approx(values.var(ddof=1))
    assert sample.standard_error == pytest.approx(stats.sem(values))
    assert sample.rrr / 500 == pytest.approx(stats.moment(values, 3))


def test_the_weighted_error_agrees_with_the_jackknife():
    rng = np.random.default_rng(2)
    hands = rng.integers(1, 1000, 2000)
    chips = rng.normal(hands * 0.3, np.sqrt(hands) * 10)
    left_out = (chips.sum() - chips) / (hands.sum() - hands)
    sample = Sample.of(chips, hands)
    assert sample.mean == pytest.approx(chips.sum() / hands.sum())
    assert sample.standard_error == pytest.approx(math.sqrt(1999 * left_out.var()), rel=0.002)


@given(st.lists(UNITS, min_size=1, max_size=5))
def test_merging_batches_is_summarising_them_all(batches):
    merged = sum((Sample.of(*zip(*batch, strict=True)) for batch in batches), Sample())
    whole = Sample.of(*zip(*(unit for batch in batches for unit in batch), strict=True))
    assert astuple(merged) == pytest.approx(astuple(whole), rel=1e-6, abs=0.01)


def test_a_large_mean_costs_no_precision():
    noise = np.random.default_rng(3).integers(-5, 6, 10_000)
    merged = sum(map(Sample.of, np.split(noise + 10**11, 100)), Sample())
    assert merged.variance == pytest.approx(noise.var(ddof=1), rel=1e-5)


def test_small_integer_types_do_not_overflow():
    sample = Sample.of(np.array([100, -100], np.int8), np.array([200, 100], np.uint8))
    assert sample == Sample.of([100.0, -100.0], [200.0, 100.0])


def test_a_record_is_its_games():
    games = Sample.of([1] * 7 + [0] * 2 + [0.5] * 3)
    assert astuple(Sample.of_record(7, 2, 3)) == pytest.approx(astuple(games))


def test_too_few_units_have_no_known_error():
    assert Sample.of([]) == Sample() == Sample.of_record(0, 0)
    assert Sample().mean == 0
    assert Sample().standard_error == Sample.of([3]).standard_error == math.inf


def test_storage_is_exact():
    sample = Sample.of(*np.random.default_rng(4).random((2, 50)))
    assert tally.from_json(json.loads(json.dumps(tally.to_json({"it": sample})))) == {"it": sample}
    assert pickle.loads(pickle.dumps(sample)) == sample


def test_bad_numbers_are_refused():
    for totals, weights in (([math.nan], None), ([1, 2], [1]), ([1], [-1]), ([[1]], None)):
        with pytest.raises(ValueError, match="totals"):
            Sample.of(totals, weights)


def test_many_stretches_at_once_are_each_as_if_alone():
    draw = np.random.default_rng(1)
    totals, weights = draw.normal(size=40), draw.integers(1, 9, 40)
    weights[5:8] = 0
    starts = [0, 1, 5, 8, 39]
    parts = zip(np.split(totals, starts[1:]), np.split(weights, starts[1:]), strict=True)
    for found, part in zip(samples_of(totals, weights, starts), parts, strict=True):
        assert astuple(found) == pytest.approx(astuple(Sample.of(*part)))
    assert samples_of([], [], np.zeros(0, int)) == []
