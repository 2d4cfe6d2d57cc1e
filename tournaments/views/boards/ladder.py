from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from tournaments.results.parts import Rung
from tournaments.results.standings import WIN_RATE, Result, Standing
from tournaments.views.boards import league
from tournaments.views.crosstable import cross_table
from tournaments.views.figures import figure
from tournaments.views.leaderboard import Column


def columns(result: Result) -> list[Column]:
    """In cash there is no Elo, which would count a game won by one chip as much as any other."""
    version = Column("version", lambda row: str(row.part(Rung).version or "mark"))
    if result.standings[0].metric == WIN_RATE:
        return [version, *league.columns(result)]
    has_marks = any(row.part(Rung).version is None for row in result.standings)
    return [version, *[Column("v marks", _rating, True)] * has_marks]


def panels(result: Result, width: int) -> Iterator[Text | Table]:
    if result.standings[0].metric == WIN_RATE:
        yield from league.panels(result, width)
    elif result.games:
        yield from (Text(), *cross_table(result, width))


def _rating(row: Standing) -> str:
    return figure(row.part(Rung).rating, row)
