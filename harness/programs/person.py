"""A person's seat: the choices already made, and a way to ask for the next."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from harness import FOLD, RAISE, Action, Bot, HandResult, HandView, Spot, Turn, off_the_clock
from harness.engine.faults import SeatError


def choices_text(turns: Iterable[tuple[int, int]]) -> str:
    """From (kind, amount): f folds, c checks or calls, and a number is a raise to that."""
    return " ".join(
        str(amount) if kind == RAISE else "f" if kind == FOLD else "c" for kind, amount in turns
    )


class Person(Bot):
    """It makes its `choices` in turn. While somebody `sees` the table, it asks them instead."""

    sees: ClassVar[Callable[[HandView | HandResult], Action | None] | None] = None

    choices: str = ""

    def prepare(self) -> None:
        self._coming = iter(self.choices.split())

    def act(self, spot: Spot) -> Action:
        if action := self._show(spot):
            return action
        if (word := next(self._coming, None)) is None:
            raise SeatError("no action", "the person has left the table")
        return (
            spot.fold() if word == "f" else spot.call() if word == "c" else spot.raise_to(int(word))
        )

    def on_hand_start(self, view: HandView) -> None:
        self._show(view)

    def on_action_seen(self, view: HandView, turn: Turn) -> None:
        self._show(view)

    def hand_ended(self, result: HandResult) -> None:
        self._show(result)

    def _show(self, view: HandView | HandResult) -> Action | None:
        if Person.sees is None:
            return None
        with off_the_clock():
            return Person.sees(view)
