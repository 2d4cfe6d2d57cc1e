"""A bot in a process of its own answers for its time and memory, and never for a failure of ours."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import tournaments
from evaluator.errors import InputError, Outage
from harness.processes import mounts, sandbox
from tests.command import environment
from tests.harness.programs.test_sandbox import BOT, body, cash, needs_bubblewrap, notes, write
from tests.tournaments.running.test_stored_runs import hands_digest, kept  # noqa: F401

SANDBOX = pytest.param({"sandbox": True}, marks=needs_bubblewrap, id="sandbox")
APART = [pytest.param({"isolate": True}, id="isolate"), SANDBOX]

HOARDER = """
from harness import Bot

class Hoarder(Bot):
    def prepare(self):
        self.history = []

    def act(self, spot):
        self.history.append(b"x" * 60_000)
        return spot.call()
"""


def blame(result):
    return {it["bot"]: (it["fault_kinds"], it["sat_out"]) for it in result.to_json()["standings"]}


@pytest.mark.slow
@pytest.mark.parametrize("how", APART)
def test_a_bot_that_hoards_over_many_quick_calls_is_blamed_alone(how):
    bots = write("hoarder.py", HOARDER), write("calm.py", body(BOT, "pass"))
    result = cash(*bots, hands=2_000, game_hands=2_000, memory_limit=0.25, strikes=1, **how)
    assert blame(result) == {"hoarder.py": ({"memory": 1}, True), "calm.py": ({}, False)}


@pytest.mark.slow
def test_a_slow_leak_is_cured_by_a_new_process():
    leak = "KEPT = []\n" + body(
        BOT, "KEPT.append(b'x' * 1_000_000); __import__('time').sleep(0.025)"
    )
    options = {"hands": 80, "game_hands": 2, "memory_limit": 0.25, "record": True}
    result = cash(write("leak.py", leak), "station", isolate=True, **options)
    assert "is lost: used more than the memory_limit" in (result.run / "run.log").read_text()
    assert not result.faults


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="memfd is Linux's")
@pytest.mark.parametrize("how", [pytest.param({}, id="in the worker"), *APART])
def test_memory_that_is_held_in_nameless_files_counts(how):
    code = """
        import os, time
        for file in [os.memfd_create("kept") for _ in range(3)]:
            os.write(file, b"1" * 100_000_000)
        time.sleep(0.5)
    """
    result = cash(write("hog.py", body(BOT, code)), "station", memory_limit=0.25, strikes=1, **how)
    assert blame(result) == {"hog.py": ({"memory": 1}, True), "station": ({}, False)}


@needs_bubblewrap
def test_memory_that_no_process_would_own_is_refused():
    code = """
        import ctypes
        libc = ctypes.CDLL(None, use_errno=True)
        return spot.call().with_note(f"{libc.shmget(0, 4096, 0o600)} {libc.msgget(0, 0o600)}")
    """
    result = cash(write("mine.py", body(BOT, code)), "station", sandbox=True, record=True)
    assert notes(result)[0][1] == "-1 -1"


DAWDLER = """
import asyncio, time
from harness import Bot, off_the_clock

with off_the_clock():
    time.sleep(1)

class Dawdler(Bot):
    {} act(self, spot):
        with off_the_clock():
            {}(2)
        return spot.call()
