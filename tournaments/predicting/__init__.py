"""Exact results of heads-up games between push/fold bots. See docs/predictions.md."""
