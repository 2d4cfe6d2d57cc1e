from tournaments.results import Result
from tournaments.views.figures import compact
from tournaments.views.leaderboard import Column


def columns(result: Result) -> list[Column]:
    return [Column("chips won", lambda row: compact(row.details["chips"], signed=True), True)]
