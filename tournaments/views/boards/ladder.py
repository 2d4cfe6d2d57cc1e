from tournaments.results.parts import Rung
from tournaments.results.standings import WIN_RATE, Result, Standing
from tournaments.views.board import Column
from tournaments.views.boards import league
from tournaments.views.figures import figure

panels = league.panels


def columns(result: Result) -> list[Column]:
    version = Column("version", lambda row: str(row.part(Rung).version or "mark"))
    has_marks = any(row.part(Rung).version is None for row in result.standings)
    rating = Column("rating", _rating, True, "bb/100 against the marks")
    in_cash = result.standings[0].metric != WIN_RATE
    return [version, *[rating] * (has_marks and in_cash), *league.columns(result)]


def _rating(row: Standing) -> str:
    return figure(row.part(Rung).rating, row)
