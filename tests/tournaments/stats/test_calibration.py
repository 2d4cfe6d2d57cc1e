"""A quick version of benchmarks/calibration.py: shorter runs, and fewer of them."""

from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from benchmarks import calibration
from tournaments.stats import Sample, SequentialTest, Verdict

CASES = {case.name: case for case in calibration.cases() if case.promised}
RUNS = 300
# An interval that covers 95% of the time falls below this once in 10,000 tries.
LEAST = stats.binom.ppf(1e-4, RUNS, 0.95) / RUNS


@pytest.mark.parametrize("name", CASES)
def test_intervals_cover(name):
    found = calibration.coverage(CASES[name], RUNS, 100, np.random.default_rng(1))
    assert min(*found.fixed.values(), found.watched) >= LEAST


def test_the_study_catches_an_interval_that_does_not_survive_watching(monkeypatch):
    ordinary = calibration.interval
    monkeypatch.setattr(
        calibration, "interval", lambda sample, bounds, **_: ordinary(sample, bounds)
    )
    found = calibration.coverage(CASES["Normal, no bounds"], RUNS, 100, np.random.default_rng(1))
    assert found.watched < LEAST <= found.fixed[100]


def test_the_study_sees_the_samples_that_a_run_would():
    case = CASES["Cash, uneven games"]
    drawn = np.random.default_rng(1).integers(len(case.totals), size=50)
    *_, sample = case.run(calibration.looks_until(50), np.random.default_rng(1))
    expected = Sample.of(case.totals[drawn], case.weights[drawn])
    assert astuple(sample) == pytest.approx(astuple(expected))


@pytest.mark.parametrize("margins", [-1, 0, 1])
def test_the_sequential_test_errs_no_more_than_it_states(margins):
    case = CASES["Cash, 1,000-hand games"]
    test = SequentialTest(margin=0.4 * case.deviation)
    difference = margins * test.margin
    shares, _ = calibration.verdicts(
        case.centred_on(difference), test, RUNS, 2000, np.random.default_rng(1)
    )
    assert calibration.keeps_its_word(shares, difference, test, RUNS)
    assert shares[Verdict.UNDECIDED] == 0


def test_ratings_cover():
    rng = np.random.default_rng(1)
    assert calibration.rating_coverage((0, 50, 200, 800), 100, False, RUNS, rng) >= LEAST
