"""The supervisor, and what stands in for Linux's own calls on a Mac."""

import os
import signal
import subprocess
import time
from contextlib import closing

import psutil
import pytest

from evaluator.jit.records import new_record
from harness.engine.table import Table
from harness.processes.child import Broken
from harness.processes.limits import Limits
from harness.processes.process import handling_interrupts, on_failure
from harness.processes.supervisor import Lost, Supervisor
from tests.command import ROOT, started
from tests.tournaments.running.processes import (
    all_gone,
    answer,
    descendants,
    row,
    wait_until,
    write_bot,
)

# Python imports this as it starts, in every process of a run.
LIKE_A_MAC = """
import fcntl, os
del fcntl.F_SETSIG, os.sched_getaffinity, os.sched_setaffinity
def fork(): raise AssertionError("fork was forced")
os.fork = fork
"""


@pytest.fixture
def like_a_mac(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(LIKE_A_MAC)
    return {"PYTHONPATH": f"{tmp_path / 'site'}:{ROOT}", "RAILBIRD_START_METHOD": "spawn"}


def job(parent, statement):
    table = new_record(Table, parent.memory)
    parent.count_memory_from_now()
    table.called, table.game, table.calls = 3, 7, 11
    print("printed")
    exec(statement, {"os": os, "time": time})


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("time.sleep(600)", "time limit"),
        ("os._exit(5)", "crash"),
        ("time.sleep(0.3); hoard = b'x' * 400_000_000; time.sleep(20)", "memory"),
    ],
)
def test_a_loss_names_the_call_that_was_under_way(statement, kind):
    printed, limits = [], Limits(0.3 if kind == "time limit" else 0, 0.2)
    with closing(
        Supervisor(job, statement, limits=limits, name="child", on_output=printed.append)
    ) as child:
        lost = next(child.messages())
    assert isinstance(lost, Lost)
    assert (lost.fault.kind, lost.fault.bot, lost.fault.game, lost.fault.call) == (kind, 3, 7, 11)
    assert "".join(printed) == "printed"
    assert child.process.status(0) is not None


def test_our_own_failure_is_no_bots_fault():
    with closing(Supervisor(job, "time.nothing", limits=Limits(0, 0), name="child")) as child:
        broken = next(child.messages())
    assert (type(broken), "AttributeError" in broken.account) == (Broken, True)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--isolate"]])
def test_a_run_needs_neither_fork_nor_linux(railbird, tmp_path, like_a_mac, flags):
    write_bot(tmp_path, "if spot.hand_number == 2: os._exit(1)")
    (tmp_path / "pusher.py").write_text(
        "from harness import PushFoldBot\nclass Pusher(PushFoldBot):\n"
        "    def shove_chance(self, spot): return spot.preflop_equity"
    )
    command = "match", "mine.py", "pusher.py", "--games", 12, "--stack", 20, "--seed", 4, *flags
    usual, there = (answer(railbird(*command, "--json", env=it)) for it in (None, like_a_mac))
    assert there["standings"] == usual["standings"]
    assert row(there, "mine.py")["faults"]


def test_check_needs_neither_fork_nor_linux(railbird, tmp_path, like_a_mac):
    write_bot(tmp_path, "os._exit(1)")
    found = answer(railbird("check", "mine.py", "--json", env=like_a_mac), status=1)
    assert [fault["kind"] for fault in found["faults"]] == ["crash"]


def test_a_worker_in_machine_code_dies_with_its_parent_without_linux(tmp_path, like_a_mac):
    write_bot(tmp_path, "open('busy', 'w').close(); re.match('(a+)+b', 'a' * 99)")
    command = "match", "mine.py", "station", "--time-limit", 0, "--workers", 1
    with started(tmp_path, *command, env=like_a_mac) as run:
        wait_until((tmp_path / "busy").exists)
        workers = descendants(run)
    assert workers
    wait_until(lambda: all_gone(workers), 20)


def start_others_without_end(parent, mark):
    while True:
        subprocess.Popen(["sleep", mark], start_new_session=True)
        parent.send(None)


def test_a_child_that_is_busy_starting_others_leaves_none_behind():
    mark = f"20.{os.getpid()}"
    for _ in range(5):
        with closing(
            Supervisor(start_others_without_end, mark, limits=Limits(0, 0), name="busy")
        ) as child:
            next(child.messages())
    sleepers = [
        it for it in psutil.process_iter(["cmdline"]) if it.info["cmdline"] == ["sleep", mark]
    ]
    wait_until(lambda: all_gone(sleepers), 5)


def test_interrupts_go_to_the_handler_only_within_the_block():
    heard, before = [], signal.getsignal(signal.SIGTERM)
    with handling_interrupts(lambda number, frame: heard.append(number)):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGTERM)
    assert heard == [signal.SIGINT, signal.SIGTERM]
    assert signal.getsignal(signal.SIGTERM) is before


def test_cleaning_up_happens_only_after_a_failure_which_goes_on():
    cleaned = []
    with on_failure(lambda: cleaned.append("passed")):
        pass
    with pytest.raises(SystemExit), on_failure(lambda: cleaned.append("failed")):
        raise SystemExit
    assert cleaned == ["failed"]
