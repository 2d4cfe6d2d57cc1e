from collections.abc import Iterator

from rich.text import Text

from tournaments.contests.formats.cash import ChipsWon, Scoring
from tournaments.contests.formats.exploit import LocalResponse
from tournaments.contests.results.parts import Raw
from tournaments.contests.results.standings import Result, Standing
from tournaments.views.drawing.figures import compact, figure
from tournaments.views.standings.boards import exploit
from tournaments.views.standings.pieces import RAW, Column


def columns(result: Result) -> list[Column]:
    chips = Column("chips won", lambda row: compact(row.part(ChipsWon).chips, signed=True), True)
    if result.part(Scoring).adjust == "raw":
        return [chips]
    return [Column("raw", lambda row: _raw(row) if result.games else "", True, RAW), chips]


def panels(result: Result, width: int) -> Iterator[Text]:
    return exploit.panels(result, width) if result.find(LocalResponse) else iter(())


def _raw(row: Standing) -> str:
    raw, low, high, _ = row.part(Raw)
    if row.too_little:
        return figure(raw, row)
    half_width = (high - low) / 2
    return f"{figure(raw, row)} ±{half_width:,.{1 if half_width < 10 else 0}f}"
