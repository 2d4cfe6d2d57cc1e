"""The standings over time, and their charts. An update is kept whenever they have changed."""

import math
from typing import Any, NamedTuple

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


class Point(NamedTuple):
    """In percent of the chart, from its top left."""

    x: float
    y: float
    top: float  # of its interval
    bottom: float
    row: dict[str, Any]
    is_new: bool  # the first of its version


class Chart(NamedTuple):
    """Where the lines and labels of a chart of ratings go. The site draws them as SVG."""

    lines: dict[str, list[Point]]
    ticks: list[tuple[float, float]]  # each a height and its rating
    first_day: str
    last_day: str


def rating_chart(history: list[Update], names: list[str], intervals: bool) -> Chart | None:
    """Updates are evenly spaced, from the first that has one of these bots."""
    updates = [(it["time"], [r for r in it["standings"] if r["bot"] in names]) for it in history]
    while updates and not updates[0][1]:
        del updates[0]
    if len(updates) < 2:
        return None
    keys = ("rating", "rating_low", "rating_high") if intervals else ("rating",)
    values = [row[key] or 0 for _, rows in updates for row in rows for key in keys]
    step = _round_step((max(values) - min(values)) / 4 or 1)
    low = math.floor(min(values) / step)
    high = max(math.ceil(max(values) / step), low + 1)

    def height(rating: float) -> float:
        return round(96 - 92 * (rating / step - low) / (high - low), 2)

    lines: dict[str, list[Point]] = {name: [] for name in names}
    for at, (_, rows) in enumerate(updates):
        for row in rows:
            line, x = lines[row["bot"]], round(2 + 96 * at / (len(updates) - 1), 2)
            ends = (row[key] or 0 for key in ("rating", "rating_high", "rating_low"))
            y, top, bottom = map(height, ends)
            is_new = not line or line[-1].row["version"] != row["version"]
            line.append(Point(x, y, top, bottom, row, is_new))
    ticks = [(height(it * step), it * step) for it in range(low, high + 1)]
    return Chart(lines, ticks, updates[0][0][:10], updates[-1][0][:10])


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * it for it in (1, 2, 5, 10) if power * it >= least)
