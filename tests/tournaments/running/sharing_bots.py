"""Bots of every kind that would reach a rival, or another seating of their own, if they could."""

import asyncio
import random
from typing import ClassVar

import numpy as np

from harness import BatchBot, Bot, PushFoldBot, compiled

NOW = {}
SEEN = {}
good = False


def shove_if(wanted, spot):
    return spot.all_in() if wanted else spot.fold()


def recall(seen, spot):
    """Shoves on the river if it has seen worse cards with this board."""
    if spot.street < 3:
        return spot.call()
    held = seen.setdefault(spot.board, {})
    others = [strength for hole, strength in held.items() if hole != spot.hole]
    held[spot.hole] = spot.strength
    return spot.all_in() if others and spot.strength > others[0] else spot.call()


class Seeder(Bot):
    def on_hand_start(self, view):
        random.seed(0)
        np.random.seed(0)

    def act(self, spot):
        return spot.call() if spot.preflop_equity > 0.5 else spot.fold()


class Mixer(Bot):
    limit: float = 0.7

    def act(self, spot):
        return shove_if(random.random() < self.limit, spot)


class Gauss(Bot):
    def act(self, spot):
        return shove_if(random.gauss() + np.random.normal() > 0, spot)


class LateImporter(Bot):
    def act(self, spot):
        from random import choice

        return choice([spot.all_in(), spot.call()])


class Plan(Bot):
    def on_hand_start(self, view):
        NOW["good"] = view.preflop_equity > 0.47

    def act(self, spot):
        return shove_if(NOW["good"], spot)


class Rebinder(Bot):
    def on_hand_start(self, view):
        global good
        good = view.preflop_equity > 0.47

    def act(self, spot):
        return shove_if(good, spot)


class OnItsClass(Bot):
    strong: ClassVar[bool] = False

    def on_hand_start(self, view):
        type(self).strong = view.preflop_equity > 0.47

    def act(self, spot):
        return shove_if(self.strong, spot)


class Recaller(Bot):
    def act(self, spot):
        return recall(SEEN, spot)


class InADefault(Bot):
    def act(self, spot, seen={}):  # noqa: B006
        return recall(seen, spot)


class Memo(BatchBot):
    def prepare(self):
        self.seen = {}

    def act_batch(self, observations, masks, spots):
        return [recall(self.seen, spot) for spot in spots]


class Dice(BatchBot):
    def act_batch(self, observations, masks):
        return (np.random.random(masks.shape) * masks).argmax(axis=1)


class Waiter(Bot):
    def on_hand_start(self, view):
        NOW["good"] = view.preflop_equity > 0.47

    async def act(self, spot):
        await asyncio.sleep(0)
        return shove_if(NOW["good"] or random.random() < 0.3, spot)


class Threaded(Bot):
    concurrent = True

    def act(self, spot):
        return shove_if(spot.random() < 0.5, spot)


class SeedingPusher(PushFoldBot):
    def shove_chance(self, spot):
        random.seed(0)
        return 0.5


@compiled
class Compiled(Bot):
    def act(self, spot):
        return spot.call()
