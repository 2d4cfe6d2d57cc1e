from tournaments.contests.formats.bracket import Titles
from tournaments.contests.results.standings import Result, Standing
from tournaments.views.drawing.figures import compact
from tournaments.views.standings.pieces import Column


def columns(result: Result) -> list[Column]:
    return [
        Column("titles", lambda row: compact(row.part(Titles).titles), True),
        Column("finals", lambda row: compact(row.part(Titles).finals), True),
        Column("matches", _matches, True),
    ]


def _matches(row: Standing) -> str:
    return f"{compact(row.part(Titles).matches_won)}-{compact(row.part(Titles).matches_lost)}"
