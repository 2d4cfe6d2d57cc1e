"""Predictions for a bot that reads the table's facts."""

import pytest

import tournaments
from evaluator.rules.stakes import Stakes
from harness import PushFoldBot
from tests.tournaments.contests.formats.playing import outcomes_of
from tests.tournaments.predicting.pairings import bot, errors_off, level_freezeout, played
from tournaments.contests.options.payouts import Finishes
from tournaments.predicting.predictions import cash_prediction


class Bully(PushFoldBot):
    def shove_chance(self, spot):
        leads = spot.table_stacks[spot.table_place] > spot.table_stacks[1 - spot.table_place]
        if any(spot.table_all_in):
            return spot.preflop_equity > spot.icm_odds + 0.05 * spot.players_left
        return spot.top_share < (0.9 if leads else 0.1 + 0.3 * spot.table_place)


def test_a_freezeout_goes_as_predicted():
    bots, stakes = [Bully(), bot("nash")], Stakes(1, 2, 1)
    predicted = level_freezeout(*bots, 15, stakes)
    outcomes = played("match", bots, 15, stakes, games=20_000)
    assert errors_off(outcomes["winner"] == 0, predicted.first_wins) < 4
    assert errors_off(outcomes["hands"], predicted.hands) < 4


def test_cash_goes_as_predicted():
    bots, stakes = [Bully(), bot("nash")], Stakes(1, 2, 1)
    outcomes = played("cash", bots, 15, stakes, hands=100_000, game_hands=100, raw=True)
    assert errors_off(outcomes["won"][:, 0] / 2, cash_prediction(*bots, 15, stakes)) < 4


class Prudent(PushFoldBot):
    def shove_chance(self, spot):
        if spot.facing_shove:
            return spot.preflop_equity > spot.icm_odds
        return spot.top_share < spot.payouts[0] + 0.1 * spot.table_place * spot.players_left


@pytest.mark.slow
def test_a_sit_and_go_with_prizes_goes_as_predicted():
    setup = {"stacks": [12, 7, 5], "blinds": "1/2", "payouts": "60/40"}
    predicted = tournaments.predict(Prudent, Bully, "bob", **setup)
    finishes = Finishes(outcomes_of("mtt", Prudent, Bully, "bob", games=60_000, **setup)["place"])
    for entry, player in enumerate(predicted.players):
        assert errors_off(3 * finishes.score([0.6, 0.4])[:, entry] - 1, player.roi) < 4
