"""Predictions for three bots, against the engine, against each other and against symmetry."""

import numpy as np
import pytest

import tournaments
from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.three_handed import showdowns
from evaluator.solvers.pushfold.three_handed.showdowns import SEATINGS
from evaluator.solvers.remembering import unwatched
from harness import PushFoldBot
from tests.tournaments.contests.formats.playing import near, outcomes_of, played
from tests.tournaments.predicting.pairings import Waverer, errors_off
from tournaments import NoPrediction
from tournaments.contests.options.payouts import Finishes
from tournaments.contests.results.standings import disagrees_beyond
from tournaments.predicting.three_handed import grid, sit_and_go
from tournaments.predicting.three_handed.grid import States
from tournaments.stats import Sample

GAMES = 60_000
SIT_AND_GOS = [
    (("shover", "bob", Waverer), {"stacks": [11, 11, 11], "ante": 1}),
    ((Waverer, "shover", "reshover"), {"stacks": [13, 7, 5], "blinds": "0/0", "ante": 2}),
    (("shover", Waverer, "bob"), {"stacks": [9, 14, 9], "blinds": "2/2"}),
    (("bob", "shover", Waverer), {"stacks": [17, 4, 12], "ante": 3, "big_blind_ante": True}),
    (("shover", "caller", "bob"), {"stacks": [401, 233, 157], "blinds": "13/27", "ante": 5}),
    (("bob", "caller", "shover"), {"stacks": [4003, 2500, 1777], "blinds": "150/300"}),
]


@pytest.mark.slow
@pytest.mark.parametrize(("bots", "setup"), SIT_AND_GOS, ids=str)
def test_a_sit_and_go_finishes_and_lasts_as_predicted(bots, setup):
    setup = {"blinds": "1/2", "payouts": "50/30/20"} | setup
    predicted = tournaments.predict(*bots, **setup)
    outcomes = outcomes_of("mtt", *bots, games=GAMES, **setup)
    finishes = Finishes(outcomes["place"])
    assert 0 < predicted.error <= 0.001
    for entry, player in enumerate(predicted.players):
        for place, chance in enumerate(player.places):
            assert near(finishes.score(np.eye(3)[place])[:, entry].mean(), chance, GAMES)
        assert errors_off(3 * finishes.score([0.5, 0.3, 0.2])[:, entry] - 1, player.roi) < 4
    assert errors_off(outcomes["rounds"], predicted.hands) < 4


@pytest.mark.parametrize(("bots", "setup"), SIT_AND_GOS[:5], ids=str)
def test_three_seat_cash_wins_the_predicted_chips(bots, setup):
    game = {key: it for key, it in setup.items() if key != "stacks"} | {"stack": setup["stacks"][0]}
    predicted = tournaments.predict(*bots, cash=True, **game)
    outcomes = outcomes_of("cash", *bots, hands=400_000, game_hands=100, raw=True, **game)
    for entry, player in enumerate(predicted.players):
        rates = outcomes["won"][:, entry] / predicted.game.stakes.unit
        assert errors_off(rates, player.bb_per_100) < 4


def places_of(prediction):
    return np.array([player.places for player in prediction.players])


@pytest.mark.slow
def test_a_coarse_grid_and_its_correction_give_the_exact_answer_within_the_error(monkeypatch):
    game = (Waverer, "shover", "bob"), {"stacks": [19, 12, 10], "payouts": "50/30/20"}
    exact = tournaments.predict(*game[0], **game[1])
    for name, value in {"EXACT_FOR_THREE": 0, "STEPS_FOR_THREE": 12}.items():
        monkeypatch.setattr(grid, f"_{name}", value)
    corrected = tournaments.predict(*game[0], **game[1])
    assert exact.error < corrected.error <= 0.001
    assert abs(places_of(corrected) - places_of(exact)).max() < corrected.error - exact.error

    monkeypatch.setattr(grid.StackGrid, "holds", lambda *_: True)
    uncorrected = tournaments.predict(*game[0], **game[1])
    assert abs(places_of(uncorrected) - places_of(exact)).max() > corrected.error


@pytest.mark.slow
def test_another_sample_of_showdowns_stays_within_the_error(monkeypatch):
    game = (Waverer, "bob", "bob"), {"stacks": [9, 8, 8], "payouts": "winner-takes-all"}
    one = tournaments.predict(*game[0], **game[1])
    monkeypatch.setattr(
        showdowns, "_loaded", [showdowns.spread(showdowns.sample_triples(1, unwatched))]
    )
    other = tournaments.predict(*game[0], **game[1])
    gaps = [abs(a.roi - b.roi) for a, b in zip(one.players, other.players, strict=True)]
    assert 0 < max(gaps) < one.error


