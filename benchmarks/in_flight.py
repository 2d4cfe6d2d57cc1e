"""Many games in flight: a BatchBot's cost, a net in batches, and a bot that waits.

    python -m benchmarks.in_flight

All on one core. The net needs PyTorch, and is left out without it.
"""

import asyncio
import importlib.util
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import tournaments
from benchmarks.rates import median_seconds, one_core, require
from harness import BET_SIZES, OBSERVATION_SIZE, Action, BatchBot, Bot, Spot
from tournaments.running.batches import Batch, play_batch
from tournaments.running.spec import Spec

GAMES = 256


class Calls(BatchBot):
    def act_batch(self, observations: Any, masks: Any) -> Any:
        return np.ones(len(masks), np.int64)


class Sleeper(Bot):
    async def act(self, spot: Spot) -> Action:
        await asyncio.sleep(0.1)
        return spot.call()


def _games(*bots: Any, games: int = GAMES, hands: int = 400, **options: Any) -> Any:
    """A job that plays them, and gives the number of hands."""
    length = {"hands": games * hands, "game_hands": hands}
    spec = Spec({"format": "cash", "bots": bots, "seed": 1, **length, **options})
    lineup = spec.lineup()

    def job() -> int:
        played = play_batch(spec, lineup, Batch(0, 0, games, (0,) * len(bots)))
        require(not played.first_faults, "the bots play without a fault")
        return played.hands

    return job


def own_cost() -> None:
    """Both call down, so the BatchBot has four decisions in every hand."""
    jobs = (_games(bot, "station", raw=True) for bot in (Calls, "station"))
    (batched, hands), (compiled, _) = median_seconds(*jobs)
    cost = 1e6 * (batched - compiled) / (4 * hands)
    print(f"A BatchBot's decision, over a compiled bot's: {cost:.2f} µs (the aim is under 3)")


def net() -> None:
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(1)
    layer, relu = torch.nn.Linear, torch.nn.ReLU()
    model = torch.nn.Sequential(
        layer(OBSERVATION_SIZE, 256), relu, layer(256, 256), relu, layer(256, len(BET_SIZES) + 3)
    )

    def choose(observations: Any, masks: Any) -> Any:
        with torch.inference_mode():
            return np.where(masks, model(torch.from_numpy(observations)).numpy(), -np.inf).argmax(
                -1
            )

    calls: list[tuple[int, float]] = []  # the rows and the CPU time of each

    class InBatches(BatchBot):
        def act_batch(self, observations: Any, masks: Any) -> Any:
            start = time.process_time()
            actions = choose(observations, masks)
            calls.append((len(masks), time.process_time() - start))
            return actions

    class OneByOne(Bot):
        def act(self, spot: Spot) -> Action:
            return spot.numbered_action(choose(spot.observation(), spot.action_mask()))

    rounds = 5
    games = median_seconds(
        _games(InBatches, "tag"), _games(OneByOne, "tag", games=25), rounds=rounds
    )
    batched, single = (hands / seconds for seconds, hands in games)
    rows, seconds = np.median(np.reshape(calls, (rounds + 1, -1, 2))[1:].sum(axis=1), axis=0)
    print(
        f"A net of 2 x 256 against tag: {batched:,.0f} hands a CPU second in batches, and "
        f"{single:,.0f} spot by spot: {batched / single:.1f} times (the aim is 10). "
        f"Its batches have {rows * (rounds + 1) / len(calls):.0f} rows, at "
        f"{1e6 * seconds / rows:.1f} µs a row. If all else were free, that would be "
        f"{games[0][1] / seconds / single:.1f} times."
    )


def whole_runs() -> None:
    most = 0

    def weigh(_: object) -> None:
        nonlocal most
        most = max([most, *(it.memory_info().rss for it in psutil.Process().children())])

    with tempfile.TemporaryDirectory() as folder:

        def rate(name: str, *bots: Any, **options: Any) -> float:
            run = tournaments.cash(*bots, seed=1, workers=1, out=Path(folder, name), **options)
            require(not run.faults, "the bots play without a fault")
            return run.hands / run.play_seconds

        serial = rate("serial", Sleeper, "station", hands=8)
        many = rate("many", Sleeper, "station", hands=1024, concurrency=64)
        rate("memory", Calls, "shark", hands="1m", watch=weigh)
    print(
        f"A bot that sleeps 100 ms: {many:.0f} hands a second with 64 in flight, and {serial:.2f} "
        f"with one: {many / serial:.0f} times (the aim is 50)"
    )
    print(f"A worker with {GAMES} games in flight: {most / 1e6:.0f} MB (the aim is under 400)")


if __name__ == "__main__":
    with one_core():
        whole_runs()
        own_cost()
        if importlib.util.find_spec("torch"):
            net()
