"""Checks on the settings that users give to the statistics."""

from typing import NoReturn


def refuse(message: str) -> NoReturn:
    # Imported late: the evaluator package loads numba, which the statistics do without.
    from evaluator.errors import InputError

    raise InputError(message)


def error_rate(level: float) -> float:
    """The chance of a miss at a confidence level."""
    if not 0 < level < 1:
        refuse(f"A confidence level must be between 0 and 1, not {level}.")
    return 1 - level
