"""What the SQLite files of a run and of a club share: a header, and facts that are kept as JSON."""

import json
import sqlite3
import zlib
from pathlib import Path
from typing import Any, ClassVar

from evaluator.errors import InputError

FORMAT_VERSION = 1
_OBSTACLES = ("CANTOPEN", "READONLY", "PERM", "BUSY", "LOCKED", "FULL", "NOMEM", "IOERR_SHM")


class Damage(ValueError):
    """The file does not hold what it should."""


class Database:
    """A subclass gives the four bytes that mark its kind of file, and its tables."""

    MARK: ClassVar[bytes]
    TABLES: ClassVar[str]
    HAS_CHECKSUMS: ClassVar[bool]  # as a third column of the table `facts`

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database

    def fact(self, name: str, required: bool = False) -> Any:
        """None if it has never been saved."""
        for _, text, *checksum in self._rows("SELECT * FROM facts WHERE name = ?", name):
            if self.HAS_CHECKSUMS and checksum != [zlib.crc32(text.encode())]:
                raise Damage(f"its record of '{name}' is altered")
            return json.loads(text)
        if required:
            raise Damage(f"its record of '{name}' is missing")
        return None

    def save(self, **facts: Any) -> None:
        with self._database:
            self._put(**facts)

    def _put(self, **facts: Any) -> None:
        for name, value in facts.items():
            text = json.dumps(value)
            row = (name, text, zlib.crc32(text.encode())) if self.HAS_CHECKSUMS else (name, text)
            self._database.execute(f"REPLACE INTO facts VALUES ({','.join('?' * len(row))})", row)

    def _rows(self, query: str, *values: Any) -> list[Any]:
        return self._database.execute(query, values).fetchall()

    def _pragma(self, name: str) -> Any:
        return self._rows(f"PRAGMA {name}")[0][0]

    def _begin(self) -> None:
        """Write the header and the tables, in a transaction that is left open."""
        self._database.executescript(
            f"BEGIN; PRAGMA application_id={int.from_bytes(self.MARK)}; "
            f"PRAGMA user_version={FORMAT_VERSION}; {self.TABLES}"
        )

    def _check_header(self) -> None:
        if self._pragma("application_id") != int.from_bytes(self.MARK):
            raise Damage("its header is that of another kind of file")
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise InputError(
                f"{self.folder} is stored in format version {version}, which is newer than this "
                f"Railbird's {FORMAT_VERSION}. Upgrade Railbird to open it."
            )

    def _check_pages(self) -> None:
        if (verdict := self._pragma("quick_check(1)")) != "ok":
            raise Damage(verdict)


def damaged(file: Path, error: Exception) -> InputError:
    return InputError(f"{file} is damaged and cannot be read: {error}. It has been left as it is.")


def connect_to_read(file: Path) -> sqlite3.Connection:
    """A file that was left in WAL mode needs a writable folder, unless it has no journal."""
    database = sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)
    try:
        database.execute("PRAGMA user_version").fetchall()
    except sqlite3.Error as error:
        database.close()
        journal = Path(f"{file}-wal")
        if not is_obstacle(error) or (journal.exists() and journal.stat().st_size):
            raise
        return sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)
    return database


def is_obstacle(error: Exception) -> bool:
    """Whether it is the file's surroundings that are at fault, and not its content."""
    return any(
        getattr(error, "sqlite_errorname", "").startswith(f"SQLITE_{it}") for it in _OBSTACLES
    )
