"""What the guests of every framework share: arriving afresh for each game, and following a hand."""

import contextlib
import threading
import time
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Protocol

from evaluator.errors import masked
from evaluator.rules.actions import OPEN_FOLD, Action, Turn, action_of
from evaluator.versions import version_in_force
from harness.bot.base import Bot
from harness.bot.clock import off_the_clock
from harness.bot.spot import Spot
from harness.bot.view import HandResult, HandView, View
from harness.programs.guests.followed import FollowedHand
from harness.programs.guests.needs import Needs

_QUICK_SECONDS = 0.02
_PATIENCE = 5  # times as long as its first arrival took


class Visit(Protocol):
    """A new import of the guest's file, with globals of its own."""

    module: Any

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Run some of its code."""


class Guest(Bot):
    """Whoever loads the file makes a subclass that has `new_visit`."""

    _arrival_seconds: ClassVar[float | None] = None
    _needs: ClassVar[Needs | None] = None  # where its text tells

    @staticmethod
    @abstractmethod
    def new_visit() -> Visit: ...

    @abstractmethod
    def arrive(self) -> None:
        """Do what its engine does before a game."""

    @abstractmethod
    def hear_of_deal(self, hand: FollowedHand) -> None: ...

    @abstractmethod
    def hear_of_turn(self, hand: FollowedHand, turn: Turn, view: View) -> None:
        """Apply the turn to the hand, and take note of it."""

    def hear_of_street(self, hand: FollowedHand, view: View) -> None:
        """The hand has just gone on to it."""

    def prepare(self) -> None:
        """The first game's import has the time limit for loading. Later games' imports are off the
        clock for a few times as long as that one took."""
        first, started = self._arrival_seconds, time.monotonic()
        with _excused(_PATIENCE * first if first and first > _QUICK_SECONDS else 0):
            self.visit = self.new_visit()
            self.arrive()
        if first is None:
            type(self)._arrival_seconds = time.monotonic() - started
        self._hand: FollowedHand | None = None
        self._latest = b""  # the view that it has caught up with

    def on_hand_start(self, view: HandView) -> None:
        self._hand = None
        if not self._needs or self._needs.earlier_hands:
            self.catch_up(view)

    def on_action_seen(self, view: HandView, turn: Turn) -> None:
        self.catch_up(view)

    def catch_up(self, view: HandView | HandResult) -> FollowedHand:
        if self._hand and view._public is self._latest:
            return self._hand
        self._latest = view._public
        if self._hand is None or not self._hand.is_continued_by(view):
            self._hand = FollowedHand(view)
            self.hear_of_deal(self._hand)
        hand = self._hand
        for turn in (*hand.unseen(view), None):
            while hand.street < (turn or view).street:
                hand.next_street()
                self.hear_of_street(hand, view)
            if turn:
                self.hear_of_turn(hand, turn, view)
        return hand


@contextlib.contextmanager
def _excused(seconds: float) -> Iterator[None]:
    """Off the clock, but only for so long."""
    with contextlib.ExitStack() as pause, contextlib.ExitStack() as ending:
        if seconds:
            pause.enter_context(off_the_clock())
            (timer := threading.Timer(seconds, pause.close)).start()
            ending.callback(timer.join)
            ending.callback(timer.cancel)
        yield


def fold(spot: Spot) -> Action:
    """Its own engine lets it fold where a check is free. Before version 3 of play it checked."""
    return spot.fold() if spot.to_call or version_in_force() < 3 else action_of(OPEN_FOLD)


def shown(reply: object) -> str:
    """For a fault's message."""
    return masked(repr(reply))[:80]
