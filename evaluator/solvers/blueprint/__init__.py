"""Counterfactual regret minimisation for two players, on any betting tree and any buckets."""
