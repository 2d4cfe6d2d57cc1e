"""Exact and sampled equity on one core, through `equity()`: `python -m benchmarks.equity`."""

import functools

from benchmarks.peers import driven
from benchmarks.rates import median_seconds, require
from evaluator import equity

TRIALS = 10_000_000
TIGHT, LOOSE = "QQ+,AK", "22+,A2s+,KTs+,ATo+,KQo"

# A name, the players, the board, and the first player's equity: a known answer, or by symmetry.
EXACT = [
    ("hand against hand", ["AhAs", "KdKc"], "", 0.812555),
    ("range against range", [TIGHT, LOOSE], "", 0.669677),
    ("hand against random, flop", ["AhKh", "random"], "2h7dQh", 0.726439),
    ("three hands", ["AhKh", "AdKd", "AsKs"], "", 1 / 3),
]
SAMPLED = [
    ("heads-up, random hands", ["random"] * 2, 1 / 2),
    ("heads-up, ranges", [TIGHT, LOOSE], 0.669677),
    ("six-way, random hands", ["random"] * 6, 1 / 6),
    ("six-way, ranges", [LOOSE] * 6, 1 / 6),
]


def main() -> None:
    for name, players, board, known in EXACT:
        ((seconds, result),) = median_seconds(functools.partial(equity, *players, board=board))
        require(result.exact and abs(result.players[0].equity - known) < 1e-6, name)
        print(f"exact    {name:27}{seconds * 1e3:8.2f} ms")
    for name, players, known in SAMPLED:
        ((seconds, result),) = median_seconds(
            functools.partial(equity, *players, trials=TRIALS, seed=1)
        )
        first = result.players[0]
        require(abs(first.equity - known) < first.high - first.low, name)
        line = f"sampled  {name:27}{result.trials / seconds / 1e6:8.1f} million trials a second"
        if other := driven("ompeval", "equity", result.trials, *players, rounds=5):
            require(abs(other["value"] - known) < 0.002, f"OMPEval's {name}")
            line += f"{other['seconds'] / seconds:7.2f} x OMPEval"
        print(line)


if __name__ == "__main__":
    main()
