"""Hands a second of other frameworks' bots that only call, here and in their own engines.

Fullhouse is timed as it plays a match, with a process for each bot, and again with the bots in its
own process, where they share its logs and nothing keeps their modules or generators apart.
Each figure is the median of three rounds on one core, in CPU time, with start-up left out.
"""

import contextlib
import functools
import runpy
import statistics
import tempfile
import time
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pypokerengine.api.game import setup_config, start_poker

from benchmarks.peers import peer
from benchmarks.programs import cpu_seconds
from benchmarks.rates import one_core, require
from tournaments.running.spec import Spec

HOUSE = """
def decide(state):
    return {"action": "check" if state["can_check"] else "call"}
"""
# It needs its own modules and variables in force, and might read any key.
WHOLE_STATE = "import os\n" + HOUSE
PLAYER = """
from pypokerengine.players import BasePokerPlayer

class Caller(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call", valid_actions[1]["amount"]

    def receive_game_start_message(self, game_info): pass
    def receive_round_start_message(self, round_count, hole_card, seats): pass
    def receive_street_start_message(self, street, round_state): pass
    def receive_game_update_message(self, action, round_state): pass
    def receive_round_result_message(self, winners, hand_info, round_state): pass
"""
HANDS = 400  # in a game, as in Fullhouse's qualifier
Timed = Callable[[], float]  # plays, and gives the hands a second


def here(file: Path, seats: int) -> Timed:
    game = {"stack": 10_000, "blinds": "50/100", "hands": HANDS, "game_hands": HANDS}
    spec = Spec({"format": "cash", "bots": [f"{file}@{seats}"], "seed": 1, "raw": True, **game})
    lineup = spec.lineup()

    def rate() -> float:
        started = time.process_time()
        require(spec.format.play(lineup, 0, 1)["won"].any(), "chips move")
        require(not lineup.take_faults()[0], "there is no fault")
        return HANDS / (time.process_time() - started)

    return rate


def in_pypokerengine(file: Path, seats: int) -> float:
    config = setup_config(
        max_round=(hands := HANDS // seats), initial_stack=10**6, small_blind_amount=50
    )
    for seat in range(seats):
        config.register_player(f"player_{seat}", runpy.run_path(str(file))["Caller"]())
    started = time.process_time()
    start_poker(config, verbose=0)
    return hands / (time.process_time() - started)


def in_fullhouse(match: dict[str, Any], file: Path, apart: bool) -> float:
    """By its own loop for a hand, which keeps the match's action log."""
    ids, log = [f"player_{seat}" for seat in range(6)], list[Any]()
    with contextlib.ExitStack() as ending:
        bots = dict.fromkeys(ids, types.SimpleNamespace(act=runpy.run_path(str(file))["decide"]))
        for id in ids if apart else ():
            bots[id] = match["BotProcess"](id, str(file))
            ending.callback(bots[id].stop)
            bots[id].warmup()
        started = cpu_seconds()
        for number in range(HANDS):
            engine = match["PokerEngine"](f"h{number}", ids, number % 6, seed=number)
            match["_play_hand"](engine, bots, ids, log, number, False)
        require(all(it["action"] in ("check", "call") for it in log), "its bots answer")
        return HANDS / (cpu_seconds() - started)


def compare(name: str, ours: Timed, theirs: Timed, target: float) -> None:
    rounds = [(ours(), theirs()) for _ in range(3)]
    own, other = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(a / b for a, b in rounds)
    verdict = "meets" if ratio >= target else "MISSES"
    print(
        f"{name:48}{own:8,.0f}{other:8,.0f}{ratio:7.1f}x, which {verdict} the target of {target}x"
    )


def main() -> None:
    print(f"{'hands a second':48}{'here':>8}{'there':>8}")
    with tempfile.TemporaryDirectory() as folder, one_core():
        (player := Path(folder, "player.py")).write_text(PLAYER)
        compare(
            "two PyPokerEngine players", here(player, 2), lambda: in_pypokerengine(player, 2), 4
        )
        compare(
            "six PyPokerEngine players", here(player, 6), lambda: in_pypokerengine(player, 6), 4
        )
        if not (fullhouse := peer("fullhouse-engine")):
            print("Fullhouse is skipped, since there is no checkout of its engine.")
            return
        match = runpy.run_path(str(Path(fullhouse, "sandbox", "match.py")))
        for name, source in ("simple", HOUSE), ("other", WHOLE_STATE):
            (house := Path(folder, f"{name}.py")).write_text(source)
            for where, apart in ("a process each", True), ("all in its process", False):
                theirs = functools.partial(in_fullhouse, match, house, apart)
                compare(f"six {name} Fullhouse bots, {where}", here(house, 6), theirs, 2)


if __name__ == "__main__":
    main()
