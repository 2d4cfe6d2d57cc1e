"""Predictions for a table of two or of three, in one form."""

import math
from typing import NamedTuple

import numpy as np

from evaluator.rules.stakes import Stakes
from evaluator.solvers.pushfold.three_handed.showdowns import SEATINGS
from evaluator.solvers.remembering import Watch, unwatched
from harness.bot.base import Bot
from tournaments.predicting.predictions import (
    Setup,
    cash_prediction,
    checked_askers,
    freezeout_prediction,
)
from tournaments.predicting.three_handed.hands import HandEndings
from tournaments.predicting.three_handed.sit_and_go import TABLE_ERROR, sit_and_go_prediction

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
    askers = checked_askers(bots, max(setup.stacks), setup.structure.first, patience)
    if len(bots) == 2:
        wins, hands = freezeout_prediction(askers, setup, watch)
        wins = min(max(wins, 0.0), 1.0)
        places, error = [[wins, 1 - wins], [1 - wins, wins]], 0.0
    else:
        found = sit_and_go_prediction(askers, setup, patience, watch)
        places, hands, error = (found[it].tolist() for it in ("places", "hands", "error"))
    shares = [sum(map(math.prod, zip(own, setup.payouts, strict=False))) for own in places]
    return PredictedPlaces(places, [len(bots) * share - 1 for share in shares], hands, error)


def predict_rates(
    *bots: Bot, stack: int, stakes: Stakes, watch: Watch = unwatched
) -> PredictedRates:
    """As the mean over all seatings."""
    if len(bots) == 2:
        rate = round(cash_prediction(bots[0], bots[1], stack, stakes), 10)
        return PredictedRates([rate + 0.0, -rate + 0.0], 0.0)  # so that level play is not -0.00
    hands = HandEndings(checked_askers(bots, stack, stakes), stakes, (), watch)
    endings, chances = hands.endings(np.full(SEATINGS.shape, stack), SEATINGS)
    gains = (endings - stack) * (100 / stakes.unit / len(SEATINGS))
    rates = np.bincount(SEATINGS.ravel(), np.einsum("se,sep->sp", chances, gains).ravel())
    at_stake = float((chances * np.ptp(gains, axis=2)).sum())
    return PredictedRates((rates.round(10) + 0.0).tolist(), TABLE_ERROR * at_stake)
