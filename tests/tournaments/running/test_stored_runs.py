"""Runs that a release stored, which every later one must open and play again. Never remake them.

format_1/ has each one's run.sqlite under gzip, and in expected*.json what it held when made.
Those that 918f762 wrote have no version of play, and so are of version 1.
"""

import gzip
import hashlib
import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import bots
import tournaments.contests.formats
from evaluator import InputError
from tests.command import ROOT
from tournaments.contests.luck.scoring import METHODS
from tournaments.running.spec import PLAY_VERSION
from tournaments.running.store import Store

KEPT = Path(__file__).parent / "format_1"
EXPECTED = {
    name: held
    for file in sorted(KEPT.glob("expected*.json"))
    for name, held in json.loads(file.read_text()).items()
}


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """Unpacks a run by its name, in a working folder that has its bots."""
    monkeypatch.chdir(tmp_path)
    for file in KEPT.glob("kept_*.py"):
        shutil.copy(file, tmp_path)

    def unpack(name):
        (run := tmp_path / name).mkdir()
        (run / "run.sqlite").write_bytes(gzip.decompress((KEPT / f"{name}.sqlite.gz").read_bytes()))
        if (weights := KEPT / f"{name}.npz").exists():
            shutil.copy(weights, run / "exploiter.npz")
        return run

    return unpack


def hands_digest(run):
    digest = hashlib.sha256()
    for hand in tournaments.hands(run):
        place = hand.game, hand.number, hand.deal, hand.level, hand.players_left, hand.table_size
        seats = hand.button, hand.small_blind_seat, hand.big_blind_seat
        stakes = hand.small_blind, hand.big_blind, hand.ante, hand.big_blind_ante
        players = [
            (it.number, it.name, it.id, it.hole, it.ante, it.blind, it.starting_stack, it.won)
            for it in hand.seats.values()
        ]
        turns = [(it.street, it.seat, it.kind, it.amount, it.all_in, it.note) for it in hand.turns]
        faults = [(seat, fault.partition(":")[0]) for seat, fault in hand.faults]
        record = [place, seats, stakes, players, hand.board, turns, faults, hand.pot]
        digest.update(json.dumps(record).encode())
    return digest.hexdigest()[:16]


def change_the_spec(run, **changes):
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        (stored,) = database.execute("SELECT json FROM facts WHERE name = 'spec'").fetchone()
        text = json.dumps(json.loads(stored) | changes)
        row = text, zlib.crc32(text.encode())
        database.execute("UPDATE facts SET json = ?, checksum = ? WHERE name = 'spec'", row)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_kept_run_opens_with_the_same_standings_and_outcomes(name, kept):
    expected, run = EXPECTED[name], kept(name)
    stored = (run / "run.sqlite").read_bytes()
    with Store.open(run) as store:
        result, outcomes = store.result(), store.outcomes()
    if "final_stacks" in expected:
        hands = tournaments.hands(run)
        stacks = [[seat.finishing_stack for seat in it.seats.values()] for it in hands]
        assert stacks == expected["final_stacks"]
    assert [result.format, result.games, result.hands, result.complete] == expected["run"]
    rows = [[it.bot, it.value, it.low, it.high, it.predicted] for it in result.standings]
    assert rows == [pytest.approx(row) for row in expected["standings"]]
    for column, digest in expected["outcomes"].items():
        assert hashlib.sha256(outcomes[column].tobytes()).hexdigest()[:16] == digest
    assert (run / "run.sqlite").read_bytes() == stored


@pytest.mark.parametrize("name", EXPECTED)
def test_a_kept_run_plays_to_the_same_outcomes_and_hands(name, kept):
    """`hands` refuses a game whose outcome differs in any bit, the adjusted chips included."""
    run = kept(name)
    assert hands_digest(run) == EXPECTED[name]["hands"]
    with Store.open(run) as store:
        recorded = store.spec().record
    if recorded:
        assert all(tournaments.debug(run, game) for game in range(EXPECTED[name]["run"][1]))


