import json
import resource
import signal
import sqlite3
from contextlib import closing

import pytest

import tournaments
from evaluator import InputError
from tests.command import started
from tests.tournaments.running.processes import (
    all_gone,
    answer,
    descendants,
    stored_games,
    wait_until,
    write_bot,
)

# The bot waits wherever it finds the file `hold`, so a test decides when the run may end.
BODY = """
    while spot.hand_class == 0 and spot.hand_number == 0 and os.path.exists("hold"): time.sleep(0.01)
    if spot.random() < 0.3: return spot.all_in()
    """
RUN = ("match", "mine.py", "random", "--games", 3000, "--seed", 5, "--stack", 20, "--time-limit", 0)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    write_bot(folder, BODY)
    with started(folder, *RUN, "--json", "--workers", 1) as process:
        return json.loads(process.communicate()[0])["standings"]


@pytest.fixture
def held(tmp_path):
    """A run that has stored some games and cannot finish yet."""
    write_bot(tmp_path, BODY)
    (tmp_path / "hold").touch()
    with started(tmp_path, *RUN, "--json", "--out", "run", "--workers", 2) as process:
        wait_until(lambda: stored_games(tmp_path / "run"))
        yield process


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_resumes_exactly(
    held, stop, railbird, tmp_path, undisturbed
):
    workers = descendants(held)
    assert len(workers) >= 2
    held.send_signal(stop)
    printed, said = held.communicate()
    wait_until(lambda: all_gone(workers), 20)
    if stop != signal.SIGKILL:
        assert held.returncode == 130
        assert "railbird resume run" in said
        so_far = json.loads(printed)
        assert (so_far["complete"], so_far["games"]) == (False, stored_games(tmp_path / "run"))
    (tmp_path / "hold").unlink()
    assert answer(railbird("resume", "run", "--json", "--workers", 3))["standings"] == undisturbed


def test_a_worker_killed_from_outside_costs_nobody_a_fault(held, tmp_path, undisturbed):
    for worker in descendants(held):
        worker.kill()
    (tmp_path / "hold").unlink()
    assert json.loads(held.communicate()[0])["standings"] == undisturbed
    assert "is lost" in (tmp_path / "run/run.log").read_text()


def test_a_run_in_progress_is_not_resumed_twice(held, railbird):
    second = railbird("resume", "run")
    assert (second.returncode, "Another process" in second.stderr) == (2, True)


def test_a_full_disk_stops_the_run_and_loses_nothing(held, railbird, tmp_path, undisturbed):
    # From here on no file of the coordinator's may grow.
    resource.prlimit(held.pid, resource.RLIMIT_FSIZE, (1000, 1000))
    (tmp_path / "hold").unlink()
    said = held.communicate()[1]
    assert held.returncode == 1
    assert "Cannot write to run" in said
    assert "railbird resume run" in said
    assert "Traceback" not in said
    assert answer(railbird("resume", "run", "--json"))["standings"] == undisturbed


def test_an_extended_run_is_the_longer_run_with_intervals_that_allow_for_looking(tmp_path):
    options = {"seed": 2, "game_hands": 100, "raw": True}
    tournaments.cash("random", "station", hands=12_345, out=tmp_path / "short", **options)
    extended = tournaments.resume(tmp_path / "short", hands="50k")
    straight = tournaments.cash("random", "station", hands=50_000, out=tmp_path / "long", **options)
    assert (extended.hands, extended["random"].value) == (50_000, straight["random"].value)
    assert extended["random"].low < straight["random"].low
    with pytest.raises(InputError, match="has 50,000 already"):
        tournaments.resume(tmp_path / "short", hands=1000)


@pytest.mark.parametrize("edited", ["mine.py", "helper.py"])
def test_a_changed_bot_is_not_resumed(tmp_path, edited):
    (tmp_path / "helper.py").write_text("LIMIT = 1\n")
    bot = write_bot(tmp_path, "helper.LIMIT", top="import helper")
    tournaments.match(bot, "bob", games=10, out=tmp_path / "run")
    with (tmp_path / edited).open("a") as file:
        file.write("LIMIT = 2\n")
    with pytest.raises(InputError, match=f"has changed.*{edited}"):
        tournaments.resume(tmp_path / "run", games=20)


def newer(file):
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version=99")


def altered(statement):
    def alter(file):
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(statement)

    return alter


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (newer, "format version 99, which is newer"),
        (lambda file: file.write_bytes(file.read_bytes()[:5000]), "damaged"),
        (lambda file: file.write_bytes(b"not a database" * 100), "damaged"),
        (lambda file: file.write_bytes(b""), "damaged"),
        (altered("UPDATE facts SET json = replace(json, '100', '101')"), "damaged"),
        (altered("DELETE FROM batches WHERE number = 3"), "damaged"),
        (altered("UPDATE batches SET outcomes = x'00' WHERE number = 3"), "damaged"),
    ],
)
def test_a_newer_or_damaged_run_is_refused_and_left_as_it_is(tmp_path, harm, message):
    run = tournaments.match("bob", "station", games=100, out=tmp_path / "run").run
    harm(run / "run.sqlite")
    before = {file: file.read_bytes() for file in run.iterdir()}
    with pytest.raises(InputError, match=message):
        tournaments.resume(run, games=200)
    assert {file: file.read_bytes() for file in run.iterdir()} == before
