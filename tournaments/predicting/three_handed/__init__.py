"""Predictions for three push/fold bots at one table."""
