"""`solve_spot` to 0.3% on one core, beside b-inary/postflop-solver, and the speed of `pro`.

    python -m benchmarks.postflop [--spots FILE.json] [--seed N]

Spots are drawn by the seed, unless a file lists them as keywords of `solve_spot`.
"""

import argparse
import json
import random
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.calibration import heading, row
from benchmarks.peers import driven, peer
from benchmarks.rates import one_core, require
from evaluator import card_text
from evaluator.solvers import solve_spot
from tournaments.running.spec import Spec

_WIDE = (
    "22+,A2s+,K2s+,Q5s+,J7s+,T7s+,97s+,86s+,76s,65s,54s,A5o+,K9o+,QTo+,JTo",
    "TT-22,AQs-A2s,KJs-K2s,Q2s+,J5s+,T6s+,96s+,85s+,75s+,64s+,54s,AJo-A2o,K8o+,Q9o+,J9o+,T9o,98o",
)
_NARROW = "99+,ATs+,A5s:0.5,KJs+,AQo+", "JJ-55,AQs-A9s,KTs+,QTs+,JTs,T9s,87s:0.5,AQo,KQo:0.5"
_KINDS = (
    ("river, narrow", 5, _NARROW, "0.33,0.75/0.6/0.6/0.6/0.6"),
    ("river, wide", 5, _WIDE, "0.33,0.75,1.5/0.6/0.6/0.6/0.6"),
    ("turn, narrow", 4, _NARROW, "0.4,1/1/1/1/1"),
    ("turn, wide", 4, _WIDE, "0.66/0.8/0.8/0.8/0.8"),
    ("flop, narrow", 3, _NARROW, "0.66"),
)
_GAME = "board", "oop", "ip", "pot", "stack"
_STREETS = "flop", "turn", "river"
_PRO_HANDS = 2000
_PEER = "postflop-solver"


def drawn_spots(seed: int) -> list[dict[str, Any]]:
    draw = random.Random(seed)
    return [
        dict(zip(("oop", "ip"), draw.sample(ranges, 2), strict=True))
        | {"name": name, "board": "".join(map(card_text, draw.sample(range(52), cards)))}
        | {"pot": 120, "stack": draw.randrange(300, 700), "menu": menu, "all_in": True}
        for name, cards, ranges, menu in _KINDS
    ]


def ours(spot: dict[str, Any], workers: int) -> dict[str, float]:
    """In a process of its own, whose peak grows by what the spot takes."""
    keywords = {it: spot[it] for it in (*_GAME, *_STREETS, "menu", "all_in") if it in spot}
    solve_spot("2c3d4h5s", "AA", "KK", 2, 2)
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    value = solve_spot(**keywords, workers=workers).value
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {"seconds": seconds, "value": value, "bytes": 1024 * (peak - before)}


def apart(spot: dict[str, Any], workers: int) -> dict[str, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(ours, spot, workers).result()


def theirs(spot: dict[str, Any]) -> dict[str, float]:
    menus = (spot.get(it, spot.get("menu")) for it in _STREETS)
    return driven(_PEER, *(spot[it] for it in _GAME), *menus, int(spot["all_in"]), 0.003)


def compare(spots: list[dict[str, Any]]) -> None:
    heading("Spot", "Seconds", "MB", "On two cores", "Its seconds", "Its MB", "Ratio")
    ratios = []
    for spot in spots:
        is_flop = len(spot["board"]) == 6
        with one_core():
            rounds = [(apart(spot, 1), theirs(spot)) for _ in range(3 - 2 * is_flop)]
        own = min((it for it, _ in rounds), key=lambda it: it["seconds"])
        cells = [f"{own['seconds']:.4f}", f"{own['bytes'] / 1e6:,.0f}"]
        cells.append(f"{own['seconds'] / apart(spot, 2)['seconds']:.2f}x" if is_flop else "")
        if peer(_PEER):
            other = min((it for _, it in rounds), key=lambda it: it["seconds"])
            require(abs(own["value"] - other["value"]) < 0.012 * spot["pot"], "the values agree")
            ratios.append(other["seconds"] / own["seconds"])
            cells += f"{other['seconds']:.4f}", f"{other['bytes'] / 1e6:,.0f}", f"{ratios[-1]:.1f}x"
        row(spot["name"], *cells)
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.1f}x" if ratios else "No peer.")


def pro() -> None:
    heading("`pro` against", "Hands a second")
    for rival in ("blueprint", "station", "pro"):
        spec = Spec({"format": "cash", "bots": ["pro", rival], "game_hands": 100, "seed": 1})
        spec.format.play(lineup := spec.lineup(), 0, 1)
        started = time.process_time()
        spec.format.play(lineup, 1, _PRO_HANDS // 100)
        row(f"`{rival}`", f"{_PRO_HANDS / (time.process_time() - started):,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spots", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    compare(json.loads(given.spots.read_text()) if given.spots else drawn_spots(given.seed))
    pro()


if __name__ == "__main__":
    main()
