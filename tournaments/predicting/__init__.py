"""Exact results of heads-up games between push/fold bots. See docs/predictions.md."""

from tournaments.predicting.predictions import (
    FreezeoutPrediction,
    cash_prediction,
    freezeout_prediction,
    heads_up_chance,
)
from tournaments.predicting.refusals import Attempts, NoPrediction, is_predictable

__all__ = [
    "Attempts",
    "FreezeoutPrediction",
    "NoPrediction",
    "cash_prediction",
    "freezeout_prediction",
    "heads_up_chance",
    "is_predictable",
]
