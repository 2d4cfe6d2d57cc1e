from tournaments.contests.results.parts import Pairings, Rung
from tournaments.contests.results.standings import WIN_RATE, Result
from tournaments.views.drawing.figures import figure
from tournaments.views.standings.boards import league
from tournaments.views.standings.pieces import Column

panels = league.panels


def columns(result: Result) -> list[Column]:
    version = Column("version", lambda row: str(row.part(Rung).version or "mark"))
    has_marks = any(row.part(Rung).version is None for row in result.standings)
    meaning = f"bb/100 {'more than' if result.part(Pairings).seats else 'against'} the marks"
    rating = Column("rating", lambda row: figure(row.part(Rung).rating, row), True, meaning)
    in_cash = result.standings[0].metric != WIN_RATE
    return [version, *[rating] * (has_marks and in_cash), *league.columns(result)]
