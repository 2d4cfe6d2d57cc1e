import shlex

import pytest

from tests.command import started
from tests.tournaments.running.processes import answer, row, write_bot

MATCH = ("match", "mine.py", "random", "--games", 40, "--seed", 3, "--stack", 20, "--json")
RARELY = "if spot.hand_class % 20 == 0 and spot.street == 0:"


def test_an_exception_is_counted_logged_once_and_can_be_played_again(railbird, tmp_path):
    write_bot(tmp_path, f"{RARELY} {{}}['missing']")
    result = answer(railbird(*MATCH, "--out", "run"))
    assert (result["games"], result["complete"]) == (40, True)
    assert row(result, "mine.py")["faults"] > 1
    assert row(result, "random")["faults"] == 0
    log = (tmp_path / "run/run.log").read_text()
    assert log.count("Traceback") == 1
    assert log.count('File "') == log.count('mine.py", line 7, in act') == 1
    command = shlex.split(log.split("Play it again: railbird ")[1].splitlines()[0])
    again = railbird(*command)
    assert again.returncode == 0
    assert "KeyError: 'missing'" in again.stdout
    with started(tmp_path, *command, "--pdb", stdin=-1) as debugger:
        assert "(Pdb) (0, 0)" in debugger.communicate("p spot.hand_class % 20, spot.street\nc\n")[0]


def test_strict_stops_at_the_first_fault_in_game_order(railbird, tmp_path):
    write_bot(tmp_path, "if spot.hand_class == 0: sys.exit(0)")
    first = answer(railbird(*MATCH))["first_faults"][0]
    for workers in (1, 3):
        strict = railbird(*MATCH, "--strict", "--workers", workers)
        assert not answer(strict, status=1)["complete"]
        assert f"mine.py, game {first['game']}, hand {first['hand']}: SystemExit" in strict.stderr


KILLERS = {
    "loop": ("while True: pass", "", "time limit"),
    "loop in C": ("re.match('(a+)+b', 'a' * 99)", "", "time limit"),
    "compiled loop": ("while spot.random() < 2: pass", "@compiled", "time limit"),
    "segfault": ("ctypes.string_at(0)", "", "crash"),
    "exit": ("os._exit(0)", "", "crash"),
    "kill": ("os.kill(os.getpid(), 9)", "", "crash"),
    "memory": ("hoard = [b'x' * 10**6 for _ in range(10**4)]", "", "memory"),
}


@pytest.mark.slow
@pytest.mark.parametrize("killer", KILLERS)
def test_a_bot_that_costs_its_process_is_blamed_and_then_sits_out(railbird, tmp_path, killer):
    statement, decorator, kind = KILLERS[killer]
    limits = ("--memory-limit", 0.15, "--time-limit", 0.4 if kind == "time limit" else 60)
    write_bot(tmp_path, f"{RARELY}\n    {statement}", decorator=decorator)
    result = answer(railbird(*MATCH, *limits, "--workers", 2, "--out", "run"))
    mine = row(result, "mine.py")
    assert (result["games"], mine["fault_kinds"], mine["sat_out"]) == (40, {kind: 3}, True)
    assert row(result, "random")["faults"] == 0
    assert "sat out" in result["notes"][-1]

    # The twin folds at those three calls and ever after, in one process that plays games in order.
    write_bot(
        tmp_path,
        f"if len(MET) == 3: return spot.fold()\n{RARELY}\n    MET.append(1)\n    return spot.fold()",
        "twin.py",
        top="MET = []",
    )
    twin = answer(railbird("match", "twin.py", *MATCH[2:], "--workers", 1))
    assert (row(twin, "twin.py")["wins"], twin["hands"]) == (mine["wins"], result["hands"])
    assert railbird("debug", "run", "--game", result["first_faults"][0]["game"]).returncode == 0


def test_a_bot_that_crashes_without_repeating_itself_still_ends(railbird, tmp_path):
    write_bot(
        tmp_path,
        "if os.urandom(1)[0] < 8: os._exit(1)\nif os.urandom(1)[0] < 128: return spot.fold()",
    )
    result = answer(railbird(*MATCH))
    assert result["complete"]
    assert row(result, "mine.py")["sat_out"]


def test_a_bot_that_hangs_as_it_is_built_or_told_is_blamed_too(railbird, tmp_path):
    path = write_bot(tmp_path, "pass", top="BUILT = []")
    path.write_text(
        path.read_text()
        + "    def prepare(self):\n        if BUILT: os._exit(1)\n        BUILT.append(1)\n"
    )
    assert row(answer(railbird(*MATCH)), "mine.py")["fault_kinds"] == {"crash": 3}


def test_slow_work_off_the_clock_is_no_fault(railbird, tmp_path):
    body = "if not DONE:\n    with off_the_clock(): DONE.append(time.sleep(1))"
    write_bot(tmp_path, body, top="from harness import off_the_clock\nDONE = []")
    assert not answer(railbird(*MATCH, "--time-limit", 0.5))["first_faults"]


def test_what_a_bot_prints_goes_to_the_log_within_a_cap(railbird, tmp_path):
    body = """
        print("\\x1b[2Jfrom python")
        os.write(1, b"from the descriptor\\n")
        print("on stderr", "x" * 3000, file=sys.stderr)
        logging.getLogger("mine").warning("logged")
        """
    write_bot(tmp_path, body, top="print('at import'); os.system('echo from a shell')")
    finished = railbird(*MATCH, "--out", "run")
    assert answer(finished)["complete"]
    log = (tmp_path / "run/run.log").read_text()
    for text in ("from python", "from the descriptor", "on stderr", "at import", "from a shell"):
        assert text in log
        assert text not in finished.stderr
    assert "\x1b" not in log
    assert "the cap" in log
    assert len(log) < 1_100_000
