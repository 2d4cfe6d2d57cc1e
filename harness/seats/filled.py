"""The `Spot` of a Python seat, which the kernel builds with its most used fields filled in.

Reading a slot costs a tenth of working a field out, and building the object in machine code a
third of building it in Python. Every other field is still worked out when it is asked for.
"""

import ctypes
from typing import Any, NoReturn

from evaluator.jit.kernels import inline
from evaluator.rules.hand import Hand
from harness.bot.spot import Spot
from harness.engine.objects import new_object, python_bool, python_int, set_slot, shared


class FilledSpot(Spot):
    __slots__ = (
        "_first_card",
        "_second_card",
        "can_raise",
        "max_raise_to",
        "min_raise_to",
        "pot",
        "raises",
        "random",
        "street",
        "to_call",
    )

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"a Spot cannot be changed, so '{name}' cannot be set")

    def __reduce__(self) -> tuple[Any, ...]:
        return Spot._of(self._public, self._extras).__reduce__()


FilledSpot.__name__ = FilledSpot.__qualname__ = "Spot"  # as a bot's errors should call it


def _slot(name: str) -> int:
    """Where in the object a slot lies, found by putting something there."""
    spot, marker = FilledSpot(), object()
    object.__setattr__(spot, name, marker)
    words = FilledSpot.__basicsize__ // ctypes.sizeof(ctypes.c_void_p)
    return list((ctypes.c_void_p * words).from_address(id(spot))).index(id(marker))


_PUBLIC, _EXTRAS, _RANDOM = map(_slot, ("_public", "_extras", "random"))
_FIRST_CARD, _SECOND_CARD, _STREET = map(_slot, ("_first_card", "_second_card", "street"))
_POT, _TO_CALL, _RAISES = map(_slot, ("pot", "to_call", "raises"))
_CAN_RAISE, _MIN_RAISE, _MAX_RAISE = map(_slot, ("can_raise", "min_raise_to", "max_raise_to"))


@inline
def new_spot(hand: Hand, spot_class: int, public: int, extras: int, random: int) -> int:
    """All but `hand` are Python objects, by address. The spot takes over `public`."""
    spot = new_object(spot_class, 0)
    set_slot(spot, _PUBLIC, public)
    set_slot(spot, _EXTRAS, shared(extras))
    set_slot(spot, _RANDOM, shared(random))
    set_slot(spot, _FIRST_CARD, python_int(hand.first_card))
    set_slot(spot, _SECOND_CARD, python_int(hand.second_card))
    set_slot(spot, _STREET, python_int(hand.street))
    set_slot(spot, _POT, python_int(hand.pot))
    set_slot(spot, _TO_CALL, python_int(hand.to_call))
    set_slot(spot, _RAISES, python_int(hand.raises))
    set_slot(spot, _CAN_RAISE, python_bool(hand.can_raise))
    set_slot(spot, _MIN_RAISE, python_int(hand.min_raise_to))
    set_slot(spot, _MAX_RAISE, python_int(hand.max_raise_to))
    return spot
