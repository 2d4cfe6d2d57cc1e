from tournaments.results import Result, Standing
from tournaments.views.figures import compact, figure
from tournaments.views.leaderboard import Column


def columns(result: Result) -> list[Column]:
    chips = Column("chips won", lambda row: compact(row.details["chips"], signed=True), True)
    if result.details["adjust"] == "raw":
        return [chips]
    return [chips, Column("raw", lambda row: _raw(row) if result.games else "")]


def _raw(row: Standing) -> str:
    half_width = (row.details["raw_high"] - row.details["raw_low"]) / 2
    return f"{figure(row.details['raw'], row)} ±{half_width:,.{1 if half_width < 10 else 0}f}"
