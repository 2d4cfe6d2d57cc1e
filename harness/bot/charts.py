"""Push/fold bots that answer for all 169 hands at once, which makes them quick to predict."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.bot.pushfold import PushFoldBot, PushFoldSpot, shove_chances

Chart = NDArray[Any]


class ChartBot(PushFoldBot):
    @abstractmethod
    def chart(self, spot: PushFoldSpot) -> Chart:
        """The chance of moving in with each class. It must not read the hand."""

    def shove_chance(self, spot: PushFoldSpot) -> float:
        return float(self.chart(spot)[spot.hand_class])


def read_chart(bot: PushFoldBot, facts: Sequence[int]) -> tuple[NDArray[np.float64], int]:
    """What `shove_chances` gives, in one call where the bot allows it."""
    if isinstance(bot, ChartBot) and type(bot).shove_chance is ChartBot.shove_chance:
        spot = PushFoldSpot(0, facts)
        return np.array(bot.chart(spot), dtype=float), spot._read
    return shove_chances(bot, facts)
