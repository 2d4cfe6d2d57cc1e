"""Bots that reach one another in version 2 of play, or that reach their own other seatings."""

import random

import numpy as np

from harness import BatchBot, Bot

NOW = {}


class Seeder(Bot):
    def on_hand_start(self, view):
        random.seed(0)

    def act(self, spot):
        return spot.call() if spot.preflop_equity > 0.5 else spot.fold()


class Mixer(Bot):
    def act(self, spot):
        return spot.all_in() if random.random() + np.random.random() < 1.2 else spot.fold()


class Plan(Bot):
    def on_hand_start(self, view):
        NOW["good"] = view.preflop_equity > 0.47

    def act(self, spot):
        return spot.all_in() if NOW["good"] else spot.fold()


class Memo(BatchBot):
    def prepare(self):
        self.seen = {}

    def act_batch(self, observations, masks, spots):
        return [self.action(spot) if spot.street == 3 else spot.call() for spot in spots]

    def action(self, spot):
        held = self.seen.setdefault(spot.board, {})
        others = [strength for hole, strength in held.items() if hole != spot.hole]
        held[spot.hole] = spot.strength
        return spot.all_in() if others and spot.strength > others[0] else spot.call()


class Dice(BatchBot):
    def act_batch(self, observations, masks):
        return (np.random.random(masks.shape) * masks).argmax(axis=1)
