"""Peers that pip cannot install. Each is timed if the folder in RAILBIRD_PEERS has it.

`fullhouse-engine` is a checkout of github.com/uzlez/fullhouse-engine, which needs `eval7`. The others
are libraries, so each is a program of your own around one. It uses one thread, and prints JSON with
the `seconds` of its work and a `value`, by which it is checked:

- `acpc WORKLOAD HANDS` loops over the ACPC dealer's game.c. Its value is the winner's mean gain.
- `ompeval rank HANDS REPEATS` ranks random hands from their seven cards, and `ompeval count` counts
  the strengths of all hands. Both give the share that are one pair.
- `ompeval equity TRIALS RANGE...` samples the first range's equity.
- `postflop-solver BOARD OOP IP POT STACK FLOP TURN RIVER ALL_IN ACCURACY` has three menus, and 1 or 0
  for all in. Its value is the first player's, and it adds its peak `bytes`.
"""

import json
import os
import statistics
import subprocess
from pathlib import Path


def peer(name: str) -> Path | None:
    folder = os.environ.get("RAILBIRD_PEERS")
    return Path(folder, name) if folder and Path(folder, name).exists() else None


def driven(name: str, *words: object, rounds: int = 1) -> dict[str, float]:
    """The median of each figure that the peer prints. Empty without that peer."""
    if not (program := peer(name)):
        return {}
    runs = [json.loads(subprocess.check_output([program, *map(str, words)])) for _ in range(rounds)]
    return {key: statistics.median(it[key] for it in runs) for key in runs[0]}