def test_three_who_always_shove_win_as_often_as_they_have_chips():
    found = tournaments.predict("bob@3", stacks="9,5,4")
    assert places_of(found)[:, 0] == pytest.approx(np.array([9, 5, 4]) / 18, abs=found.error)
    assert places_of(found).sum(axis=0) == pytest.approx(1)


def test_the_corners_around_a_state_average_to_its_stacks():
    lattice, random = grid.StackGrid([400, 400, 400], Stakes(10, 20)), np.random.default_rng(0)
    cuts = np.sort(random.choice(np.arange(30, 1170, 23), (500, 2)), axis=1) + np.array([0, 7])
    stacks = np.diff(cuts, prepend=0, append=1200)
    stacks = stacks[stacks.min(axis=1) >= 20]
    states = States(stacks, SEATINGS[random.integers(6, size=len(stacks))])
    numbers, points = lattice.points()
    at = np.zeros((lattice.size, 6))
    at[numbers] = np.hstack(points)
    corners, weights = lattice.corners(states)
    assert np.einsum("sc,scf->sf", weights, at[corners]) == pytest.approx(np.hstack(states))


def test_a_run_shows_places_return_and_error():
    setup = {"stack": 8, "blinds": "1/2", "payouts": "50/30/20"}
    result = played("mtt", "shover@2", "bob", predict=True, games=20_000, **setup)
    expected = tournaments.predict("shover@2", "bob", **setup).players
    for row, player in (result["shover"], expected[0]), (result["bob"], expected[2]):
        assert row.predicted == pytest.approx(player.places[0], abs=1e-4)
        assert row.details["predicted_places"] == pytest.approx(player.places, abs=1e-4)
        assert row.details["predicted_roi"] == pytest.approx(player.roi, abs=1e-4)
        assert not row.disagrees
    assert "The predictions are good to ±0.015 points." in result.notes


def test_three_seat_cash_fills_the_predicted_column():
    result = played("cash", "shover", "caller", "bob", predict=True, stack=20, hands=50_000)
    expected = tournaments.predict("shover", "caller", "bob", cash=True, stack=20)
    for player in expected.players:
        assert result[player.bot].predicted == pytest.approx(player.bb_per_100)
        assert result[player.bot].details["predicted_error"] == pytest.approx(expected.error)
        assert not result[player.bot].disagrees


def test_disagreeing_allows_for_the_error():
    sample = Sample.of_record(500_500_000, 499_500_000)
    assert disagrees_beyond(sample, 0.5, 0, (0, 1))
    assert disagrees_beyond(sample, 0.5, 0.0003, (0, 1))
    assert not disagrees_beyond(sample, 0.5, 0.0005, (0, 1))


def test_a_users_bot_is_never_answered_from_the_cache():
    class Moody(PushFoldBot):
        needs = 0.0

        def shove_chance(self, spot):
            return float(spot.preflop_equity > Moody.needs)

    loose = tournaments.predict(Moody, "bob@2", stack=6)
    Moody.needs = 0.7
    assert abs(tournaments.predict(Moody, "bob@2", stack=6).first_wins - loose.first_wins) > 0.01


@pytest.mark.parametrize(
    ("bots", "options", "why"),
    [
        (["bob@3"], {"structure": "turbo"}, "only at fixed blinds"),
        (["bob@4"], {}, "two or three entries, not 4"),
        (["bob"], {}, "two or three entries, not 1"),
        (["bob@2", "tag"], {}, "Tag is not a PushFoldBot"),
        (["caller", "bob", Waverer], {"stack": 11, "ante": 1}, "may never end"),  # once Bob is out
        (["folder@3"], {"stack": 10}, "may never end"),
        (["bob@2", "caller"], {"stack": 10, "max_hands": 3}, "cap of 3 hands matters"),
        (["bob@3"], {"stack": 2 * 10**9}, "at most 3,000,000,000 chips"),
    ],
)
def test_past_the_limits_it_says_why(bots, options, why):
    with pytest.raises(NoPrediction, match=why):
        tournaments.predict(*bots, **options)


def test_sampling_that_would_take_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(sit_and_go, "MOST_SAMPLED_HANDS", 1000)
    with pytest.raises(NoPrediction, match="over 1,000 sampled hands"):
        tournaments.predict(Waverer, "bob@2", stack=37)
