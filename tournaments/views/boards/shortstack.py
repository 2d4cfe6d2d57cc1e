from tournaments.formats.shortstack import Position
from tournaments.results.standings import Result
from tournaments.views.board import Column


def columns(result: Result) -> list[Column]:
    return [Column("seat", lambda row: row.part(Position).seat)]
