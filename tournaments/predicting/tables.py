"""Predictions for a table of two or of three, in one form."""

import math
from typing import NamedTuple

from evaluator.rules.stakes import Stakes
from evaluator.solvers.remembering import Watch, unwatched
from harness.bot.base import Bot
from tournaments.predicting.predictions import cash_prediction, freezeout_prediction
from tournaments.predicting.setups import Setup
from tournaments.predicting.three_handed.predictions import (
    sit_and_go_prediction,
    three_seat_cash_prediction,
)

MOST_BOTS = 3


class PredictedPlaces(NamedTuple):
    places: list[list[float]]  # each bot's chance of each place
    returns: list[float]
    hands: float
    error: float  # the most by which a chance or a return may be off


class PredictedRates(NamedTuple):
    bb_per_100: list[float]
    error: float


def predict_places(
    *bots: Bot, setup: Setup, patience: float = math.inf, watch: Watch = unwatched
) -> PredictedPlaces:
    if len(bots) == 2:
        game = freezeout_prediction(bots[0], bots[1], setup, patience, watch)
        places = [[game.first_wins, game.second_wins], [game.second_wins, game.first_wins]]
        hands, error = game.hands, 0.0
    else:
        found, hands, error = sit_and_go_prediction(
            *bots, setup=setup, patience=patience, watch=watch
        )
        places = found.tolist()
    shares = [sum(map(math.prod, zip(own, setup.payouts, strict=False))) for own in places]
    return PredictedPlaces(places, [len(bots) * share - 1 for share in shares], hands, error)


def predict_rates(
    *bots: Bot, stack: int, stakes: Stakes, watch: Watch = unwatched
) -> PredictedRates:
    if len(bots) == 2:
        rate = round(cash_prediction(bots[0], bots[1], stack, stakes), 10)
        return PredictedRates([rate + 0.0, -rate + 0.0], 0.0)  # so that level play is not -0.00
    return PredictedRates(
        *three_seat_cash_prediction(*bots, stack=stack, stakes=stakes, watch=watch)
    )
