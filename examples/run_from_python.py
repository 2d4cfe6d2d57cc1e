"""Drives runs from Python: python examples/run_from_python.py"""

import tournaments
from bots import Tag


def main() -> None:
    for bluffs in (0.0, 0.3, 0.6):
        result = tournaments.cash(Tag(bluffs=bluffs), "station", hands=50_000, seed=1)
        print(result[result.bots[0]])


if __name__ == "__main__":
    main()
