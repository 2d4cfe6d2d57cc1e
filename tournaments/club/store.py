"""The club's record: one SQLite file beside the copies of the entries and the runs.

A run is noted before it starts, and is counted in one transaction. So a kill at any moment neither
loses its games nor counts them twice.
"""

import contextlib
import hashlib
import json
import re
import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evaluator.errors import InputError
from tournaments.running.batches import pack, unpack
from tournaments.running.database import Damage, Database, damaged
from tournaments.running.errors import RunError
from tournaments.running.folder import CLUB_FILE, VERSIONS, holding

_TABLES = """
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE versions (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE runs (number INTEGER PRIMARY KEY, json TEXT NOT NULL, counted INTEGER NOT NULL);
CREATE TABLE meetings (
    first INTEGER, second INTEGER, run INTEGER, length INTEGER NOT NULL, games INTEGER NOT NULL,
    hands INTEGER NOT NULL, seconds REAL NOT NULL, sums TEXT NOT NULL,
    PRIMARY KEY (first, second, run)
);
CREATE TABLE sittings (run INTEGER PRIMARY KEY, seconds REAL NOT NULL, outcomes BLOB NOT NULL);
CREATE TABLE conduct (version INTEGER, run INTEGER, json TEXT NOT NULL, PRIMARY KEY (version, run));
CREATE TABLE history (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
"""


@dataclass
class Version:
    """An entry as it once was, or a mark."""

    id: int
    name: str
    number: int | None  # from 1 for each entry, and None for a mark
    digest: str  # of its files. A mark has its bot's name here
    added: str
    main: str = ""  # the file that is its bot
    handed_in: int = 0  # which rises each time that the entry changes to this version
    tried: bool = False
    refusal: str = ""  # why it is set aside
    hands: list[dict[str, Any]] = field(default_factory=list)  # a few, for its page

    @property
    def is_good(self) -> bool:
        return self.tried and not self.refusal

    @property
    def place(self) -> Path:
        """Within the club's versions, and within its trials."""
        return Path(slug(self.name), str(self.number))


class Meeting(NamedTuple):
    """What two versions played in one run. The sums are of the first, which has the lower id."""

    first: int
    second: int
    run: int
    length: int  # in the unit of the option `games`, or in cash of `hands`
    games: int
    hands: int
    seconds: float
    sums: dict[str, list[float]]  # its column of each of a league's totals


class Conduct(NamedTuple):
    """Of one version in one run."""

    version: int
    run: int
    counts: dict[str, int]  # of each kind of fault
    first_faults: list[dict[str, Any]]
    styles: list[int]


class NotedRun(NamedTuple):
    number: int
    versions: list[int]  # of its bots, in order
    conditions: dict[str, Any]  # under which alone it may go on
    draw: dict[str, Any] = {}  # how its tables were drawn, if they were


@dataclass
class Sitting:
    """The games of a run at drawn tables. Older clubs draw none, and have no `sittings`."""

    run: NotedRun
    seconds: float
    outcomes: Any

    def __post_init__(self) -> None:
        self.games, self.hands = len(self.outcomes), int(self.outcomes["hands"].sum())
        self.tables = np.array(self.run.versions)[self.outcomes["entries"]]

    def without(self, versions: Collection[int]) -> "Sitting":
        kept = self.outcomes[~np.isin(self.tables, list(versions)).any(axis=1)]
        return Sitting(self.run, self.seconds * len(kept) / max(self.games, 1), kept)


