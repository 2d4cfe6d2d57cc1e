"""A real scheduler and two real workers, all on loopback."""

import contextlib
import json
import logging
import os
import pickle
import shutil
import socket
import subprocess
import sys
import types
from pathlib import Path

import pytest

import tournaments
from evaluator import InputError
from evaluator.jit.cache import OUR_PACKAGES
from tests.command import ROOT, environment, started
from tests.tournaments.running.processes import (
    all_gone,
    answer,
    descendants,
    row,
    stored_games,
    wait_until,
    write,
    write_bot,
)
from tournaments.running.cluster import parcel, pool
from tournaments.running.pool import first_worker
from tournaments.running.spec import Spec
from tournaments.running.worker import WorkerSetup

pytestmark = pytest.mark.slow
distributed = pytest.importorskip("distributed")
OPTIONS = ("--games", 400, "--seed", 6, "--stack", 20, "--json")


@contextlib.contextmanager
def dask(*arguments, cwd, env=None):
    command = [
        sys.executable,
        "-P",
        "-m",
        "dask",
        *arguments,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    command += ["--dashboard-address", "127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=cwd, env=environment(**env or {}), **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack, self.workers = folder, stack, []
        file = folder / "scheduler.json"
        self.scheduler = stack.enter_context(
            dask("scheduler", "--port", "0", "--scheduler-file", str(file), cwd=folder)
        )
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def add_worker(self, env=None):
        expected = len(self.client.nthreads()) + 1
        command = "worker", self.address, "--nthreads", "1", "--no-nanny"
        worker = self._stack.enter_context(dask(*command, cwd=self.folder, env=env))
        self.client.wait_for_workers(expected, timeout=120)
        self.workers.append(worker)

    def keep_workers(self, count):
        alive = [worker for worker in self.workers if worker.poll() is None]
        for worker in alive[count:]:
            worker.kill()
        self.workers = alive[:count]
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))
        while len(self.workers) < count:
            self.add_worker()


@pytest.fixture(scope="module")
def bare_cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("elsewhere"), stack)


@pytest.fixture
def cluster(bare_cluster):
    """The module's one scheduler, with two workers again whatever the last test did to them."""
    bare_cluster.keep_workers(2)
    return bare_cluster


def test_a_cluster_that_cannot_play_is_refused_before_a_run_exists(
    bare_cluster, railbird, tmp_path
):
    def refusal(address):
        finished = railbird("match", "bob", "station", "--cluster", address, env={})
        assert (finished.returncode, "Traceback" in finished.stderr) == (2, False)
        assert not (tmp_path / "runs").exists()
        return finished.stderr

    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert "cannot reach" in refusal(f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
    bare_cluster.keep_workers(0)
    assert "no workers" in refusal(bare_cluster.address)
    other = bare_cluster.folder / "other"
    for package in OUR_PACKAGES:
        shutil.copytree(ROOT / package, other / package)
    (other / "bots/bob.py").write_text("# Edited.\n" + (ROOT / "bots/bob.py").read_text())
    bare_cluster.add_worker({"PYTHONPATH": os.fspath(other)})
    refused = refusal(bare_cluster.address)
    bare_cluster.keep_workers(0)
    assert "has Railbird version" in refused


def test_another_python_is_refused_before_anything_is_sent(cluster, monkeypatch):
    monkeypatch.setattr(pool, "sys", types.SimpleNamespace(version_info=(3, 99)))
    monkeypatch.setattr(distributed.Client, "run", lambda *_, **__: pytest.fail("it was sent"))
    with pytest.raises(
        InputError, match=r"the scheduler .* runs Python 3\.\d+, and this is Python 3\.99"
    ):
        pool.check_cluster(cluster.address)


def test_drawn_tables_with_carried_stacks_come_out_as_they_do_here(cluster, railbird):
    command = "run", "fullhouse", "--games", 6, "--seed", 1, "--json"
    there = answer(railbird(*command, "--cluster", cluster.address))
    assert there["standings"] == answer(railbird(*command))["standings"]


def test_data_travel_with_a_bot(cluster, railbird, tmp_path):
    """The copies lie elsewhere, so a file that was left behind would be a fault."""
    top = "from harness import data_file; HERE = os.path.dirname(__file__); data_file('../far')"
    body = """
        name = "/often" + ".txt" if spot.hand_number < 3 else f"/../far/{spot.hand_class % 2}.txt"
        limit = float(open(HERE + name).read())
        if spot.hand_class == 168: limit = float(open("seldom.txt").read())
        if spot.preflop_equity < limit: return spot.fold()
        """
    write_bot(tmp_path, body, "home/mine.py", top=top)
    write(tmp_path, home__often_txt="0.5", far__0_txt="0.4", far__1_txt="0.6", seldom_txt="1")
    command = "match", "home/mine.py", "random", *OPTIONS
    result = answer(railbird(*command, "--cluster", cluster.address, env={}))
    assert (result["standings"], result["first_faults"]) == (
        answer(railbird(*command))["standings"],
        [],
    )


def test_a_file_too_large_to_send_must_be_on_every_machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(parcel, "MAX_PARCEL_BYTES", 1000)
    write_bot(tmp_path, "pass", top="open('model.bin').read()")
    write(tmp_path, model_bin="x" * 2000)
    spec = Spec({"format": "match", "bots": ["mine.py", "bob"]})
    packed = parcel.Parcel.of(first_worker(WorkerSetup(spec)))
    packed.unpack(tmp_path / "there")
    assert Path("model.bin").read_text() == "x" * 2000
    write(tmp_path, model_bin="another")
    with pytest.raises(InputError, match=r"model\.bin is not sent"):
        packed.unpack(tmp_path / "elsewhere")


def test_nor_is_a_file_sent_that_holds_a_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path, "pass", top="os.environ['BOT_KEY'] = open('.env').read().split('=')[1]")
    (tmp_path / ".env").write_text("BOT_KEY=sk-kept-at-home")
    spec = Spec({"format": "match", "bots": ["mine.py", "bob"]})
    packed = parcel.Parcel.of(first_worker(WorkerSetup(spec)))
    assert b"sk-kept-at-home" not in pickle.dumps(packed)
    (tmp_path / ".env").unlink()
    with pytest.raises(InputError, match=r"\.env is not sent, since it holds a key"):
        packed.unpack(tmp_path / "elsewhere")


