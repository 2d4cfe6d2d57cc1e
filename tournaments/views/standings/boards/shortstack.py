from tournaments.contests.formats.shortstack import Position
from tournaments.contests.results.standings import Result
from tournaments.views.standings.pieces import Column


def columns(result: Result) -> list[Column]:
    return [Column("seat", lambda row: row.part(Position).seat)]
