"""Exact results of heads-up games between push/fold bots. See docs/predictions.md."""

from tournaments.predicting.predictions import (
    FreezeoutPrediction,
    cash_prediction,
    freezeout_prediction,
    predict_cash,
    predict_freezeout,
)
from tournaments.predicting.refusals import NoPrediction, is_predictable

__all__ = [
    "FreezeoutPrediction",
    "NoPrediction",
    "cash_prediction",
    "freezeout_prediction",
    "is_predictable",
    "predict_cash",
    "predict_freezeout",
]