def test_the_kept_runs_cover_every_format_bot_and_adjustment_and_rising_blinds(kept):
    specs = []
    for name in EXPECTED:
        with Store.open(kept(name)) as store:
            specs.append(store.spec())
    options = [spec.options for spec in specs]
    assert {it["format"] for it in options} == set(tournaments.contests.formats.NAMES)
    assert {it.bot_name.source for spec in specs for it in spec.entrants} >= set(bots.NAMES)
    adjusted = [it for it in options if it.get("raw") is False and it["format"] != "exploit"]
    assert {it["adjust"] for it in adjusted} == set(METHODS)
    assert {it["runouts"] == "all" for it in adjusted} == {it["duplicate"] for it in adjusted}
    assert {it["format"] for it in options if "structure" in it} >= {"match", "mtt"}


def test_a_kept_run_resumes_as_the_longer_run_though_its_bots_files_have_changed(kept, railbird):
    shutil.copytree(ROOT / "harness", "edited/harness")
    shutil.copytree(ROOT / "bots", "edited/bots")
    with Path("edited/bots/bob.py").open("a") as file:
        file.write("# Two words.\n")
    edited = {"PYTHONPATH": f"{Path('edited').absolute()}:{ROOT}"}
    resumed = railbird("resume", kept("match"), "--games", 40, "--json", env=edited)
    assert resumed.returncode == 0, resumed.stderr
    longer = tournaments.match("caller(range='22+,A2+')", "bob", games=40, stack=20, seed=1)
    assert tournaments.outcomes("match").tolist() == tournaments.outcomes(longer).tolist()
    assert "play_version = 1\n" in Path("match/spec.toml").read_text()


def test_a_new_run_stores_its_version_of_play(tmp_path):
    with Store.open(tournaments.match("bob", "station", games=2, out=tmp_path)) as store:
        assert store.fact("spec")["play_version"] == PLAY_VERSION


def test_a_run_keeps_its_version_of_play_in_a_later_release(kept, monkeypatch):
    monkeypatch.setattr("tournaments.running.spec.PLAY_VERSION", PLAY_VERSION + 1)
    with Store.open(tournaments.resume(kept("match"), games=20, workers=1)) as store:
        assert store.fact("spec")["play_version"] == 1


def test_a_newer_version_of_play_is_refused_and_left_as_it_is(kept):
    change_the_spec(run := kept("match"), play_version=PLAY_VERSION + 1, novelty=True)
    stored = (run / "run.sqlite").read_bytes()
    for use in (tournaments.resume, tournaments.hands, lambda it: tournaments.debug(it, 0)):
        with pytest.raises(InputError, match=rf"version {PLAY_VERSION + 1} of play.*Upgrade"):
            use(run)
    assert (run / "run.sqlite").read_bytes() == stored


def test_other_deals_are_not_added_to_a_run_nor_blamed_on_a_bot(kept):
    change_the_spec(run := kept("cash"), seed=2)  # as though the deal had been changed
    stored = (run / "run.sqlite").read_bytes()
    for use in (lambda: tournaments.resume(run, hands=600), lambda: list(tournaments.hands(run))):
        with pytest.raises(tournaments.NotRepeatable, match="this Railbird plays differently"):
            use()
    assert (run / "run.sqlite").read_bytes() == stored


def test_a_run_that_ends_while_it_is_read_is_all_in_its_one_file(tmp_path):
    readers = []

    def read(result):
        if not readers:
            readers.append(Store.open(result.run))
            readers[0].progress()

    run = tournaments.match("bob", "tag", games=9000, out=tmp_path / "run", watch=read)
    assert (run.run / "run.sqlite-wal").exists()
    (copy := tmp_path / "copy").mkdir()
    shutil.copy(run.run / "run.sqlite", copy)
    readers[0].close()
    assert len(tournaments.outcomes(copy)) == 9000


def test_a_run_in_a_folder_that_cannot_be_written_opens(tmp_path):
    run = tournaments.match("bob", "station", games=20, out=tmp_path / "run").run
    with closing(sqlite3.connect(run / "run.sqlite")) as database:
        database.execute("PRAGMA journal_mode=WAL")  # as a reader at its end leaves it
    (run / "run.sqlite-shm").symlink_to(tmp_path / "no" / "such")  # which stops even root
    assert len(tournaments.outcomes(run)) == 20
    (run / "run.sqlite-wal").write_bytes(b"games")
    with pytest.raises(InputError, match="cannot be opened") as refusal:
        tournaments.outcomes(run)
    assert "damaged" not in str(refusal.value)