class ClubStore(Database):
    MARK, TABLES, HAS_CHECKSUMS = b"RaiC", _TABLES, False

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        super().__init__(folder, database)
        if not self._pragma("page_count") and not (folder / VERSIONS).exists():
            with database:
                self._begin()
        self._check_header()
        self._check_pages()
        rows = self._rows("SELECT json FROM versions ORDER BY id")
        self.versions = [Version(**json.loads(text)) for (text,) in rows]

    def versions_of(self, entry: str) -> list[Version]:
        return [it for it in self.versions if it.name == entry and it.number]

    def copy_of(self, version: Version) -> Path:
        return self.folder / VERSIONS / version.place

    def run_folder(self, number: int) -> Path:
        return self.folder / "runs" / f"{number:04}"

    def save(self, **facts: Any) -> None:
        """Only those that have changed, so that an idle update leaves the file as it is."""
        super().save(**{name: it for name, it in facts.items() if it != self.fact(name)})

    def keep(self, version: Version) -> None:
        """A new one has the next id."""
        with self._database:
            self._put_version(version)
        self.versions[version.id : version.id + 1] = [version]

    def note_run(self, versions: list[int], conditions: dict[str, Any], draw: Any) -> NotedRun:
        """Its number is one that no run has had."""
        text = json.dumps([versions, conditions, draw])
        with self._database:
            added = self._database.execute("INSERT INTO runs VALUES (NULL, ?, 0)", [text])
        return NotedRun(added.lastrowid or 0, versions, conditions, draw)

    def last_run(self) -> NotedRun:
        found = self._rows("SELECT number, json FROM runs ORDER BY number DESC LIMIT 1")
        return NotedRun(found[0][0], *json.loads(found[0][1])) if found else NotedRun(0, [], {})

    def uncounted(self) -> NotedRun | None:
        found = self._database.execute("SELECT number, json FROM runs WHERE NOT counted").fetchone()
        return NotedRun(found[0], *json.loads(found[1])) if found else None

    def count(
        self, run: int, played: list[Any], conduct: list[Conduct], changed: list[Version]
    ) -> None:
        """`played` has its meetings, or its sitting."""
        with self._database as database:
            for it in (it for it in played if isinstance(it, Sitting)):
                row = run, it.seconds, pack(it.outcomes)
                database.execute("INSERT INTO sittings VALUES (?, ?, ?)", row)
            rows = [(*it[:-1], json.dumps(it.sums)) for it in played if isinstance(it, Meeting)]
            database.executemany("INSERT INTO meetings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
            faults = [(it.version, it.run, json.dumps(it[2:])) for it in conduct]
            database.executemany("INSERT INTO conduct VALUES (?, ?, ?)", faults)
            for version in changed:
                self._put_version(version)
            database.execute("UPDATE runs SET counted = 1 WHERE number = ?", [run])

    def meetings(self, among: Collection[int]) -> list[Meeting]:
        """Those that stand: see `_replaced`."""
        ids, replaced = _listed(among), self._replaced()
        query = f"SELECT * FROM meetings WHERE first IN {ids} AND second IN {ids} ORDER BY 1, 2, 3"
        found = (Meeting._make([*it[:-1], json.loads(it[-1])]) for it in self._rows(query))
        return [it for it in found if it.run > max(replaced[it.first], replaced[it.second])]

    def sittings(self) -> list[Sitting]:
        query = "SELECT number, json, seconds, outcomes FROM sittings JOIN runs ON run = number"
        return [
            Sitting(NotedRun(number, *json.loads(text)), seconds, unpack(packed))
            for number, text, seconds, packed in self._rows(f"{query} ORDER BY number")
        ]

    def conduct(self, of: Collection[int]) -> list[Conduct]:
        query = f"SELECT * FROM conduct WHERE version IN {_listed(of)} ORDER BY run, version"
        found = (Conduct(version, run, *json.loads(it)) for version, run, it in self._rows(query))
        replaced = self._replaced()
        return [it for it in found if it.run > replaced[it.version]]

    def history(self, last: int = -1) -> list[dict[str, Any]]:
        """The standings after each update that changed them, the oldest first."""
        query = f"SELECT json FROM history ORDER BY number DESC LIMIT {last}"
        return [json.loads(text) for (text,) in self._rows(query)][::-1]

    def add_to_history(self, update: dict[str, Any]) -> None:
        with self._database:
            self._database.execute("INSERT INTO history VALUES (NULL, ?)", [json.dumps(update)])

    def _replaced(self) -> Counter[int]:
        """For each version, the last run in which another of its entry played.

        What it played before that no longer stands, or an author could go back to the luckiest.
        """
        query = (
            "SELECT id, max(run) FROM (SELECT first AS id, run FROM meetings "
            "UNION ALL SELECT second, run FROM meetings) GROUP BY id ORDER BY 2"
        )
        last, runs = dict(self._rows(query)), defaultdict(list)
        for version in (self.versions[it] for it in last if self.versions[it].number):
            runs[version.name].append(version.id)
        replaced = Counter[int]()
        for version in (it for it in self.versions if it.number):
            others = [it for it in runs[version.name][-2:] if it != version.id]
            replaced[version.id] = last[others[-1]] if others else 0
        return replaced

    def _put_version(self, version: Version) -> None:
        row = version.id, json.dumps(asdict(version))
        self._database.execute("REPLACE INTO versions VALUES (?, ?)", row)


@contextlib.contextmanager
def opened(folder: Path, entries: Path) -> Iterator[ClubStore]:
    """The club, which is begun if need be, and is held against other processes."""
    with contextlib.ExitStack() as held:
        _make(folder, entries)
        try:
            held.enter_context(holding(folder))
        except InputError:
            raise InputError(
                f"Another ladder is at work on {folder}. Nothing has been changed."
            ) from None
        try:
            database = held.enter_context(contextlib.closing(sqlite3.connect(folder / CLUB_FILE)))
            yield ClubStore(folder, database)
        except (sqlite3.OperationalError, OSError) as error:
            raise RunError(f"Cannot use the club {folder}: {error}.") from None
        except (sqlite3.DatabaseError, json.JSONDecodeError, zlib.error, Damage) as error:
            raise damaged(folder / CLUB_FILE, error) from None


def _make(folder: Path, entries: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        others = [it for it in folder.iterdir() if it != entries and it.name[0] != "."]
    except OSError as error:
        raise InputError(f"out: cannot make the folder {folder}: {error.strerror}.") from None
    if others and folder / CLUB_FILE not in others:
        raise InputError(f"out: {folder} is not empty, and is no club: it has no {CLUB_FILE}.")


def _listed(ids: Collection[int]) -> str:
    return f"({', '.join(map(str, ids))})"


def slug(name: str) -> str:
    """Safe in a path and a URL, and different for each name even where case is ignored."""
    plain = "-".join(re.findall(r"[a-z0-9_]+", name.lower()))[:40]
    if plain == name:
        return plain
    return f"{plain or 'entry'}--{hashlib.sha256(name.encode()).hexdigest()[:8]}"
