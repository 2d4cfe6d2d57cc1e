"""What a bot answers, and what the hand's history holds. Inside the engine each is one integer."""

import dataclasses
import enum
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from evaluator.jit.kernels import inline

FOLD, CHECK, CALL, RAISE, MIX = range(1, 6)  # 0 is no action
SHORT = 8  # flags a raise that was lifted to the minimum
OPEN_FOLD = FOLD | SHORT  # a fold even where a check is free, as other engines allow
_LARGEST_AMOUNT = 2**58


class Kind(enum.IntEnum):
    """An action's kind, equal to the constant of the same name. A first bet is a RAISE."""

    FOLD = 1
    CHECK = 2
    CALL = 3
    RAISE = 4
    MIX = 5


@inline
def encode(kind: int, amount: int) -> int:
    return amount << 4 | kind


@inline
def kind_of(code: int) -> int:
    return code & 7


@inline
def amount_of(code: int) -> int:
    return code >> 4


@dataclasses.dataclass(frozen=True, slots=True)
class Action:
    """A decision. Get one from `spot.fold()`, `call()`, `raise_to()`, `all_in()` or `mix()`.

    `amount` is what a call costs, or the total for the street that a raise makes.
    """

    kind: Kind
    amount: int = 0
    note: str = dataclasses.field(default="", compare=False)
    choices: tuple[tuple["Action", float], ...] = ()  # of a mix, each with its chance
    _short: bool = dataclasses.field(default=False, repr=False, compare=False)
    _code: int = dataclasses.field(init=False, repr=False, compare=False)
    _plain: bool = dataclasses.field(init=False, repr=False, compare=False)  # all is in the code

    def __post_init__(self) -> None:
        amount = min(max(int(self.amount), 0), _LARGEST_AMOUNT)
        object.__setattr__(self, "kind", Kind(self.kind))
        object.__setattr__(self, "_code", encode(self.kind | SHORT * self._short, amount))
        object.__setattr__(self, "_plain", self.kind != MIX and not self.note)

    @classmethod
    def _of_mix(cls, choices: Iterable[tuple["Action", float]]) -> "Action":
        return cls(Kind.MIX, choices=tuple(choices))

    def with_note(self, note: str) -> "Action":
        """The same action with a remark, which hand histories and `railbird replay` show."""
        return dataclasses.replace(self, note=str(note))


class _Actions(dict[int, Action]):
    """By code. A look-up here takes half as long as one in an `lru_cache`."""

    def __missing__(self, code: int) -> Action:
        if len(self) >= 4096:
            self.clear()
        self[code] = action = Action(Kind(kind_of(code)), amount_of(code), _short=code & SHORT > 0)
        return action


action_of = _Actions().__getitem__


class Turn(NamedTuple):
    """One action in a hand's history. `kind` and `amount` are as in `Action`."""

    street: int
    seat: int
    kind: int
    amount: int
    all_in: bool


@inline
def pack_turn(street: int, seat: int, kind: int, amount: int, all_in: bool) -> int:
    return amount << 10 | all_in << 9 | seat << 5 | street << 3 | kind


@inline
def unpack_turn(word: int) -> Turn:
    return Turn(word >> 3 & 3, word >> 5 & 15, word & 7, word >> 10, word >> 9 & 1 != 0)


def unpack_turns(words: Sequence[int]) -> list[Turn]:
    """Not for kernels."""
    return [unpack_turn(word) for word in words]
