"""The club's site: static pages with no script, which name no source, path or seed."""

import hashlib
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tournaments.club.roll import BUILT_IN, Rejection, Roll, now
from tournaments.club.standings import LadderResult
from tournaments.club.store import ClubStore, Version, slug
from tournaments.contests.results.parts import Carried, Pairing, Pairings, Rung
from tournaments.contests.results.standings import WIN_RATE
from tournaments.views.drawing.figures import compact
from tournaments.views.reports.page import templates_in
from tournaments.views.standings.boards.league import both_sides

Update = dict[str, Any]

_TEMPLATES = Path(__file__).with_name("templates")
_CHARTED = 6  # of the leaders, on the page of history
_UPDATES_SHOWN = 200
_FRAME = re.compile(r'\s*File "(.*)", line (\d+)')
_FOLDERS = re.compile(r"""(?<![\w<.:/…])/(?:[^\s/'"<>]+/)+""")
_OUTPUT = re.compile(r" Its (?:output|standard error) ends:.*", re.DOTALL)
_LONG_WORD = re.compile(r"[\w+=-]{20,}", re.ASCII)
_CHAINING = ("Traceback (most", "During handling of", "The above exception")
_SHORTEST_SOURCE, _LARGEST_SOURCE, _LONGEST = 12, 2**20, 1_000


def publish(store: ClubStore, roll: Roll, ladder: LadderResult) -> None:
    """Each page appears whole. Other files there, such as a CNAME, are left alone."""
    templates = [file.read_text(encoding="utf-8") for file in sorted(_TEMPLATES.iterdir())]
    refusals = [it.refusal for it in store.versions]
    state = [store.history(1), ladder.bots, ladder.rejected, refusals, templates]
    digest = hashlib.sha256(json.dumps(state).encode()).hexdigest()
    before = store.fact("site") or {"digest": "", "pages": []}
    if before["digest"] == digest and all((ladder.site / it).exists() for it in before["pages"]):
        return
    pages = dict(_Site(store, roll, ladder).pages())
    (ladder.site / "entries").mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        (unfinished := ladder.site / ".unfinished").write_bytes(text.encode(errors="replace"))
        unfinished.replace(ladder.site / name)
    for file in (ladder.site / "entries").glob("*.html"):
        if f"entries/{file.name}" not in pages:
            file.unlink()
    store.save(site={"digest": digest, "pages": list(pages)})


