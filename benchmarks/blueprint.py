"""`blueprint`: its speed beside `lag`'s, its time to load, and what AIVAT saves against it.

Time is CPU time on one core. With `--hands 300000`, the last line checks AIVAT for bias.
"""

import argparse
import functools
from typing import Any

import numpy as np

from benchmarks.calibration import heading, row
from benchmarks.calibration_cash import MOST_ERRORS
from benchmarks.rates import median_seconds, require
from harness.strategy.book import SHIPPED, book_of
from harness.strategy.file import read_strategy
from tournaments.running.spec import Spec
from tournaments.stats import Sample

_GAME_HANDS = 50


def player(*bots: str, **options: Any) -> Any:
    spec = Spec({"format": "cash", "bots": bots, "hands": 10**12, "seed": 1, **options})
    return functools.partial(spec.format.play, spec.lineup(), 0)


def speed() -> None:
    heading("Hands a second against `tag`", "`blueprint`", "`lag`", "Ratio")
    for name, how in (("raw", {"raw": True}), ("adjusted", {})):
        plays = (functools.partial(player(bot, "tag", **how), 100) for bot in ("blueprint", "lag"))
        own, peer = (100_000 / seconds for seconds, _ in median_seconds(*plays))
        row(name, f"{own:,.0f}", f"{peer:,.0f}", f"{own / peer:.2f}")
    ((seconds, book),) = median_seconds(lambda: book_of([read_strategy(it) for it in SHIPPED]))
    print(f"\nIt loads {sum(it.nbytes for it in book) / 1e6:.0f} MB in {seconds:.2f} s.")


def saving(rival: str, hands: int) -> tuple[Sample, Sample]:
    """`full` is measured in games of the usual length, over which it fits its weights."""
    few = player(rival, "blueprint", adjust="aivat", game_hands=_GAME_HANDS)(hands // _GAME_HANDS)
    long = player(rival, "blueprint")(hands // 25)
    worth = [it["won"][:, 0].var() / it["adjusted"][:, 0].var() for it in (long, few)]
    row(f"`{rival}`", *(f"{it:.1f}" for it in worth))
    full, aivat = (Sample.of(it["adjusted"][:, 0] * 50, it["hands"]) for it in (long, few))
    return full, aivat


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=30_000, help="for AIVAT, against each bot")
    hands = parser.parse_args().hands
    speed()
    heading("Worth this many raw hands", "full", "aivat")
    saving("shark", min(hands, 30_000))
    full, aivat = saving("tag", hands)  # which learns nothing, so the games' length cannot matter
    gap, error = aivat.mean - full.mean, np.hypot(full.standard_error, aivat.standard_error)
    print(f"\nFor `tag`, AIVAT less `full` is {gap:+.1f} ± {1.96 * error:.1f} bb/100.")
    require(abs(gap) <= MOST_ERRORS * error, "AIVAT disagrees with full")


if __name__ == "__main__":
    main()