"""


@pytest.mark.slow
@pytest.mark.parametrize("words", [("def", "time.sleep"), ("async def", "await asyncio.sleep")])
@pytest.mark.parametrize(
    "how", [SANDBOX, {"strict_clock": True}, {"strict_clock": True, "isolate": True}], ids=str
)
def test_a_strict_clock_stops_only_for_loading(how, words):
    bot = write("dawdler.py", DAWDLER.format(*words))
    result = cash(bot, "folder", hands=2, time_limit=0.5, strikes=1, **how)
    assert {(it.bot, it.kind) for it in result.faults} == {(0, "time limit")}


@pytest.mark.slow
@needs_bubblewrap
def test_a_guests_import_for_each_game_is_loading_too():
    guest = "import time; time.sleep(1)\ndef decide(state): return {'action': 'call'}"
    result = cash(write("guest.py", guest), "station", game_hands=1, time_limit=0.5, sandbox=True)
    assert not result.faults


@pytest.mark.slow
@needs_bubblewrap
def test_a_run_of_version_2_whose_bot_stopped_its_clock_in_the_sandbox_plays_again(kept):  # noqa: F811
    assert hands_digest(kept("sandboxed")) == "77da2e1f1018c1fd"


@pytest.mark.slow
@needs_bubblewrap
def test_a_check_in_the_sandbox_keeps_the_same_clock():
    bot = write("dawdler.py", DAWDLER.format("def", "time.sleep"))
    report = tournaments.check(bot, hands=1, time_limit=0.5, sandbox=True)
    assert [it.kind for it in report.faults] == ["time limit"]


@pytest.mark.parametrize("how", APART)
def test_a_bot_that_dies_as_it_loads_is_to_blame(how):
    with pytest.raises(InputError, match=r"dies\.py failed while it was loading") as refusal:
        cash("station", write("dies.py", "import os; os._exit(1)"), **how)
    assert (type(refusal.value), refusal.value.culprit) == (InputError, 1)


@needs_bubblewrap
def test_but_not_if_no_bot_could_load(monkeypatch):
    assert not sandbox.why_no_sandbox()
    without_us = tuple(it for it in mounts.installed() if it.name != "harness")
    monkeypatch.setattr(mounts, "installed", lambda: without_us)
    with pytest.raises(Outage, match=r"(?s)without a bot.*No module named 'harness") as refusal:
        cash(write("mine.py", body(BOT, "pass")), "station", sandbox=True)
    assert refusal.value.culprit is None


@pytest.mark.slow
@needs_bubblewrap
def test_nor_if_the_sandbox_fails_in_the_middle_of_a_run(tmp_path, monkeypatch):
    script = f'#!/bin/sh\n[ -e {tmp_path}/runs ] && exit 1\nexec {shutil.which("bwrap")} "$@"'
    Path(write("bin/bwrap", script)).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(tournaments.RunError, match="without a bot") as stop:
        cash(write("mine.py", body(BOT, "pass")), "station", sandbox=True, duplicate=True)
    assert isinstance(stop.value.__cause__, Outage)
    assert not stop.value.result.faults


@pytest.mark.slow
@needs_bubblewrap
def test_a_python_that_is_reached_by_links_starts_and_shows_nothing_beside_them(tmp_path):
    private = Path(write("home/.local/bin/private", "")).absolute()
    (link := private.with_name("python3")).symlink_to(Path(sys.executable).resolve())
    subprocess.run([link, "-m", "venv", "--without-pip", "venv"], check=True)
    (packages,) = Path("venv/lib").glob("*/site-packages")
    packages.rmdir()
    packages.symlink_to(sysconfig.get_path("purelib"))
    write("mine.py", body(BOT, f"assert not __import__('os').path.exists({str(private)!r})"))
    script = (
        "import tournaments as t; print(t.cash('mine.py', 'bob', hands=2, sandbox=True).faults)"
    )
    said = subprocess.check_output([tmp_path / "venv/bin/python", "-c", script], env=environment())
    assert said.strip() in (b"[]", b"()")


@pytest.mark.parametrize(
    ("said", "remedy"),
    [
        ("setting up uid map: Permission denied", "AppArmor.*apparmor_parser"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor.*apparmor_parser"),
        ("No permissions to create new namespace", "user.max_user_namespaces"),
        ("Unknown option --disable-userns", "0.8 or later"),
    ],
)
def test_a_bubblewrap_that_fails_is_explained_by_its_cause(said, remedy, tmp_path, monkeypatch):
    Path(write("bin/bwrap", f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1")).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(Outage, match=f"{said}.*{remedy}") as refusal:
        cash("station", "bob", sandbox=True)
    assert ("apt install" in str(refusal.value)) == ("Unknown" in said)
