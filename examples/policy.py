"""A small net in numpy, trained against `tag` by policy gradient.

python policy.py                # trains it, and saves policy.npz beside this file
railbird cash policy.py tag     # plays it
"""

import sys
from pathlib import Path

import numpy as np

from harness import BET_SIZES, OBSERVATION_FIELDS, OBSERVATION_SIZE, Action, Bot, Spot

WEIGHTS = Path(__file__).with_suffix(".npz")
ACTIONS, HIDDEN = len(BET_SIZES) + 3, 48
# The single cards are left out: `ahead` and `outs` say enough of them to a net this small.
INPUTS = slice(OBSERVATION_FIELDS["street"].start, OBSERVATION_SIZE)


def think(net, observations, masks):
    """(the hidden layer, the chance of each action, the expected reward)."""
    hidden = np.tanh(observations @ net["w1"] + net["b1"])
    outputs = hidden @ net["w2"] + net["b2"]
    logits = np.where(masks, outputs[..., :ACTIONS], -np.inf)
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return hidden, odds / odds.sum(axis=-1, keepdims=True), outputs[..., ACTIONS]


class Policy(Bot):
    def prepare(self) -> None:
        self.net = dict(np.load(WEIGHTS))

    def act(self, spot: Spot) -> Action:
        _, chances, _ = think(self.net, spot.observation()[INPUTS], spot.action_mask())
        return spot.numbered_action(int(chances.argmax()))


def gradients(net, observations, masks, actions, targets):
    """Of the actor-critic objective, with a bonus for keeping its choices open."""
    hidden, chances, values = think(net, observations, masks)
    surprise = (targets - values)[:, None]
    logs = np.log(chances + 1e-9)
    variety = -chances * (logs - (chances * logs).sum(axis=1, keepdims=True))
    actor = (np.eye(ACTIONS, dtype=np.float32)[actions] - chances) * surprise + 0.005 * variety
    outer = np.hstack([actor, 0.5 * surprise]) / len(actions)
    inner = outer @ net["w2"].T * (1 - hidden**2)
    return {
        "w1": observations.T @ inner,
        "b1": inner.sum(0),
        "w2": hidden.T @ outer,
        "b2": outer.sum(0),
    }


def train(steps: int = 4000, envs: int = 2048) -> None:
    from tournaments.learning import VectorEnv

    env, random = VectorEnv(envs, opponents=["tag"]), np.random.default_rng(0)
    shapes = {
        "w1": (INPUTS.stop - INPUTS.start, HIDDEN),
        "b1": HIDDEN,
        "w2": (HIDDEN, ACTIONS + 1),
        "b2": ACTIONS + 1,
    }
    net = {name: 0.1 * random.standard_normal(it, np.float32) for name, it in shapes.items()}
    mean, square = ({name: np.zeros_like(it) for name, it in net.items()} for _ in range(2))
    observations, info = env.reset(seed=0)
    won = hands = 0.0
    for step in range(1, steps + 1):
        seen, masks = observations[:, INPUTS], info["action_mask"]
        chances = think(net, seen, masks)[1]
        actions = (chances / random.exponential(size=chances.shape)).argmax(axis=1)
        observations, rewards, over, _, info = env.step(actions)
        later = think(net, observations[:, INPUTS], info["action_mask"])[2]
        targets = np.where(over, (rewards - info["unplayed"]) / 20, later).astype(np.float32)
        for name, gradient in gradients(net, seen, masks, actions, targets).items():  # Adam
            mean[name] += 0.1 * (gradient - mean[name])
            square[name] += 0.01 * (gradient**2 - square[name])
            net[name] += 0.01 * (1 - step / steps) * mean[name] / (np.sqrt(square[name]) + 1e-8)
        won, hands = won + rewards.sum(), hands + info["hands"].sum()
        if step % 500 == 0:
            print(f"step {step}: {100 * won / hands:+.0f} bb/100")
            won = hands = 0.0
    np.savez(WEIGHTS, **net)


if __name__ == "__main__":
    train(*map(int, sys.argv[1:]))
