"""A fault is its owner's, and what a bot starts at import is its own and ends with it."""

import os
import signal
import sys
import time

import psutil
import pytest

import tournaments
from tests.command import started
from tests.tournaments.running.processes import (
    all_gone,
    answer,
    descendants,
    row,
    wait_until,
    write,
    write_bot,
)

LENGTHS = {
    "match": ("--games", 4, "--stack", 60),
    "cash": ("--hands", 40, "--game-hands", 20),
    "league": ("--games", 4, "--stack", 60),
    "mtt": ("--games", 4, "--stack", 60, "--blinds", "1/2"),
}
POOL = "from concurrent.futures import ThreadPoolExecutor\nPOOL = ThreadPoolExecutor(1); POOL.submit(int).result()"


def blame(result):
    return {it["bot"]: (it["fault_kinds"], it["sat_out"]) for it in result["standings"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("either_way", "format"),
    [*(("fork", it) for it in LENGTHS), ("spawn", "match")],
    indirect=["either_way"],
)
def test_memory_is_charged_to_the_bot_in_whose_calls_it_grew(either_way, tmp_path, format):
    write_bot(tmp_path, "KEPT.append(b'x' * 10_000_000)", "hog.py", top="KEPT = []")
    # It is the one that is running whenever the parent looks.
    write_bot(tmp_path, "time.sleep(0.15 * (spot.hand_number < 2))", "slow.py")
    options = *LENGTHS[format], "--memory-limit", 0.05, "--seed", 1, "--workers", 1, "--json"
    result = answer(either_way(format, "hog.py", "slow.py", *options))
    assert blame(result) == {"hog.py": ({"memory": 3}, True), "slow.py": ({}, False)}


def test_a_forced_fault_lands_only_on_its_owner(tmp_path):
    body = """
        if spot.hand_number == 8 and not os.path.exists(MARK): os.mkdir(MARK); os._exit(1)
        if os.urandom(1)[0] & 1: return spot.fold()
        """
    for attempt in range(6):
        bot = write_bot(tmp_path, body, top=f"MARK = {str(tmp_path / f'crashed{attempt}')!r}")
        with pytest.warns(tournaments.FaultWarning):
            run = tournaments.cash(
                f"mine={bot}", "station", hands=30, record=True, out=tmp_path / str(attempt)
            )
        blamed = [it.seats[seat].name for it in tournaments.hands(run) for seat, _ in it.faults]
        assert (blamed, run["mine"].faults, run["station"].faults) == (["mine"], 1, 0)


def test_a_bot_that_fails_earlier_each_time_sits_out_with_its_faults(railbird, tmp_path):
    body = """
        if spot.hand_number == 40 - len(os.listdir("crashes")):
            os.mkdir(f"crashes/{os.getpid()}"); os._exit(1)
        """
    write_bot(tmp_path, body)
    (tmp_path / "crashes").mkdir()
    result = answer(railbird("cash", "mine.py", "station", "--hands", 50, "--json"))
    assert blame(result) == {"mine.py": ({"crash": 3}, True), "station": ({}, False)}


@pytest.mark.parametrize("format", LENGTHS)
def test_threads_started_at_import_work(either_way, tmp_path, format):
    write_bot(tmp_path, "POOL.submit(int).result()", top=POOL)
    result = answer(either_way(format, "mine.py", "bob", *LENGTHS[format], "--json"))
    assert blame(result)["mine.py"] == ({}, False)


@pytest.mark.slow
def test_they_work_when_isolated_replayed_and_checked(railbird, tmp_path):
    write_bot(tmp_path, "POOL.submit(int).result()", top=POOL)
    command = "match", "mine.py", "bob", "--games", 3, "--isolate", "--out", "run", "--json"
    assert row(answer(railbird(*command)), "mine.py")["faults"] == 0
    assert railbird("export", "run", "--to", "hands.phhs").returncode == 0
    assert answer(railbird("check", "mine.py", "--hands", 5, "--json"))["passed"]


def test_a_torch_model_plays_on_one_thread_in_each_worker(either_way, tmp_path):
    pytest.importorskip("torch")
    top = """
import torch
torch.manual_seed(1)
MODEL = torch.nn.Sequential(torch.nn.Linear(512, 512), torch.nn.ReLU(), torch.nn.Linear(512, 1))
MODEL(torch.ones(256, 512))
"""
    body = """
        assert torch.get_num_threads() == 1
        if MODEL(torch.full((64, 512), spot.preflop_equity)).sum() > 0: return spot.all_in()
        """
    write_bot(tmp_path, body, top=top)
    result = answer(either_way("match", "mine.py", "bob", "--games", 40, "--workers", 2, "--json"))
    assert blame(result)["mine.py"] == ({}, False)


@pytest.mark.slow
def test_time_in_which_the_machine_stood_still_is_nobodys(tmp_path):
    body = "if spot.hand_number == 3: os.makedirs('busy', exist_ok=True); time.sleep(0.3)"
    write_bot(tmp_path, body)
    command = "cash", "mine.py", "bob", "--hands", 5, "--time-limit", 1, "--json"
    with started(tmp_path, *command) as process:
        wait_until((tmp_path / "busy").exists)
        time.sleep(0.15)  # for the parent to see the call begin
        parent, *workers = [psutil.Process(process.pid), *descendants(process)]
        for each in (*workers, parent):
            each.send_signal(signal.SIGSTOP)
        time.sleep(2)
        for each in (parent, *workers):
            each.send_signal(signal.SIGCONT)
            time.sleep(0.15)
        printed, said = process.communicate(timeout=120)
    assert '"first_faults": []' in printed, said


def test_a_compiled_bot_that_allocates_and_raises_has_only_its_exceptions(railbird, tmp_path):
    body = """
        table = np.ones(200_000)
        if table[spot.hand_class] > 0: raise ValueError("no")
        """
    write_bot(tmp_path, body, top="import numpy as np", decorator="@compiled")
    command = "cash", "mine.py", "bob", "--hands", 2000, "--memory-limit", 0.2, "--workers", 1
    result = answer(railbird(*command, "--out", "run", "--json"))
    assert blame(result)["mine.py"] == ({"ValueError": 2000}, False)
    assert "is lost" not in (tmp_path / "run/run.log").read_text()


@pytest.mark.parametrize("failure", ["os._exit(1)", "sys.exit()"])
def test_a_bot_that_does_not_play_gets_no_pass(railbird, tmp_path, failure):
    write_bot(tmp_path, failure, "crash.py")
    options = "--against", "tag", "--seed", 1
    result = answer(railbird("compare", "crash.py", "maniac", *options, "--json"), 1)
    assert (result["verdict"], result["withheld"][:8]) == ("undecided", "crash.py")
    shown = railbird("compare", "tag", "crash.py", "--against", "maniac", "--seed", 1)
    assert (shown.returncode, "No verdict, since crash.py" in shown.stdout) == (3, True)


def test_nor_is_it_confirmed_as_a_sweeps_winner(railbird, tmp_path):
    source = """
        from harness import Bot
        class Mine(Bot):
            broken: bool = False
            def act(self, spot):
                return 1 / 0 if self.broken else spot.all_in()
        """
    write(tmp_path, mine_py=source)
    command = "sweep", "mine.py(broken=?)", "--values", "True,False", "--against", "tag"
    winner = answer(railbird(*command, "--hands", "30k", "--seed", 1, "--json"))["winner"]
    assert winner["parameters"] == {"broken": True}
    assert (winner["leads"][0]["low"] > 0, winner["confirmed"]) == (True, False)


def test_a_python_call_warns_of_faults_at_the_callers_line(tmp_path):
    bot = write_bot(tmp_path, "raise KeyError('no chart')")
    with pytest.warns(tournaments.FaultWarning, match="(?s)had 10\\..*no chart.*line 7") as said:
        tournaments.cash(bot, "bob", hands=10, out=tmp_path / "run")
    assert said[0].filename == __file__


LOOPING = """
    from harness import PushFoldBot
    class Mine(PushFoldBot):
        def shove_chance(self, spot):
            while True: pass
    """


@pytest.mark.parametrize("command", [("predict", "mine.py", "bob"), ("exploit", "mine.py")])
def test_a_solver_asks_under_the_limits(either_way, tmp_path, command):
    write(tmp_path, mine_py=LOOPING)
    refused = either_way(*command, "--stack", 20, "--time-limit", 0.3)
    assert refused.returncode == 2
    assert "mine.py failed, so there is no answer: took more than 0.3 s" in refused.stderr


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("time.sleep(600)", "took more than 1 s to load"),
        ("KEPT = b'x' * 300_000_000; time.sleep(600)", "memory_limit of 0.1 GB"),
        ("ctypes.string_at(0)", "signal 11"),
    ],
)
@pytest.mark.parametrize("command", ["match", "predict"])
def test_loading_is_held_to_the_limits(railbird, tmp_path, command, top, cause):
    write_bot(tmp_path, "pass", top=top)
    shorter = "import harness.processes.limits as it; it._LOADING_SECONDS = 1"
    limits = "--time-limit", 0.1 if "1 s" in cause else 5, "--memory-limit", 0.1
    refused = railbird(command, "mine.py", "bob", *limits, prelude=shorter)
    assert refused.returncode == 2
    assert "mine.py failed while it was loading" in refused.stderr
    assert cause in refused.stderr
    assert not (tmp_path / "runs").exists()


