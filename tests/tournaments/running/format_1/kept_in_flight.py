"""The bots of the kept runs that had games in flight. Never edit them."""

import asyncio
import os

from harness import BatchBot, Bot


class Crowded(BatchBot):
    """Its chances depend on the size of its batch, and on its place there."""

    def act_batch(self, observations, masks):
        weights = masks * 1.0
        weights[::2, 1] += len(masks)
        return weights / weights.sum(axis=1, keepdims=True)


class Paid(Bot):
    asked: int = 0

    async def act(self, spot):
        self.asked += 1
        print("asked")
        await asyncio.sleep(3600 * ("STALL" in os.environ and spot.hole[0] < 6))
        return spot.call() if self.asked % 3 else spot.raise_pot(1).with_note("a third")
