"""The stored run: one SQLite file that always holds the batches 0 to n and their sum."""

import contextlib
import dataclasses
import itertools
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from evaluator.errors import InputError
from harness.engine.faults import Fault
from harness.processes.process import on_failure
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats import Outcomes
from tournaments.contests.results.standings import Result
from tournaments.running.batches import Batch, BatchPart, Played, pack, unpack
from tournaments.running.database import Damage, Database, connect_to_read, damaged, is_obstacle
from tournaments.running.folder import UNFINISHED, WEIGHTS, club_of, in_club
from tournaments.running.pages import Page, unpacked
from tournaments.running.progress import Progress, result_of
from tournaments.running.sources import Digests
from tournaments.running.spec import Spec
from tournaments.stats import tally

FILE = "run.sqlite"

_TABLES = """
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE batches (
    number INTEGER PRIMARY KEY,
    first_game INTEGER NOT NULL UNIQUE,
    games INTEGER NOT NULL,
    hands INTEGER NOT NULL,
    strikes TEXT NOT NULL,
    forced TEXT NOT NULL,
    has_faults INTEGER NOT NULL,
    outcomes BLOB NOT NULL
);
CREATE TABLE pages (
    number INTEGER PRIMARY KEY,
    first_game INTEGER NOT NULL,
    last_game INTEGER NOT NULL,
    records BLOB NOT NULL
);
CREATE INDEX pages_by_game ON pages (last_game);
"""
_PAID_TABLE = """
CREATE TABLE IF NOT EXISTS paid (
    first_game INTEGER PRIMARY KEY,
    last_game INTEGER NOT NULL,
    json TEXT NOT NULL,
    outcomes BLOB NOT NULL,
    records BLOB NOT NULL
)
"""