UNTIDY = """
import atexit, subprocess, threading
threading.Thread(target=time.sleep, args=[600]).start()
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
os.makedirs(f"children/{child.pid}")
atexit.register(print, "goodbye")
"""


def children(folder):
    found = [int(it.name) for it in (folder / "children").iterdir()]
    assert found
    return [psutil.Process(pid) for pid in found if psutil.pid_exists(pid)]


@pytest.mark.parametrize("format", LENGTHS)
def test_what_a_bot_starts_at_import_ends_with_the_run(either_way, tmp_path, format):
    write_bot(tmp_path, "pass", top=UNTIDY)
    command = format, "mine.py", "bob", *LENGTHS[format], "--out", "run", "--json"
    assert answer(either_way(*command))["complete"]
    assert "goodbye" in (tmp_path / "run/run.log").read_text()
    wait_until(lambda: all_gone(children(tmp_path)), 10)


@pytest.mark.slow
def test_and_with_every_other_command(railbird, tmp_path):
    write_bot(tmp_path, "pass", top=UNTIDY)
    answer(railbird("match", "mine.py", "bob", "--games", 2, "--out", "run", "--json"))
    assert answer(railbird("report", "run", "--json", env={}))
    assert answer(railbird("check", "mine.py", "--hands", 2, "--json", env={}))
    debugged = railbird("debug", "run", env={})
    assert (debugged.returncode, "goodbye" in debugged.stdout) == (0, False)
    wait_until(lambda: all_gone(children(tmp_path)), 10)


