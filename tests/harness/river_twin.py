"""A slow, obvious best response on the river, for every hand at once."""

import numpy as np

from evaluator.ranking import HOLES
from harness import FOLD
from harness.bot.spot import view_of
from harness.policies.mixes import mixes_of

MEET = (HOLES[:, None] & HOLES) == 0


def best_worths(state, seat, bot, weights, sizes, later_sizes=()):
    """For each action of `seat`, what each hand then wins, summed over the bot's range."""
    strengths = state.spot.strengths
    wins = np.sign(strengths[:, None] - strengths) * MEET

    def worth(state, weights, has_bet):
        if state.over:
            if state.actions[-1].kind == FOLD:
                return state.won(seat) * (MEET @ weights)
            return min(view_of(state).paid) * (wins @ weights)
        if state.seat == seat:
            return np.max(list(by_action(state, weights, has_bet).values()), axis=0)
        mixes = mixes_of(bot, state.spot, weights).items()
        return sum(worth(after(state, it), weights * chances, has_bet) for it, chances in mixes)

    def by_action(state, weights, has_bet):
        spot = state.spot
        raises = {*map(spot.raise_pot, later_sizes if has_bet else sizes), spot.all_in()}
        return {
            action: worth(after(state, action), weights, has_bet or action in raises)
            for action in {spot.fold(), spot.call(), *raises}
        }

    return by_action(state, weights, False) if state.seat == seat else worth(state, weights, False)


def after(state, action):
    state = state.copy()
    state.apply(action)
    return state
