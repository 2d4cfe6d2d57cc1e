"""The built-in push/fold bots, and games played in this process to set beside their predictions."""

import math
from collections import namedtuple

import numpy as np

import bots
from evaluator.rules.stakes import Stakes
from harness import PushFoldBot
from tournaments.contests.options.structures import Structure
from tournaments.predicting.predictions import Setup
from tournaments.predicting.tables import predict_places
from tournaments.running.spec import Spec

Predicted = namedtuple("Predicted", "first_wins second_wins hands")

PUSH_FOLD = [name for name in bots.NAMES if issubclass(bots.built_in(name), PushFoldBot)]

# Odd chips, with antes on top of blinds, antes alone (a check is free), and a big-blind ante.
STRUCTURES = [(37, Stakes(1, 2, 1)), (15, Stakes(0, 0, 2)), (53, Stakes(3, 7, 5, True))]


class Waverer(PushFoldBot):
    """Mixes differently in every spot, so that checking and then calling depends on its draw."""

    def shove_chance(self, spot):
        if spot.facing_shove:
            return spot.preflop_equity
        return (spot.stack % 3 + spot.position) / 6 * spot.preflop_equity


def bot(name):
    return bots.built_in(name)()


def level_freezeout(first, second, stack, stakes, max_hands=None, patience=math.inf):
    setup = Setup((stack, stack), Structure.fixed(stakes), max_hands)
    (firsts, seconds), _, hands, _ = predict_places(first, second, setup=setup, patience=patience)
    return Predicted(firsts[0], seconds[0], hands)


def played(format, entrants, stack, stakes, **options):
    """The outcome of every game."""
    game = {"stack": stack, "blinds": [stakes.small_blind, stakes.big_blind], "ante": stakes.ante}
    game["big_blind_ante"] = stakes.big_blind_ante
    spec = Spec({"format": format, "bots": entrants, "seed": 0} | game | options)
    lineup = spec.lineup()
    outcomes = spec.format.play(lineup, 0, spec.format.games)
    assert not lineup.first_faults
    return outcomes


def errors_off(sample, predicted):
    """How many standard errors the sample's mean is from the prediction."""
    gap = abs(np.mean(sample) - predicted)
    return 0 if gap < 1e-9 else gap / (np.std(sample, ddof=1) / np.sqrt(len(sample)))