def test_a_log_has_what_was_so_at_the_call(either_way, tmp_path):
    top = "SEEN = {}\nclass Odd(Exception):\n    def __init__(self, a, b): super().__init__(a)"
    body = """
        SEEN["hand"] = spot.hand_number
        logging.info("seen %s", SEEN)
        logging.info("%s, %r", spot, Odd("odd", 2))
        """
    write_bot(tmp_path, body, top=top)
    answer(either_way("cash", "mine.py", "bob", "--hands", 4, "--out", "run", "--json"))
    log = (tmp_path / "run/run.log").read_text()
    assert all(f"seen {{'hand': {hand}}}" in log for hand in range(4))
    assert (log.count("Odd('odd')"), "Logging error" in log) == (log.count("seen {"), False)


def test_a_faults_words_stay_text(railbird, tmp_path):
    top = r"Odd = type('Odd\x1b[2J', (Exception,), {})"
    write_bot(tmp_path, r"raise Odd('\x1b[31m \ud800')", top=top)
    commands = [
        ("match", "mine.py", "bob", "--games", 2, "--out", "run"),
        ("match", "mine.py", "bob", "--strict"),
        ("report", "run", "--html", "--to", "page.html"),
        ("replay", "run"),
        ("debug", "run"),
        ("check", "mine.py", "--hands", 2),
    ]
    for command in commands:
        finished = railbird(*command)
        said = finished.stdout + finished.stderr
        assert ("\x1b" in said, "UnicodeEncodeError" in said) == (False, False), command
        assert finished.returncode == (command[0] == "check" or "--strict" in command), said
    assert "\x1b" not in (tmp_path / "page.html").read_text()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
@pytest.mark.parametrize("more", [(), ("--json",)])
def test_a_full_standard_output_gets_a_message(railbird, more):
    full = "import os; os.dup2(os.open('/dev/full', os.O_WRONLY), 1)"
    finished = railbird(
        "match", "bob", "station", "--games", 2, "--out", "run", *more, prelude=full
    )
    assert (finished.returncode, "Traceback" in finished.stderr) == (1, False)
    assert "No space left on device. The run is stored: railbird report run" in finished.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on address space is Linux's")
def test_three_hundred_push_fold_bots_fit_in_four_gigabytes(railbird):
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))"
    bots = [f"p{number}=shover('{1 + number / 4}%')" for number in range(300)]
    result = answer(railbird("mtt", *bots, "--games", 2, "--json", prelude=cap))
    assert (result["complete"], len(result["standings"])) == (True, 300)
