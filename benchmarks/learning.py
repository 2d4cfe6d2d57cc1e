"""Stepping, rollouts, ranges and the environments on one core, each beside its peer in one run.

All play heads-up at 200 chips and blinds of 1/2, choosing evenly among the legal ones of fold, call,
a bet of the pot and all in. That is OpenSpiel's `fcpa`.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import psutil

from benchmarks.rates import one_core, require
from benchmarks.workloads import openspiel_game
from harness import RIVER, Action, Bot, HandState, Spot, compiled
from harness.seats.standalone import StandaloneBot
from harness.testing import make_spot
from tournaments.learning import VectorEnv, aec_env

ROUNDS, ENVS, POT = 5, 1024, (1.0,)
Work = Callable[[], int]  # does some, and says how many


@compiled
class Even(Bot):
    def act(self, spot: Spot) -> Action:
        pot = spot.raise_pot(1.0)
        raises = spot.can_raise + (spot.can_raise and pot.amount < spot.max_raise_to)
        choice = int(spot.random() * (1 + (spot.to_call > 0) + raises)) + (spot.to_call == 0)
        if choice < 2:
            return spot.call() if choice else spot.fold()
        return spot.all_in() if choice == 2 else pot


@compiled
class RollsOut(Bot):
    rollouts: int = 500_000
    even = Even()

    def act(self, spot: Spot) -> Action:
        moved = 0
        for _ in range(self.rollouts):
            state = spot.imagine()
            state.play_out(self.even)
            moved += abs(state.won(0))
        return spot.raise_to(moved / self.rollouts)


@compiled
class Weighs(Bot):
    times: int = 20_000
    weights = np.random.default_rng(0).random(1326)

    def act(self, spot: Spot) -> Action:
        total = 0.0
        for _ in range(self.times):
            total += spot.equity_against(self.weights)
        return spot.call() if total and spot.street == RIVER else spot.fold()


def asked(bot: Bot, spot: Spot, count: int) -> Work:
    seated = StandaloneBot(bot)
    seated.begin(1)

    def work() -> int:
        seated.decide(spot._public)
        require(not seated.lineup.first_faults, "the bot answers without a fault")
        return count

    return work


def openspiel(observed: bool, rollouts: bool = False) -> Work:
    """Its cards are sampled in Python, which is quicker than asking for their chances."""
    game, chance = openspiel_game(2, "fcpa"), random.Random(1)
    start = game.new_initial_state()

    def work() -> int:
        decisions, hands = 0, 10_000
        for _ in range(hands):
            state, cards = start.clone(), chance.sample(range(52), 9)
            while (player := state.current_player()) != -4:  # terminal
                if player >= 0 and observed:
                    state.observation_tensor(player)
                decisions += player >= 0
                state.apply_action(
                    cards.pop() if player < 0 else chance.choice(state.legal_actions())
                )
            state.returns()
        return hands if rollouts else decisions

    return work


def by_hand() -> Work:
    start, even = HandState([200, 200], seed=1).spot, Even()

    def work() -> int:
        decisions = 0
        for _ in range(5000):
            state = start.imagine()
            while not state.over:
                state.apply(even.act(state.spot))
                decisions += 1
            state.winnings  # noqa: B018
        return decisions

    return work


def vector() -> Work:
    env = VectorEnv(ENVS, opponents=None, bet_sizes=POT)
    env.reset(seed=1)
    # For each mask and each of 12 draws, an action. Choosing is then one look-up.
    legal = [[n for n in range(4) if mask >> n & 1] or [1] for mask in range(16)]
    choices = np.array([[it[draw % len(it)] for draw in range(12)] for it in legal])
    draws = np.random.default_rng(1).integers(12, size=(1000, ENVS))

    def work() -> int:
        for drawn in draws:
            env.step(choices[env.action_masks() @ (1, 2, 4, 8), drawn])
        return draws.size

    return work


def agents(env: Any, hands: int) -> Work:
    chance = random.Random(1)
    env.reset(seed=1)

    def work() -> int:
        decisions = 0
        for _ in range(hands):
            env.reset()
            for _ in env.agent_iter():
                seen, _, over, _, _ = env.last()
                env.step(None if over else int(chance.choice(seen["action_mask"].nonzero()[0])))
                decisions += not over
        return decisions

    return work


def rate(work: Work) -> float:
    start = time.process_time()
    return work() / (time.process_time() - start)


def compare(name: str, ours: Work, peer: Work, target: float) -> None:
    ours(), peer()
    rounds = [(rate(ours), rate(peer)) for _ in range(ROUNDS)]
    own, other = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name:36}{own:12,.0f}{other:10,.0f}{own / other:7.1f}{target:8g}")


def memory(steps: int) -> None:
    work, done = vector(), 0
    work()
    before = psutil.Process().memory_info().rss
    while done < steps:
        done += work()
    grown = psutil.Process().memory_info().rss - before
    print(f"Memory after {done:,} steps: {grown / 1e6:+.1f} MB")


@one_core()
def main() -> None:
    from pettingzoo.classic import texas_holdem_no_limit_v6

    print(f"{'a CPU second':36}{'ours':>12}{'peer':>10}{'ratio':>7}{'target':>8}")
    compare("vector decisions, observed", vector(), openspiel(observed=True), 20)
    rollouts = asked(RollsOut(), HandState([200, 200]).spot, RollsOut.rollouts)
    compare("compiled rollouts", rollouts, openspiel(observed=False, rollouts=True), 20)
    compare("decisions stepped from Python", by_hand(), openspiel(observed=False), 0.5)
    ours, peer = aec_env(bet_sizes=POT), texas_holdem_no_limit_v6.env()
    compare("AEC decisions, beside PettingZoo's", agents(ours, 5000), agents(peer, 300), 10)
    for board in ("Qh7s2c3d9s", "Qh7h2h3d9s"):
        work = asked(Weighs(), make_spot("AhKd", board), Weighs.times)
        micros = 1e6 / statistics.median(rate(work) for _ in range(ROUNDS))
        print(f"Equity against a range on {board}: {micros:.1f} µs (target 5)")
    memory(100_000_000 if "--long" in sys.argv else 10_000_000)


if __name__ == "__main__":
    main()