class Store(Database, contextlib.AbstractContextManager["Store"]):
    MARK, TABLES, HAS_CHECKSUMS = b"Rail", _TABLES, True
    _writable = False

    @classmethod
    def create(cls, folder: Path, spec: Spec, sources: dict[str, Digests]) -> Self:
        """The file appears whole or not at all, however this process ends."""
        (folder / UNFINISHED).unlink(missing_ok=True)
        start = Progress((0,) * len(spec.entrants)).to_json()
        with contextlib.closing(sqlite3.connect(folder / UNFINISHED)) as database, database:
            database.execute("PRAGMA journal_mode=MEMORY")
            store = cls(folder, database)
            store._begin()
            store._put(spec=spec.options, sources=sources, progress=start, checkpoint=start)
            store._put(predictions=None, play_seconds=0.0, extended=False)
        (folder / UNFINISHED).rename(folder / FILE)
        store._go_live()
        return store

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        """For reading, which works while the run goes on, and leaves the file as it is."""
        folder = Path(folder)
        folder = folder.parent if folder.name == FILE else folder
        if not (folder / FILE).is_file():
            raise InputError(f"{folder} is not a run's folder: it has no {FILE}.")
        with _reading(folder):
            store = cls(folder, connect_to_read((folder / FILE).resolve()))
            with on_failure(store.close):
                store._check_header()
        return store

    def make_writable(self) -> None:
        """Check every page first, so that a damaged file is not written to."""
        with _reading(self.folder):
            self._check_pages()
            progress, query = self.progress(), "SELECT count(*), total(games) FROM batches"
            if self._rows(query) != [(progress.batches, progress.games)]:
                raise Damage("some of its batches are missing")
            for (packed,) in self._database.execute("SELECT outcomes FROM batches"):
                zlib.decompress(packed)
        self._database.close()
        self._go_live()

    def close(self) -> None:
        if self._writable:
            # At rest a run is one file. A reader keeps the journal from going, but not from being
            # emptied into that file.
            for step in ("wal_checkpoint(TRUNCATE)", "busy_timeout=0", "journal_mode=DELETE"):
                with contextlib.suppress(sqlite3.Error):
                    self._database.execute(f"PRAGMA {step}").fetchall()
        self._database.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def commit(
        self, played: Sequence[Played], checkpoint: Progress, progress: Progress, seconds: float
    ) -> None:
        """Add the next batches and the totals that they lead to, all or nothing."""
        with self._database:
            insert = "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            self._database.executemany(insert, map(_row, played))
            pages = [page for each in played for page in each.pages]
            self._database.executemany("INSERT INTO pages VALUES (NULL, ?, ?, ?)", pages)
            self._put(progress=progress.to_json(), checkpoint=checkpoint.to_json())
            self._put(play_seconds=seconds)
            if self.has_slow_games:  # a longer run would need those from the checkpoint on
                self._database.execute("DELETE FROM paid WHERE last_game < ?", [checkpoint.games])

    def keep(self, parts: Sequence[BatchPart]) -> None:
        """Hold a slow bot's games until their batches are committed."""
        with self._database:
            self._database.execute(_PAID_TABLE)
            insert = "INSERT OR REPLACE INTO paid VALUES (?, ?, ?, ?, ?)"
            self._database.executemany(insert, map(_paid_row, parts))

    @property
    def has_slow_games(self) -> bool:
        return bool(self._rows("SELECT 1 FROM sqlite_master WHERE name = 'paid'"))

    def finished_games(self, from_game: int) -> list[BatchPart]:
        query = "SELECT * FROM paid WHERE first_game >= ?"
        rows = self._rows(query, from_game) if self.has_slow_games else []
        with _reading(self.folder):
            return [_paid_part(*row) for row in rows]

    def game_hands_to_keep(self, longer: Spec) -> int:
        """If a slow bot has played one short game, a longer run has more of that length. Else 0."""
        stored = self.spec()
        hands, whole = stored.options.get("hands", 0), stored.format.length_per_game
        if 0 < hands < whole and longer.options != stored.options and self.finished_games(0):
            return int(-(-hands * stored.options["game_hands"] // whole))
        return 0

    def extend(self, spec: Spec) -> None:
        """Take on a longer spec. Games after the checkpoint may have been short, and are redone."""
        before, stored = self.fact("checkpoint"), self.spec()
        hands, whole = stored.options.get("hands", 0), spec.format.length_per_game
        short = hands % whole and any(
            it.games.stop > stored.format.first_short_game
            for it in self.finished_games(before["games"])
        )
        with self._database:
            if short:
                remark = (
                    f"A slow bot's game is not played again to lengthen it. So the run is "
                    f"{-hands % whole:,} hands short of its length, from when it had {hands:,}."
                )
                self._put(remarks=[*self.remarks(), remark])
            self._database.execute("DELETE FROM batches WHERE number >= ?", [before["batches"]])
            self._database.execute("DELETE FROM pages WHERE last_game >= ?", [before["games"]])
            self._put(spec=spec.options, progress=before, extended=True)

    def fact(self, name: str, required: bool = True) -> Any:
        with _reading(self.folder):
            found = super().fact(name, required)
        if name == "spec" and (weights := self.folder.absolute() / WEIGHTS).is_file():
            found["bots"][0] = Entrant.of(found["bots"][0]).moved(lambda _: weights).to_options()
        club = name in ("spec", "sources") and club_of(self.folder)
        return in_club(name, found, club) if club else found

    def spec(self) -> Spec:
        return Spec({"play_version": 1} | self.fact("spec"))  # the first release stored none

    def progress(self) -> Progress:
        return Progress.from_json(self.fact("progress"))

    def result(self) -> Result:
        predictions = self.fact("predictions") or {}
        seconds, extended = self.fact("play_seconds"), self.fact("extended")
        spec, progress = self.spec(), self.progress()
        result = result_of(spec, self.folder, progress, predictions, seconds, extended)
        result.notes += self.remarks()
        return result

    def remarks(self) -> list[str]:
        """Warnings from resuming, which stay with the standings."""
        return self.fact("remarks", required=False) or []

    def batches(self, from_game: int = 0) -> Iterator[tuple[Batch, Outcomes]]:
        """Each batch with its outcomes, from the one that holds `from_game`.

        There is a query for each, so that a slow reader never holds a run's journal back.
        """
        columns = "SELECT number, first_game, games, strikes, forced, outcomes FROM batches WHERE"
        query, key = f"{columns} first_game <= ? ORDER BY first_game DESC LIMIT 1", from_game
        with _reading(self.folder):
            while rows := self._rows(query, key):
                number, first, count, strikes, forced, packed = rows[0]
                faults = tuple(Fault(**fault) for fault in json.loads(forced))
                batch = Batch(number, first, count, tuple(json.loads(strikes)), faults)
                yield batch, unpack(packed)
                query, key = f"{columns} first_game > ? ORDER BY first_game LIMIT 1", first

    def parts_of(self, games: range) -> Iterator[tuple[Batch, Outcomes]]:
        """The parts of batches that make up these games, which must be stored."""
        first = games.start
        while first < games.stop:
            batch, outcomes = next(self.batches(first), (None, None))
            with _reading(self.folder):
                if batch is None or outcomes is None or first >= batch.first + batch.count:
                    raise Damage(f"game {first} is missing")
            count = min(batch.first + batch.count, games.stop) - first
            batch = dataclasses.replace(batch, whole=batch)
            yield batch.part(first, count), outcomes[first - batch.first :][:count]
            first += count

    def games_near_faults(self, games: range) -> list[range]:
        """Those of `games` whose batches had a fault."""
        query = (
            "SELECT max(first_game, ?1), min(first_game + games, ?2) FROM batches "
            "WHERE has_faults AND first_game < ?2 AND first_game + games > ?1 ORDER BY first_game"
        )
        return [range(*row) for row in self._rows(query, games.start, games.stop)]

    def split_by_record(self, games: range) -> Iterator[tuple[range, bool]]:
        """These games in consecutive ranges, each with whether its hands are recorded."""
        query = (
            "SELECT max(first_game, ?1), min(last_game + 1, ?2) FROM pages "
            "WHERE last_game >= ?1 AND first_game < ?2 ORDER BY last_game"
        )
        if self.fact("spec").get("record"):
            yield games, True
            return
        start = stop = games.start
        for first, end in [*self._rows(query, games.start, games.stop), (games.stop + 1, 0)]:
            if first > stop:
                parts = (range(start, stop), True), (range(stop, min(first, games.stop)), False)
                yield from (part for part in parts if part[0])
                start = first
            stop = end

    def is_recorded(self, game: int) -> bool:
        return all(recorded for _, recorded in self.split_by_record(range(game, game + 1)))

    def recorded(self, games: range) -> Iterator[bytes]:
        """The pages of recorded hands that hold these games, and perhaps their neighbours."""
        first = "SELECT number FROM pages WHERE last_game >= ? ORDER BY last_game, number LIMIT 1"
        query = "SELECT last_game, records FROM pages WHERE number = ? AND first_game < ?"
        with _reading(self.folder):
            (number,) = self._database.execute(first, [games.start]).fetchone() or (0,)
            last_game = -1
            while page := self._database.execute(query, [number, games.stop]).fetchone():
                number, last_game = number + 1, page[0]
                yield unpacked(page[1])
            if last_game < games.stop - 1:
                raise Damage("some of its recorded hands are missing")

    def game(self, game: int) -> tuple[Batch, Outcomes] | None:
        """One game as a batch of its own, with its outcome; None if it has not been played."""
        stored = 0 <= game < self.progress().games
        return next(self.parts_of(range(game, game + 1))) if stored else None

    def outcomes(self) -> Outcomes:
        """Every game's outcome, in order."""
        parts = [outcomes for _, outcomes in self.batches()]
        return np.concatenate(parts) if parts else np.zeros(0, [("hands", np.uint32)])

    def _go_live(self) -> None:
        self._database, self._writable = sqlite3.connect(self.folder / FILE), True
        # A kill loses nothing that was committed. A power cut may lose the last commits, whole.
        self._database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")

    def _rows(self, query: str, *values: Any) -> list[Any]:
        with _reading(self.folder):
            return super()._rows(query, *values)


def _row(played: Played) -> tuple[Any, ...]:
    batch = played.batch
    forced = json.dumps([dataclasses.asdict(fault) for fault in batch.forced])
    place = batch.number, batch.first, batch.count
    strikes, has_faults = json.dumps(batch.strikes), bool(played.first_faults)
    return *place, played.hands, strikes, forced, has_faults, played.outcomes


@contextlib.contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (sqlite3.Error, zlib.error, ValueError, TypeError, AttributeError) as error:
        if is_obstacle(error):
            raise InputError(
                f"{folder / FILE} cannot be opened: {error}. See that you may read it, and if "
                f"{FILE}-wal lies beside it, that you may write to the folder."
            ) from None
        raise damaged(folder / FILE, error) from None


def _paid_row(part: BatchPart) -> tuple[Any, ...]:
    about = {
        "hands": part.hands,
        "counts": tally.to_json(part.counts),
        "first_faults": list(map(dataclasses.asdict, part.first_faults)),
        "forced": list(map(dataclasses.asdict, part.forced)),
        "pages": [(*page[:2], len(page.records)) for page in part.pages],
    }
    records = b"".join(page.records for page in part.pages)
    return part.first, part.games[-1], json.dumps(about), pack(part.outcomes), records


def _paid_part(first: int, last: int, text: str, outcomes: bytes, records: bytes) -> BatchPart:
    about = json.loads(text)
    ends = itertools.accumulate(size for *_, size in about["pages"])
    faults, forced = (tuple(Fault(**it) for it in about[key]) for key in ("first_faults", "forced"))
    pages = tuple(
        Page(start, stop, records[end - size : end])
        for (start, stop, size), end in zip(about["pages"], ends, strict=True)
    )
    counts = tally.from_json(about["counts"])
    return BatchPart(first, int(about["hands"]), unpack(outcomes), counts, faults, forced, pages)
