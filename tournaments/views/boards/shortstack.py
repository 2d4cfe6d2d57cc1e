from tournaments.results import Result
from tournaments.views.leaderboard import Column


def columns(result: Result) -> list[Column]:
    return [Column("seat", lambda row: row.details["seat"])]
