"""The club's site: static pages with no script, which name no source, path or seed."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tournaments.club.history import changes, rating_chart, since_the_marks_changed
from tournaments.club.redacting import redacted
from tournaments.club.roll import Rejection, Roll, now
from tournaments.club.standings import LadderResult
from tournaments.club.store import ClubStore, Version, slug
from tournaments.contests.results.parts import Carried, Pairing, Pairings, Rung
from tournaments.contests.results.standings import WIN_RATE
from tournaments.views.drawing.figures import compact
from tournaments.views.reports.markup import templates_in
from tournaments.views.standings.crosstable import both_sides

_TEMPLATES = Path(__file__).with_name("templates")
_CHARTED = 6  # of the leaders, on the page of history
_UPDATES_SHOWN = 200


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
