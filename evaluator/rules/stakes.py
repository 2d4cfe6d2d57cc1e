"""The forced bets of a hand, and the chips that a game starts with."""

import operator
from dataclasses import dataclass
from typing import Any

from evaluator.errors import InputError


@dataclass(frozen=True)
class Stakes:
    """Blinds and the ante that each player pays, in chips.

    Let the effective stack be the smaller one before posting. Short stacks then come down to one
    rule: a player has a decision only if the effective stack is more than `posted` for their seat.
    Otherwise they are all in or have matched an all-in, and stay in for the effective stack.
    """

    small_blind: int = 0
    big_blind: int = 0
    ante: int = 0
    big_blind_ante: bool = False  # the big blind pays one ante for the table

    def __post_init__(self) -> None:
        for name in ("small_blind", "big_blind", "ante"):
            chips = whole_number(getattr(self, name), name.replace("_", " "), low=0)
            object.__setattr__(self, name, chips)
        if self.small_blind > self.big_blind:
            raise InputError(
                f"The small blind ({self.small_blind}) is more than the big blind "
                f"({self.big_blind})."
            )
        if self.big_blind == self.ante == 0:
            raise InputError("With no blinds there must be an ante, or folding would be free.")
        if self.big_blind_ante and not (self.big_blind and self.ante):
            raise InputError("big_blind_ante needs both a big blind and an ante.")

    @property
    def unit(self) -> int:
        """The big blind, or the ante that stands for it."""
        return self.big_blind or self.ante

    def posted(self, on_button: bool) -> int:
        """What the seat pays before it sees its cards, and so what a fold costs."""
        return self.ante + (self.small_blind if on_button else self.big_blind)

    def acts_first(self, on_button: bool) -> bool:
        """The button does, unless there are only antes."""
        return bool(on_button) == (self.big_blind > 0)

    @property
    def check_is_free(self) -> bool:
        """Both seats post the same, so the first to act checks where they would have folded."""
        return self.small_blind == self.big_blind

    def __str__(self) -> str:
        blinds = f"blinds {self.small_blind:,}/{self.big_blind:,}"
        if not self.big_blind:
            return f"ante {self.ante:,}, no blinds"
        ante = "big-blind ante" if self.big_blind_ante else "ante"
        return f"{blinds}, {ante} {self.ante:,}" if self.ante else blinds


def whole_number(value: Any, name: str, *, low: int) -> int:
    try:
        chips = operator.index(value)
    except TypeError:
        raise InputError(f"The {name} must be a whole number, not {value!r}.") from None
    if chips < low:
        raise InputError(f"The {name} must be at least {low}, not {chips}.")
    return chips


def starting_chips(stack: int | None, total_chips: int | None) -> tuple[int, int]:
    """The first player's stack and the chips in play, from either or both."""
    if total_chips is None:
        stack = whole_number(stack, "stack", low=1)
        return stack, 2 * stack
    total = whole_number(total_chips, "total of chips", low=2)
    return (total // 2 if stack is None else live_stack(stack, total)), total


def live_stack(stack: int, total_chips: int) -> int:
    """A stack that leaves both players in the game."""
    stack = whole_number(stack, "stack", low=1)
    if stack >= total_chips:
        raise InputError(f"A stack of {stack:,} leaves the other none of {total_chips:,} chips.")
    return stack
