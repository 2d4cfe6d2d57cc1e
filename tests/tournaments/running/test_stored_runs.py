"""Runs that format version 1 stored, which every release must open. Never make them again.

format_1/ has each one's run.sqlite under gzip, and what it held when it was played.
"""

import gzip
import hashlib
import json
from pathlib import Path

import pytest

import tournaments.formats
from harness.histories.recorder import read_records
from tournaments.running.store import Store

KEPT = Path(__file__).parent / "format_1"
EXPECTED = json.loads((KEPT / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_run_of_format_1_opens_with_the_same_standings_and_outcomes(name, tmp_path):
    expected, stored = EXPECTED[name], gzip.decompress((KEPT / f"{name}.sqlite.gz").read_bytes())
    (tmp_path / "run.sqlite").write_bytes(stored)
    with Store.open(tmp_path) as store:
        result, outcomes = store.result(), store.outcomes()
        if "final_stacks" in expected:
            hands = read_records(b"".join(store.recorded(range(result.games))), result.bots)
            stacks = [[seat.finishing_stack for seat in it.seats.values()] for it in hands]
            assert stacks == expected["final_stacks"]
    assert [result.format, result.games, result.hands, result.complete] == expected["run"]
    rows = [[it.bot, it.value, it.low, it.high, it.predicted] for it in result.standings]
    assert rows == [pytest.approx(row) for row in expected["standings"]]
    for column, digest in expected["outcomes"].items():
        assert hashlib.sha256(outcomes[column].tobytes()).hexdigest()[:16] == digest
    assert (tmp_path / "run.sqlite").read_bytes() == stored


def test_every_format_has_a_stored_run():
    assert {expected["run"][0] for expected in EXPECTED.values()} == set(tournaments.formats.NAMES)
