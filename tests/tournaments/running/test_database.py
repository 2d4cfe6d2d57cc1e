"""The header and the facts of a stored file, as SQLite itself reads them."""

import binascii
import contextlib
import sqlite3

import pytest

from evaluator import InputError
from tournaments.running.database import Damage, Database


class Checked(Database):
    MARK, HAS_CHECKSUMS = b"Test", True
    TABLES = "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT, checksum INTEGER);"


class Plain(Database):
    MARK, HAS_CHECKSUMS = b"Else", False
    TABLES = "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT);"


@pytest.fixture
def connection(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "file")) as opened:
        yield opened


@pytest.mark.parametrize(("kind", "more"), [(Checked, [binascii.crc32(b"[2]")]), (Plain, [])])
def test_the_file_has_its_mark_its_version_and_the_latest_of_each_fact(
    kind, more, connection, tmp_path
):
    store = kind(tmp_path, connection)
    store._begin()
    store.save(seats=[1])
    store.save(seats=[2])
    header = (tmp_path / "file").read_bytes()
    assert (header[60:64], header[68:72]) == (b"\0\0\0\1", kind.MARK)  # where SQLite keeps them
    assert connection.execute("SELECT * FROM facts").fetchall() == [("seats", "[2]", *more)]
    assert (store.fact("seats"), store.fact("other")) == ([2], None)


def test_a_foreign_newer_or_altered_file_is_refused(connection, tmp_path):
    store = Checked(tmp_path, connection)
    store._begin()
    store.save(seats=2)
    store._check_header()
    with pytest.raises(Damage, match="another kind"):
        Plain(tmp_path, connection)._check_header()
    with pytest.raises(Damage, match="'other' is missing"):
        store.fact("other", required=True)
    connection.executescript("UPDATE facts SET json = '3'; PRAGMA user_version=2")
    with pytest.raises(Damage, match="'seats' is altered"):
        store.fact("seats")
    with pytest.raises(InputError, match="format version 2"):
        store._check_header()