@pytest.mark.parametrize("how", [[], ["--isolate"]])
def test_a_file_that_was_left_behind_stops_the_run_and_changes_no_result(
    cluster, railbird, tmp_path, how
):
    body = """
        name = f"charts/{spot.hand_class}.txt"
        if os.path.exists(name) and open(name).read(): return spot.fold()
        """
    write_bot(tmp_path, body)
    write(tmp_path, charts__168_txt="fold")
    command = "match", "mine.py", "random", *OPTIONS, *how
    stopped = railbird(*command, "--cluster", cluster.address, env={})
    assert stopped.returncode == 1
    assert f"{tmp_path}/charts/168.txt, which was not sent" in stopped.stderr


def test_a_bots_log_records_reach_the_callers_handlers(cluster, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path, "logging.getLogger('mine').debug('hand %d', spot.hand_number)")
    caplog.set_level(logging.DEBUG, "mine")
    tournaments.cash("mine.py", "folder", hands=8, game_hands=2, seed=1)
    at_home = sorted(it.getMessage() for it in caplog.records if it.name == "mine")
    caplog.clear()
    tournaments.cash("mine.py", "folder", hands=8, game_hands=2, seed=1, cluster=cluster.address)
    far = [it for it in caplog.records if it.name == "mine"]
    far = [it for it in far if it.process != far[0].process]  # that tried one game here
    assert sorted(it.getMessage() for it in far) == at_home != []


def test_bad_bots_do_not_take_the_cluster_down(cluster, railbird, tmp_path):
    body = """
        if spot.hand_class == 1: print("about to crash"); ctypes.string_at(0)
        while spot.hand_class == 2: pass
        if spot.hand_class % 9 == 3: 1 / 0
        """
    write_bot(tmp_path, body)
    command = "match", "mine.py", "random", *OPTIONS, "--time-limit", 1
    result = answer(railbird(*command, "--out", "run", "--cluster", cluster.address, env={}))
    assert result["standings"] == answer(railbird(*command))["standings"]
    assert row(result, "mine.py")["sat_out"]
    assert f'File "{tmp_path / "mine.py"}"' in (tmp_path / "run/run.log").read_text()
    assert [worker.poll() for worker in cluster.workers] == [None, None]
    wait_until(
        lambda: all_gone([it for worker in cluster.workers for it in descendants(worker)]), 30
    )


def test_a_cluster_plays_the_local_run_with_files_it_cannot_see_and_a_worker_lost(
    cluster, railbird, tmp_path
):
    home, hold = tmp_path / "home", tmp_path / "hold"
    body = f"""
        while spot.hand_class == 0 and os.path.exists({str(hold)!r}): time.sleep(0.01)
        if spot.preflop_equity > helper.LIMIT: return spot.all_in()
        """
    write_bot(tmp_path, body, "home/mine.py", top="import helper")
    (home / "helper.py").write_text("LIMIT = 0.55\n")
    command = "match", "home/mine.py", "random", *OPTIONS, "--time-limit", 0
    local = answer(railbird(*command))
    hold.touch()
    with started(tmp_path, *command, "--out", "run", "--cluster", cluster.address) as process:
        wait_until(lambda: stored_games(tmp_path / "run") or process.poll() is not None)
        shutil.rmtree(home)  # so the worker that joins below cannot have read it from disk
        wait_until(lambda: all(descendants(worker) for worker in cluster.workers))
        orphans = [each for worker in cluster.workers for each in descendants(worker)]
        cluster.add_worker()
        for worker in cluster.workers[:2]:
            worker.kill()
            worker.wait()
        hold.unlink()
        printed, said = process.communicate()
    assert process.returncode == 0, said
    result = json.loads(printed)
    assert (result["standings"], result["hands"]) == (local["standings"], local["hands"])
    wait_until(lambda: all_gone(orphans), 60)


def test_a_lost_scheduler_ends_the_run_and_it_resumes_at_home(bare_cluster, railbird, tmp_path):
    cluster = bare_cluster  # this ends it, so it is the last test
    cluster.keep_workers(1)
    write_bot(
        tmp_path,
        f"while spot.hand_class == 0 and os.path.exists({str(tmp_path / 'hold')!r}): time.sleep(0.01)",
    )
    command = "match", "mine.py", "random", *OPTIONS, "--time-limit", 0
    (tmp_path / "hold").touch()
    with started(tmp_path, *command, "--out", "run", "--cluster", cluster.address) as process:
        wait_until(lambda: stored_games(tmp_path / "run"))
        cluster.client.close()
        cluster.scheduler.kill()
        said = process.communicate()[1]
    assert (process.returncode, "is lost" in said, "Traceback" in said) == (1, True, False), said
    (tmp_path / "hold").unlink()
    assert (
        answer(railbird("resume", "run", "--json"))["standings"]
        == answer(railbird(*command))["standings"]
    )
