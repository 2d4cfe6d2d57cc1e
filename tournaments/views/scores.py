"""What the boards of leagues, comparisons and sweeps share."""

from collections.abc import Mapping
from typing import Any

from tournaments.results import WIN_RATE, Result, Standing
from tournaments.views.figures import compact, figure
from tournaments.views.leaderboard import Column


def unadjusted(result: Result) -> list[Column]:
    """What was really won: the record in freezeouts, and the raw rate in cash."""
    if result.standings[0].metric == WIN_RATE:
        return [Column("record", _record, True)]
    adjusted = any(abs(row.details["raw"] - row.value) > 1e-9 for row in result.standings)
    return [Column("raw", lambda row: figure(row.details["raw"], row))] * adjusted


def amount(value: float, result: Result, *, signed: bool = True) -> str:
    """A figure in the result's metric, with its unit."""
    if result.standings[0].metric == WIN_RATE:
        return f"{value:{'+' * signed}.2%}"
    return f"{value:{'+' * signed},.2f} bb/100"


def estimate(
    measured: Mapping[str, Any], result: Result, key: str = "", signed: bool = True
) -> str:
    """`value`, `low` and `high`; or with a `key` such as raw, `raw`, `raw_low` and `raw_high`."""
    keys = (key, f"{key}_low", f"{key}_high") if key else ("value", "low", "high")
    value, low, high = (amount(measured[it], result, signed=signed) for it in keys)
    return f"{value} ({low.removesuffix(' bb/100')} to {high.removesuffix(' bb/100')})"


def _record(row: Standing) -> str:
    wins, losses, draws = (row.details[key] for key in ("wins", "losses", "draws"))
    return "-".join(map(compact, (wins, losses, draws) if draws else (wins, losses)))
