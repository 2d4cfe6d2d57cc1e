"""A bot's interval in a league, which is from its games at first and later from its rounds."""

import itertools

import numpy as np
import pytest

from tests.tournaments.contests.formats.playing import spec_of
from tournaments.stats import Sample, interval
from tournaments.stats.tally import averaged, pooling_is_narrower


@pytest.mark.parametrize("watched", [False, True])
def test_no_interval_jumps_as_a_league_grows(watched):
    bots = "bob", "lag", "maniac", "random", "rock", "shover", "station", "tag"
    spec = spec_of("league", *bots, games=30, stack=40)
    outcomes = spec.format.play(spec.lineup(), 0, spec.format.games)
    widths = []
    for rounds in range(5, 31):
        rows = spec.format.standings(spec.format.tally(outcomes[: 28 * rounds]), {}, watched)
        widths.append(np.array([row.high - row.low for row in rows]))
    # A new result can add to the spread, but by no more than this.
    assert all((after < 1.06 * before).all() for before, after in itertools.pairwise(widths))


@pytest.mark.parametrize("rates", [[0.5] * 7, [0.02, 0.3, 0.6, 0.9, 0.99], [0.4, 0.6]], ids=str)
@pytest.mark.parametrize("rounds", [10, 25])
def test_the_narrower_of_the_two_still_covers(rates, rounds):
    covered, shares = 0, [1] * len(rates)
    for wins in np.random.default_rng(0).binomial(rounds, rates, (800, len(rates))).tolist():
        parts = [Sample.of_record(it, rounds - it) for it in wins]
        pooled = pooling_is_narrower(parts, shares, (0, 1), False)
        low, high = interval(averaged(parts, shares, pooled), (0, 1))
        covered += low <= np.mean(rates) <= high
    assert covered >= 800 * (0.95 - 2 * 0.0077)  # two standard errors


def test_duplicate_matches_that_leave_an_even_score_do_not_make_the_interval_jump():
    even, ahead = (Sample.of([0, 1, 1, 1, 1, 2, *more], 2) for more in ([], [2]))
    before, after = (np.ptp(interval(it, (0, 1), watched=True)) for it in (even, ahead))
    assert after < 1.06 * before
