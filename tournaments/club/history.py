"""The standings over time. An update is kept whenever they have changed."""

from typing import Any

from tournaments.club.roll import BUILT_IN, now
from tournaments.club.standings import LadderResult
from tournaments.club.store import ClubStore
from tournaments.contests.results.parts import Rung

Update = dict[str, Any]


def add_update(store: ClubStore, ladder: LadderResult) -> None:
    rows = [
        {"bot": row.bot, "place": place, "value": row.value, "low": row.low, "high": row.high}
        | row.part(Rung)._asdict()
        for place, row in enumerate(ladder, 1)
    ]
    update = {"time": now(), "games": ladder.games, "standings": rows}
    last = store.history(1) or [{"games": 0, "standings": []}]
    if (last[0]["games"], _versions(last[0])) != (ladder.games, _versions(update)):
        store.add_to_history(update)


def changes(before: Update | None, after: Update) -> dict[str, list[str]]:
    """Who came, changed and went, under a heading for each."""
    old, new = _versions(before) if before else {}, _versions(after)
    changed = [f"{it} (version {new[it]})" for it in new if old.get(it, new[it]) != new[it]]
    found = {
        "Joined": sorted(new.keys() - old.keys()),
        "Changed": sorted(changed),
        "Left": sorted(old.keys() - new.keys()),
    }
    return {heading: names for heading, names in found.items() if names}


def _versions(update: Update) -> dict[str, int | None]:
    return {row["bot"]: row["version"] for row in update["standings"]}


def since_the_marks_changed(history: list[Update]) -> list[Update]:
    """The latest updates, whose ratings are all on one scale."""
    marks = [
        {name.removesuffix(BUILT_IN) for name, number in _versions(it).items() if not number}
        for it in history
    ]
    others = [at for at, it in enumerate(marks, 1) if it != marks[-1]]
    return history[max(others, default=0) :]
