"""What the boards of leagues, comparisons and sweeps share."""

from collections.abc import Iterable, Mapping
from typing import Any

from rich.text import Text

from tournaments.results import WIN_RATE, Result, Standing
from tournaments.views.figures import compact, figure
from tournaments.views.leaderboard import Column


def unadjusted(result: Result) -> list[Column]:
    """What was really won: the record in freezeouts, and the raw rate in cash."""
    if result.standings[0].metric == WIN_RATE:
        return [Column("record", _record, True)]
    return [Column("raw", lambda row: figure(row.details["raw"], row))] * is_adjusted(result)


def is_adjusted(result: Result) -> bool:
    return any(
        abs(row.details.get("raw", row.value) - row.value) > 1e-9 for row in result.standings
    )


def savings(result: Result, measured: Iterable[Mapping[str, Any]] | None = None) -> list[Text]:
    """What duplicate and the adjustment saved: for these figures, or else for the standings."""
    figures = measured or (row.details for row in result.standings)
    known = sorted(each["saving"] for each in figures if each.get("saving"))
    if not known or all(abs(saving - 1) < 1e-9 for saving in known):
        return []
    ends = dict.fromkeys(f"{it:,.{it < 100:d}f}" for it in (known[0], known[-1]))
    return [Text(f"Luck taken out: worth {' to '.join(ends)} times as many hands.")]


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
