"""The learner: a small net that practises against real bots, by policy gradient."""
