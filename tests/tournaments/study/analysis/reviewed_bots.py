"""Bots for the tests of `review`."""

import random
import threading
from collections import defaultdict
from pathlib import Path

import numpy as np

from bots.tag import Tag
from harness import FLOP, PREFLOP, RIVER, TURN, Action, BatchBot, Bot, PushFoldBot, Spot, compiled


class Tight(PushFoldBot):
    """`mends` are pairs of a leak's code and its action."""

    threshold: float = 0.65
    mends: list = []

    def shove_chance(self, spot):
        for code, action in self.mends:
            if eval(code):
                return float(action)
        return float(spot.preflop_equity >= self.threshold)


@compiled
class Planted(Tag):
    leak: int = 0

    def act(self, spot: Spot) -> Action:
        if spot.street == PREFLOP:
            usual = self.facing_raise(spot) if spot.raises else self.first_in(spot)
        else:
            usual = self.after_flop(spot)
        line = self.leak, spot.street, spot.raises
        if line == (1, PREFLOP, 0) and spot.top_share <= 0.05:
            return spot.fold()
        if line == (2, FLOP, 1) and spot.ahead > 0.9:
            return spot.fold()
        if line == (3, TURN, 0) and spot.ahead <= 0.3:
            return spot.raise_pot(1.0)
        if line == (4, RIVER, 1) and spot.ahead > 0.9:
            return spot.fold()
        if line == (5, FLOP, 1) and spot.ahead <= 0.5:
            return spot.call()
        return usual


@compiled
class Tilts(Bot):
    """It remembers in every way that a compiled bot can, and its play follows from all of it."""

    seen: int = 0
    plan: float = 0.0
    counts = np.arange(5)

    def on_action_seen(self, view, turn) -> None:
        self.counts[turn.kind] += 1

    def act(self, spot: Spot) -> Action:
        self.seen += 1
        if spot.street == PREFLOP:
            self.plan = spot.random()
        mood = (self.seen + self.counts[3] + int(7 * self.plan)) % 4
        return spot.fold() if mood == 0 else spot.raise_pot(0.5) if mood == 1 else spot.call()


HEARD = []


class Broods(Bot):
    """The same, in every way that a plain bot can."""

    pickles: bool = True

    def prepare(self):
        self.counts, self.dice = defaultdict(int if self.pickles else lambda: 0), random.Random(1)
        self.table, self.model = np.arange(5000), np.arange(5000)
        self.lock = None if self.pickles else threading.Lock()

    def on_hand_start(self, view):
        if not view.hand_number:
            HEARD.clear()

    def on_action_seen(self, view, turn):
        self.counts[turn.kind] += 1
        HEARD[:] = [*HEARD[-3:], turn.kind]

    def act(self, spot):
        self.table[0] += 1
        luck = spot.random() + random.random() + np.random.random() + self.dice.random()
        mood = (self.counts[3] + sum(HEARD) + self.table[0] + int(4 * luck)) % 4
        return spot.fold() if mood == 0 else spot.raise_pot(0.5) if mood == 1 else spot.call()


class Grudge(Bot):
    """It folds to the first raise that it meets, and calls all later ones."""

    angry: bool = False

    def act(self, spot):
        was_angry, self.angry = self.angry, self.angry or spot.raises > 0
        return spot.call() if was_angry or not spot.raises else spot.fold()


class Paid(Bot):
    async def act(self, spot):
        with Path("asked").open("a") as file:
            file.write(".")
        return spot.fold()


class Batched(BatchBot):
    def act_batch(self, observations, masks):
        return np.ones(len(masks), int)
