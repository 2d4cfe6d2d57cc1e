"""Bots that decide in batches or wait, with twins that do neither."""

import asyncio
import os
import random
import time
from pathlib import Path

import numpy as np

from harness import BatchBot, Bot

WEIGHTS = np.random.default_rng(1).integers(-3, 4, (1000, 16))


def scores(observations, masks):
    """Whole numbers, so that no batch can change them."""
    cells = (observations * 8).astype(np.int64)
    return (cells @ WEIGHTS[: cells.shape[-1], : masks.shape[-1]] % 7 + 1) * masks


class Numbers(BatchBot):
    def act_batch(self, observations, masks):
        return scores(observations, masks).argmax(axis=1)


class NumbersTwin(Bot):
    def act(self, spot):
        return spot.numbered_action(scores(spot.observation(), spot.action_mask()).argmax())


class Chances(BatchBot):
    def act_batch(self, observations, masks):
        weights = scores(observations, masks)
        return weights / weights.sum(axis=1, keepdims=True)


class Spots(BatchBot):
    def act_batch(self, observations, masks, spots):
        return [it.call() if it.random() < 0.8 else it.raise_pot(1) for it in spots]


class SpotsTwin(Bot):
    def act(self, spot):
        return spot.call() if spot.random() < 0.8 else spot.raise_pot(1)


class Crowded(BatchBot):
    """What rounding does to a net, only more so."""

    def act_batch(self, observations, masks):
        weights = scores(observations, masks) ** (1 + len(masks) % 3)
        return weights / weights.sum(axis=1, keepdims=True)


class Flawed(BatchBot):
    flaw: str = ""

    def act_batch(self, observations, masks):
        calls = np.ones(len(masks))
        if self.flaw == "ZeroDivisionError":
            return 1 / 0
        if self.flaw == "wrong shape":
            return calls[:, None]
        if self.flaw == "NaN":
            return np.where(masks[:, 0], 1, np.nan)
        return 1 - (~masks[:, 0]).astype(int)  # folds where a check is free


class Sizes(BatchBot):
    def act_batch(self, observations, masks):
        print("rows", len(masks))
        return np.ones(len(masks), int)


class Dice(Bot):
    def act(self, spot):
        return spot.call() if random.random() + np.random.normal() < 1 else spot.raise_pot(0.5)


class Learner(Bot):
    lost: int = 0

    def act(self, spot):
        return spot.call() if (spot.random() + self.lost / 7) % 1 < 0.8 else spot.raise_pot(0.5)

    def hand_ended(self, result):
        self.lost += result.won < 0


class Waiter(Learner):
    """Each decision is billed to a file."""

    seconds: float = 0.001
    bill: str = ""

    def charge(self, spot):
        if self.bill:
            with Path(self.bill).open("a") as file:
                print(spot.hand_number, spot.hole, spot.board, len(spot.actions), file=file)

    async def act(self, spot):
        self.charge(spot)
        await asyncio.sleep(self.seconds)
        return Learner.act(self, spot)


class Blocker(Waiter):
    def act(self, spot):
        self.charge(spot)
        time.sleep(self.seconds)
        return Learner.act(self, spot)


class Threaded(Blocker):
    concurrent = True


class Meeting(Bot):
    """Its first decision of a game returns only when `size` games are at theirs."""

    size: int = 0
    met: bool = False
    ARRIVED = []

    async def act(self, spot):
        if not self.met:
            self.met = True
            self.ARRIVED.append(self)
            while len(self.ARRIVED) < self.size:
                await asyncio.sleep(0.002)
        return spot.call()


class Dawdler(Bot):
    """Late once in each game, when it first acts on the flop."""

    seconds: float = 60.0
    late: bool = False

    def delay(self, spot):
        was, self.late = self.late, self.late or spot.street == 1
        return self.seconds * (self.late and not was)

    async def act(self, spot):
        await asyncio.sleep(self.delay(spot))
        return spot.call()


class BlockingDawdler(Dawdler):
    def act(self, spot):
        time.sleep(self.delay(spot))
        return spot.call()


class ThreadedDawdler(BlockingDawdler):
    concurrent = True


class Crasher(Bot):
    share: float = 1.0

    def act(self, spot):
        if spot.hand_number == 1 and spot.random() < self.share:
            os._exit(1)
        return spot.call()


class Leaky(Bot):
    async def act(self, spot):
        key = os.environ["SOME_API_KEY"]
        print("using", key)
        if spot.street:
            raise PermissionError(f"bad key {key}")
        return spot.call().with_note(key)
