"""Heads-up predictions with rising blinds and uneven stacks, against the engine."""

import numpy as np
import pytest

import tournaments
from tests.tournaments.contests.formats.playing import near, outcomes_of, played
from tests.tournaments.predicting.pairings import Waverer, errors_off
from tournaments import NoPrediction

GAMES = 40_000
SETUPS = [
    {"structure": "1/2,2/5/1,7/13/3", "level_hands": 3, "stack": 61},
    {"structure": "0/0/1,0/0/2,0/0/5", "level_hands": 4, "stacks": [9, 40]},
    {"structure": "1/2/2,3/7/7", "level_hands": 2, "big_blind_ante": True, "stacks": "75,24"},
    {"structure": "hyper", "start_level": 3, "level_hands": 1, "stacks": [1207, 433]},
    {"blinds": "2/5", "ante": 1, "stacks": [71, 18]},
]
PAIRINGS = [("caller", "bob"), (Waverer, "shover"), ("reshover", Waverer)]


@pytest.mark.parametrize("setup", SETUPS, ids=str)
@pytest.mark.parametrize("bots", PAIRINGS, ids=str)
def test_a_match_is_won_and_lasts_as_predicted(bots, setup):
    predicted = tournaments.predict(*bots, **setup)
    outcomes = outcomes_of("match", *bots, games=GAMES, **setup)
    assert predicted.error == 0
    assert near(np.mean(outcomes["winner"] == 0), predicted.first_wins, GAMES)
    assert errors_off(outcomes["hands"], predicted.hands) < 4


def test_a_tournament_of_two_has_the_same_prediction_and_a_return():
    setup = SETUPS[1] | {"payouts": "70/30"}
    row = played("mtt", Waverer, "bob", predict=True, games=GAMES, **setup)["Waverer"]
    wins = tournaments.predict(Waverer, "bob", **SETUPS[1]).first_wins
    assert row.predicted == pytest.approx(wins)
    assert row.details["predicted_roi"] == pytest.approx(2 * (0.3 + 0.4 * wins) - 1)
    assert near(row.value, wins, GAMES)


def test_a_level_that_outlasts_every_game_is_fixed_blinds():
    rising = tournaments.predict("caller", "bob", structure="1/2,2/4", level_hands=10**6, stack=30)
    fixed = tournaments.predict("caller", "bob", stack=30)
    assert (rising.first_wins, rising.hands) == pytest.approx((fixed.first_wins, fixed.hands))


def test_between_two_who_always_shove_the_chips_are_the_chance():
    found = tournaments.predict("bob", "bob", stacks=[130, 70], structure="turbo", level_hands=1)
    assert found.first_wins == pytest.approx(0.65, abs=1e-9)


@pytest.mark.parametrize("format", ["match", "league", "bracket", "compare"])
def test_every_heads_up_format_shows_the_prediction(format):
    result = played(format, "caller", "bob", predict=True, games=3000, **SETUPS[0])
    wins = tournaments.predict("caller", "bob", **SETUPS[0]).first_wins
    assert result["caller"].predicted == pytest.approx(wins)
    assert not result["caller"].disagrees


def test_the_knockout_side_of_a_field_is_exact():
    result = played("field", "bob", "caller", predict=True, sizes=[4], games=40, **SETUPS[0])
    (knockout,) = (it["knockout"] for it in result.details["comparisons"])
    wins = tournaments.predict("bob", "caller", **SETUPS[0]).first_wins
    assert knockout["exact"]
    assert knockout["value"] == pytest.approx(wins**2)


def test_a_cap_that_games_meet_leaves_no_prediction():
    with pytest.raises(NoPrediction, match="cap of 5 hands matters"):
        tournaments.predict("caller", "bob", max_hands=5, **SETUPS[0])
