"""The `Spot` of a Python seat, which the kernel builds with its most used fields filled in.

Reading a slot costs a tenth of working a field out, and building the object in machine code a
third of building it in Python. Every other field is still worked out when it is asked for.
"""

from typing import Any, NoReturn

from evaluator.jit.kernels import inline
from evaluator.jit.records import address_of, layout, offset, word_at
from evaluator.rules.hand import PUBLIC_AT, Hand, Public, public_size
from harness.bot.spot import Spot
from harness.engine import objects
from harness.engine.asking import public_bytes
from harness.engine.objects import object_at, set_slot, slot_of

_NUMBERS = "_first_card _second_card street pot to_call raises min_raise_to max_raise_to".split()  # noqa: SIM905


class FilledSpot(Spot):
    __slots__ = ("can_raise", *_NUMBERS)

    def random(self) -> float:
        return next(self._extras.numbers)

    def __setattr__(self, name: str, value: Any = None) -> NoReturn:
        raise AttributeError(f"a Spot cannot be changed, so '{name}' cannot be set")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return Spot._of(self._public, self._extras).__reduce__()


FilledSpot.__name__ = FilledSpot.__qualname__ = "Spot"  # as a bot's errors should call it
# This one serves for each decision at which nothing else has a hold of it, or of its bytes.
SPARE_ADDRESS = id(_spare := FilledSpot())
object.__setattr__(_spare, "_public", bytes(layout(Public).itemsize))

_PUBLIC, _EXTRAS = slot_of(FilledSpot, "_public"), slot_of(FilledSpot, "_extras")
_CAN_RAISE = slot_of(FilledSpot, "can_raise")
_PLACES = tuple((slot_of(FilledSpot, it), offset(Hand, it.lstrip("_"))) for it in _NUMBERS)


@inline
def new_spot(hand: Hand, spare: int, extras: int) -> int:
    """`spare`, `extras` and the spot are Python objects, by address."""
    public = object_at(spare).slots[_PUBLIC]
    if object_at(spare).references == 1 and object_at(public).references == 1:
        spot = objects.shared(spare)
        objects.refill_bytes(public, address_of(hand) + PUBLIC_AT, public_size(hand))
    else:
        spot = objects.new_object(object_at(spare).kind, 0)
        set_slot(spot, _PUBLIC, public_bytes(hand))
    set_slot(spot, _EXTRAS, objects.shared(extras))
    set_slot(spot, _CAN_RAISE, objects.python_bool(hand.can_raise))
    for slot, at in _PLACES:
        set_slot(spot, slot, objects.python_int(word_at(address_of(hand) + at).value))
    return spot
