"""What hands and spots are worth: cards, ranks, ranges, equity and solvers."""

from evaluator.errors import InputError

__all__ = ["InputError"]
