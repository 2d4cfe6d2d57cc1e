from tournaments.results import Result, Standing
from tournaments.views.figures import compact
from tournaments.views.leaderboard import Column


def columns(result: Result) -> list[Column]:
    return [
        Column("titles", lambda row: compact(row.details["titles"]), True),
        Column("finals", lambda row: compact(row.details["finals"]), True),
        Column("matches", _matches, True),
    ]


def _matches(row: Standing) -> str:
    return f"{compact(row.details['matches_won'])}-{compact(row.details['matches_lost'])}"
