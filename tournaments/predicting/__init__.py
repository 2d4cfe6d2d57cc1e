"""Exact results of games between two or three push/fold bots. See docs/predictions.md."""
