"""Asking from Python, at a spot whose own two cards do not matter."""

from collections import defaultdict
from typing import cast

import numpy as np

from evaluator.arrays import Floats
from evaluator.cards import COMBINATION_CLASSES
from evaluator.holdings import HANDS
from evaluator.rules.actions import Action
from evaluator.rules.hand import PREFLOP
from harness.bot.base import Bot
from harness.bot.facts import facts_of
from harness.bot.modelling import mix_of
from harness.bot.pushfold import PushFoldBot, plays_from_table, read_chart
from harness.bot.spot import Spot


def mixes_of(bot: Bot, spot: Spot, weights: Floats) -> dict[Action, Floats]:
    """Each hand's chance of each action that the range takes. A hand with no weight is not asked.

    Only `act` is called, so a bot knows nothing of the turns before this one. A push/fold bot draws
    one number for a whole hand, so its chances at two turns do not multiply.
    """
    mixes: dict[Action, Floats] = defaultdict(lambda: np.zeros(HANDS))
    if plays_from_table(type(bot)) and spot.street == PREFLOP:
        shoves = read_chart(cast(PushFoldBot, bot), facts_of(spot))[0][COMBINATION_CLASSES]
        mixes[spot.all_in()] += shoves * (weights > 0)
        mixes[spot.fold()] += (1 - shoves) * (weights > 0)
    else:
        for hand in np.flatnonzero(weights).tolist():
            for action, chance in mix_of(bot, spot, hand).items():
                mixes[action][hand] = chance
    return {action: chances for action, chances in mixes.items() if chances.any()}
