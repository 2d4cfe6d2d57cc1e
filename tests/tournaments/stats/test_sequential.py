import math

import numpy as np
import pytest

from evaluator import InputError
from tournaments.stats import Sample, SequentialTest, Verdict

STACK = (-400, 400)


@pytest.mark.parametrize(
    ("difference", "games", "verdict"),
    [
        (0.5, 1000, Verdict.BETTER),
        (-0.5, 1000, Verdict.WORSE),
        (0.5, 4, Verdict.UNDECIDED),
        (0.0, 100, Verdict.UNDECIDED),
        (0.0, 10_000, Verdict.NO_DIFFERENCE),
        (0.05, 100_000, Verdict.NO_DIFFERENCE),
    ],
)
def test_verdicts(difference, games, verdict):
    chips = 1000 * (difference + np.resize([-1, 1], games))
    assert SequentialTest(margin=0.1).verdict(Sample.of(chips, 1000), STACK) is verdict


def test_identical_bots_are_level_once_a_rare_pot_is_ruled_out():
    test = SequentialTest(margin=0.01)
    assert test.verdict(Sample.of(np.zeros(20), 1000), STACK) is Verdict.UNDECIDED
    assert test.verdict(Sample.of(np.zeros(1000), 1000), STACK) is Verdict.NO_DIFFERENCE


def test_each_error_rate_governs_its_own_verdict():
    noise = np.resize([-1000, 1000], 1000)
    ahead, level = Sample.of(noise + 130, 1000), Sample.of(noise, 1000)
    assert SequentialTest(0.12, beta=1e-4).verdict(ahead, STACK) is Verdict.BETTER
    assert SequentialTest(0.12, alpha=1e-4).verdict(ahead, STACK) is Verdict.UNDECIDED
    assert SequentialTest(0.12, alpha=1e-4).verdict(level, STACK) is Verdict.NO_DIFFERENCE
    assert SequentialTest(0.12, beta=1e-4).verdict(level, STACK) is Verdict.UNDECIDED


@pytest.mark.parametrize("bad", [{"margin": -1}, {"margin": math.nan}, {"alpha": 5}, {"beta": 0}])
def test_bad_settings(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        SequentialTest(**{"margin": 1, **bad})
