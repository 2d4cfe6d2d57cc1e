"""A quick version of benchmarks/calibration_cash.py, and what the adjustment saves."""

import pytest
from scipy import stats

from benchmarks import calibration_cash as study
from benchmarks.calibration_cash import COVERED, MOST_ERRORS, PUSH_FOLD, UNPREDICTED, Pairing
from harness import Bot, compiled
from tournaments.stats import Sample

RUNS = 200
# An interval that covers 95% of the time falls below this once in 10,000 tries.
LEAST = stats.binom.ppf(1e-4, RUNS, 0.95) / RUNS
ADJUSTED = [method for method in study.METHODS if method != "raw"]


@compiled
class Endless(Bot):
    """Raises the least for ever once a spade comes first on the flop."""

    def act(self, spot):
        if spot.street and spot.board[0] % 4 == 3:
            return spot.raise_to(spot.min_raise_to)
        return spot.call()


def named(value):
    return getattr(value, "name", value)


@pytest.mark.parametrize(("pairing", "method"), COVERED, ids=named)
def test_intervals_cover(pairing, method):
    assert min(study.coverage(pairing, method, RUNS, 15, 60, seed=1)) >= LEAST


@pytest.mark.parametrize("method", ADJUSTED)
@pytest.mark.parametrize("pairing", PUSH_FOLD, ids=named)
def test_each_method_agrees_with_the_exact_prediction(pairing, method):
    truth = study.exactly(pairing.truth())
    assert abs(study.errors_off(pairing, method, 200_000, 1, truth)) < MOST_ERRORS


@pytest.mark.parametrize("pairing", UNPREDICTED[:2], ids=named)
def test_bots_that_look_at_suits_agree_with_a_long_raw_run(pairing):
    truth = study.long_raw_run(pairing, 5_000_000, seed=2)
    for method in ("all-ins", "full"):
        assert abs(study.errors_off(pairing, method, 500_000, 1, truth)) < MOST_ERRORS


@pytest.mark.parametrize(
    "pairing",
    [
        UNPREDICTED[2],
        Pairing("after the flop", ("maniac", "station")),
        Pairing("four seats", (study.Moody, "random", "lag", "chen"), {"ante": 1, "stack": 50}),
    ],
    ids=named,
)
@pytest.mark.parametrize("method", ["full", "full, duplicate"])
def test_what_is_taken_off_averages_nothing(pairing, method):
    raw, adjusted, hands = study.play(pairing, method, hands=100_000, game_hands=100, seed=1)
    luck = Sample.of(raw - adjusted, hands)
    assert abs(luck.mean) < MOST_ERRORS * luck.standard_error


def test_a_hand_too_long_for_its_history_keeps_its_terms():
    def luck(stack):
        pairing = Pairing("", (Endless, Endless), {"stack": stack})
        raw, adjusted, _ = study.play(pairing, "full", hands=40, game_hands=1, seed=1)
        return raw - adjusted

    # The flop's term is the same at any depth, and the all-in's grows in step with the stack.
    short, longer, overflowing = luck(400), luck(800), luck(4000)
    assert overflowing == pytest.approx(short + 9 * (longer - short), abs=0.01)
    assert (abs(overflowing) > 10).any()


def variance(pairing, method, hands):
    return study.play(pairing, method, hands=hands, seed=1)[1].var()


@pytest.mark.parametrize(
    ("pairing", "better", "worse", "ratio"),
    [
        (PUSH_FOLD[0], "full", "raw", 100),
        (PUSH_FOLD[1], "all-ins", "raw", 5),
        (PUSH_FOLD[1], "cards", "all-ins", 3),
        (PUSH_FOLD[3], "full", "cards", 1.2),
        (Pairing("`tag`, `lag`", ("tag", "lag")), "full", "all-ins", 1.3),
    ],
    ids=named,
)
def test_each_kind_of_term_saves_variance(pairing, better, worse, ratio):
    assert variance(pairing, worse, 200_000) > ratio * variance(pairing, better, 200_000)
