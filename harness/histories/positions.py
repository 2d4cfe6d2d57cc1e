"""The names of the seats at a table."""

from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.jit.masks import between, only
from evaluator.rules.hand import NO_SEAT

POSITIONS = ("UTG", *(f"UTG+{place}" for place in range(1, 7)), "LJ", "HJ", "CO", "BTN", "SB", "BB")
_CUTOFF, _BUTTON, _SMALL_BLIND, _BIG_BLIND = map(POSITIONS.index, ("CO", "BTN", "SB", "BB"))


@inline
def position_of(seat: int, dealt: int, button: int, small_blind: int, big_blind: int) -> int:
    """Its place in POSITIONS. The blinds' seats may be NO_SEAT."""
    if seat == button:
        return _BUTTON
    if seat in (small_blind, big_blind):
        return _BIG_BLIND if seat == big_blind else _SMALL_BLIND
    others = dealt & ~only(button)
    for blind in (small_blind, big_blind):
        if blind != NO_SEAT:
            others &= ~only(blind)
    place = count_bits(others & between(button, seat)) - 1
    behind = count_bits(others) - 1 - place
    if behind < 3 and (place > 0 or behind < 2) and count_bits(dealt) > 2:
        return _CUTOFF - behind
    return place