class _Site:
    def __init__(self, store: ClubStore, roll: Roll, ladder: LadderResult) -> None:
        self._store, self._ladder = store, ladder
        self._history = store.history(_UPDATES_SHOWN + 1)
        self._comparable = since_the_marks_changed(self._history)
        self._playing = {roll.name_of(it): it for it in roll.players()}
        self._rates = all(row.metric == WIN_RATE for row in ladder)
        self._even = 0.5 if self._rates else 0.0
        self._templates = templates_in(_TEMPLATES)
        self._templates.filters |= {"slug": slug, "compact": compact, "lead": self._lead}
        self._templates.filters |= {"score": self._score, "rating": self._rating}

    def pages(self) -> Iterator[tuple[str, str]]:
        ladder, history = self._ladder, self._history
        ranked = [row.bot for row in ladder]
        ends = [self._even, *(end for row in ladder for end in (row.low, row.high))]
        reasons = {it.entry: (it, self._reason(it)) for it in ladder.rejected}
        self._templates.globals |= {
            "ladder": ladder,
            "ranked": ranked,
            "rungs": {row.bot: row.part(Rung) for row in ladder},
            "versus": both_sides(ladder),
            "rejected": reasons,
            "marks": [name for name, it in self._playing.items() if it.number is None],
            "rates": self._rates,
            "seats": ladder.part(Pairings).seats,
            "carried": {row.bot: it for row in ladder if (it := row.find(Carried))},
            "even": self._even,
            "across": lambda it: round(100 * (it - min(ends)) / (max(ends) - min(ends) or 1), 2),
            "updated": now(),
        }
        before = history[-2]["standings"] if len(history) > 1 else []
        yield self._page("index.html", places_before={it["bot"]: it["place"] for it in before})
        yield self._page("cross-table.html")
        told = [
            (it, changes(last, it)) for last, it in zip([None, *history], history, strict=False)
        ]
        chart = rating_chart(self._comparable, ranked[:_CHARTED], intervals=False)
        yield self._page("history.html", updates=told[::-1][:_UPDATES_SHOWN], chart=chart)
        for name in dict.fromkeys([*self._playing, *reasons]):
            yield f"entries/{slug(name)}.html", self._page("entry.html", **self._entry(name))[1]

    def _page(self, page: str, **facts: Any) -> tuple[str, str]:
        return page, self._templates.get_template(f"{page}.jinja").render(facts)

    def _entry(self, name: str) -> dict[str, Any]:
        ladder, version = self._ladder, self._playing.get(name)
        row = next((row for row in ladder if row.bot == name), None)
        faults = [
            (it.kind, row.details["fault_kinds"][it.kind], self._redacted(text, version))
            for it in ladder.faults
            if row and version and ladder.bots[it.bot] == name
            for text in [it.traceback or it.message]
        ]
        rows = [
            (it["time"], r) for it in self._comparable for r in it["standings"] if r["bot"] == name
        ]
        return {
            "name": name,
            "row": row,
            "version": version,
            "versions": self._store.versions_of(name)[::-1],
            "faults": faults,
            "ratings": rows[::-1],
            "chart": rating_chart(self._comparable, [name], intervals=True),
        }

    def _reason(self, rejection: Rejection) -> str:
        name, _, number, reason, _ = rejection
        versions = self._store.versions_of(name)
        return self._redacted(reason, versions[number - 1]) if number else reason

    def _lead(self, pairing: Pairing) -> int:
        """1 if its first side is surely ahead, and -1 if behind."""
        return (pairing.low > self._even) - (pairing.high < self._even)

    def _redacted(self, text: str, version: Version) -> str:
        return redacted(text, self._store.copy_of(version), self._store.folder)

    def _score(self, value: float, digits: int = 1) -> str:
        if self._rates:
            return f"{value:.{digits}%}"
        return _signed(value, digits * (abs(value) < 1000))

    def _rating(self, value: float | None) -> str:
        return "" if value is None else _signed(value, 0) if self._rates else self._score(value)


def _signed(value: float, digits: int) -> str:
    return f"{value:+,.{digits}f}".replace("-", "−") if round(value, digits) else "0"


def redacted(text: str, copy: Path, club: Path) -> str:
    """What may be published of an error: its message and line number, but no source, path or key.

    `copy` is the folder of the version that the error is about.
    """
    text = _OUTPUT.sub("", text).replace(f"{copy}/", "")
    source, kept, place = _lines_in(copy), list[str](), ""
    for line in text.splitlines():
        if frame := _FRAME.match(line):
            place = f" ({frame[1]}, line {frame[2]})" if frame[1][:1] not in "/<" else place
        elif line[:1].strip() and not line.startswith(_CHAINING):  # source is shown indented
            for quoted in (it for it in source if it in line):
                line = line.replace(quoted, "…")
            kept.append(line + place)
            place = ""
    text = "\n".join(kept)
    for folder in (copy, *(it for it in (club, *club.parents) if it != it.parent)):
        text = re.sub(rf"(?<![\w<]){re.escape(str(folder))}(?![\w.-])", "…", text)
    text = re.sub(r"""…(?:/[^\s/'"<>]+)+/""", "…/", _FOLDERS.sub("…/", text))
    # One with a digit may be a key that is written in the entry, or a passed one in another form.
    text = _LONG_WORD.sub(lambda it: "…" if re.search(r"\d", it[0]) else it[0], text)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _lines_in(copy: Path) -> list[str]:
    files = (it for it in copy.rglob("*") if it.is_file() and it.stat().st_size < _LARGEST_SOURCE)
    texts = (it.read_text(errors="replace") for it in files if it.suffix != ".pyc")
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return sorted((it for it in lines if len(it) >= _SHORTEST_SOURCE), key=len, reverse=True)


def add_update(store: ClubStore, ladder: LadderResult) -> None:
    """One is kept whenever the standings have changed."""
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
