"""`regular`'s examination: cash against each bot, heads-up, tournaments, its raises and its speed.

Name more bots to have them play at six seats too. It takes about ten minutes on two cores.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import bots
import tournaments
from benchmarks.calibration import heading, row

SEED = 2027
TABLES = (6, "100bb"), (9, "40bb"), (3, "200bb")
RIVALS = [it for it in bots.NAMES if it not in ("regular", "exec", "acpc")]
POSITIONS = "Under the gun", "Hijack", "Cutoff", "Button", "Small blind"
_FIRST_HANDS, _MOST_HANDS = 60_000, 4_000_000


def _play(name: str, *entries: str, **options: Any) -> Any:
    with tempfile.TemporaryDirectory() as home:
        return getattr(tournaments, name)(*entries, seed=SEED, out=Path(home, "run"), **options)


def _figure(value: float, low: float, high: float) -> str:
    return f"{value:+,.0f} ±{(high - low) / 2:.0f}"


def one_among(one: str, others: str, seats: int, stack: str) -> str:
    """In bb/100. A close result is played again at more length."""
    for hands in (_FIRST_HANDS, 8 * _FIRST_HANDS, _MOST_HANDS):
        table = f"one={one}", f"{others}@{seats - 1}"
        it = _play("cash", *table, stack=stack, hands=hands, adjust="all-ins")["one"]
        if abs(it.value) > it.high - it.low:
            break
    return _figure(it.value, it.low, it.high)


def cash(guests: list[str]) -> None:
    sides = "among `regular`", "`regular` among it"
    heading("Bot", *(f"{seats} at {stack}: {side}" for seats, stack in TABLES for side in sides))
    for bot in [*RIVALS, *guests]:
        pairs = (bot, "regular"), ("regular", bot)
        tables = TABLES if bot in RIVALS else TABLES[:1]
        row(f"`{bot}`", *(one_among(*pair, *table) for table in tables for pair in pairs))
    it = _play("cash", "regular", "blueprint", hands=4_000_000)["regular"]
    print(f"\nHeads-up against `blueprint`: {it.value:+.1f} ±{(it.high - it.low) / 2:.1f}")


def prizes() -> None:
    heading("Tournament", "Returns, %")
    turbo = ["regular@3", "icm@3", "nash@3"], {"structure": "turbo", "games": 6000}
    deep = ["regular@23", "icm@23", "nash@22", "tag@22"], {"stack": 10_000, "games": 500}
    for field, options in (turbo, deep):
        returns = {it.bot: it.details["roi"] for it in _play("mtt", *field, **options).standings}
        figures = (
            f"`{bot}` " + _figure(*(100 * it[key] for key in ("value", "low", "high")))
            for bot, it in returns.items()
        )
        row(f"{' '.join(field)} {options}", ", ".join(figures))


def first_raises() -> None:
    heading("First in, %", *POSITIONS)
    shares = [
        tournaments.strategy(bot="regular", seats=6, after=["fold"] * folds).shares
        for folds in range(len(POSITIONS))
    ]
    row("Raises", *(f"{100 * (1 - it.get('fold', 0) - it.get('call', 0)):.0f}" for it in shares))
    row("Limps", *(f"{100 * it.get('call', 0):.0f}" for it in shares))


def speed() -> None:
    start = time.perf_counter()
    hands = _play("cash", "regular@6", hands=4_000_000, raw=True, workers=1).hands
    print(
        f"\nSix of it play {hands / (time.perf_counter() - start):,.0f} hands a second on one core."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guests", nargs="*", metavar="BOT")
    cash(parser.parse_args().guests)
    prizes()
    first_raises()
    speed()


if __name__ == "__main__":
    main()
