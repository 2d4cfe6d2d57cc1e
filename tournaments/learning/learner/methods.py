"""How fast a net learns and how curious it is, as its practice goes on."""

from collections.abc import Callable
from typing import NamedTuple

# In self-play, in big blinds. The learner pays the first, so that a short stack moves in or folds
# as the solvers do. The challenger pays the second, or it would soon play as tightly as the other.
SHORT_CHARGE, FOLD_CHARGE = 0.3, 1.5

_LAST_RATE = 0.03  # as a share of the first


class Method(NamedTuple):
    momentum: float
    last_layer: float  # its share of the rate
    pace: Callable[[float], tuple[float, float]]  # (rate, curiosity), by the share that is left


AGAINST_A_FIELD = Method(0.9, 1.0, lambda left: (0.015 * (_LAST_RATE + left), 0.1 * left * left))


def in_self_play(hands: int) -> list[Method]:
    """For the learner, and for a *challenger* that plays nearly every hand as well as it can.

    A net that meets only itself is helpless in the lines that it never takes. With much momentum or
    no curiosity its play goes round in circles. A longer practice needs less rate and curiosity.
    """
    calm = min((4e6 / hands) ** 0.3, 1.0)

    def pace(left: float) -> tuple[float, float]:
        return 0.009 * calm * (_LAST_RATE + left), 0.03 * calm * 4**left

    return [Method(0.5, 0.13, pace), Method(0.8, 0.3, lambda left: (0.005, 0.015 * 2**left))]
