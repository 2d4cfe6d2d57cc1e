"""Bots that misbehave outside play, or towards the process that they are in."""

import multiprocessing

import numpy as np
import psutil
import pytest

import tournaments
from evaluator import InputError
from harness import Bot
from tests.tournaments.running.processes import all_gone, answer, row, wait_until, write_bot
from tournaments.running.store import Store

MATCH = ("match", "mine.py", "random", "--games", 30, "--seed", 3, "--stack", 20, "--json")
SOLVING = "multiprocessing.current_process().name.startswith('solver')"


def write_push_fold(folder, body):
    (folder / "mine.py").write_text(
        "import ctypes, multiprocessing, os, re\nfrom harness import PushFoldBot\nclass Mine(PushFoldBot):\n"
        f"    def shove_chance(self, spot):\n        {body}\n        return 1.0\n"
    )


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("os._exit(0)", "crash"),
        ("ctypes.string_at(0)", "crash"),
        ("re.match('(a+)+b', 'a' * 99)", "time limit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ],
)
def test_a_push_fold_bot_that_fails_when_probed_is_left_to_the_workers(
    railbird, tmp_path, statement, kind
):
    write_push_fold(tmp_path, f"if spot.hand_class % 5 == 0: {statement}")
    limit = 0.3 if kind == "time limit" else 60
    result = answer(railbird("match", "mine.py", "bob", *MATCH[3:], "--time-limit", limit))
    mine = row(result, "mine.py")
    assert (result["complete"], list(mine["fault_kinds"]), mine["predicted"]) == (
        True,
        [kind],
        None,
    )
    assert row(result, "bob")["faults"] == 0


def test_an_impure_push_fold_bot_is_still_refused(railbird, tmp_path):
    write_push_fold(tmp_path, "return os.urandom(1)[0] / 256")
    refused = railbird(*MATCH)
    assert (refused.returncode, "two answers" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    "body",
    [
        f"while {SOLVING}: pass",  # as at a stack that play never reaches
        f"if {SOLVING}: os._exit(1)",
        "if spot.hand_class % 2: 1 / 0",
    ],
)
def test_a_bad_bot_in_a_league_voids_only_its_own_predictions(railbird, tmp_path, body):
    write_push_fold(tmp_path, body)
    options = ("--games", 6, "--stack", 20, "--seed", 1, "--time-limit", 0.5)
    caller = "caller(range='22+,A2+,K2+,Q2+')"
    league = answer(railbird("league", "mine.py", caller, "bob", *options, "--json"))
    alone = answer(railbird("match", caller, "bob", *options, "--json"))
    predicted = [pairing["predicted"] for pairing in league["pairings"]]
    assert predicted == [None, None, pytest.approx(1 - row(alone, "bob")["predicted"])]
    assert bool(league["first_faults"]) == ("1 / 0" in body)


def test_a_hang_that_only_the_solver_meets_does_not_hold_up_the_shortstack_game(railbird, tmp_path):
    write_bot(tmp_path, f"while {SOLVING}: pass", top="import multiprocessing")
    bots = "--bot", "mine.py", "--bot", "station"
    result = answer(
        railbird("run", "shortstack", "--hands", 10, "--time-limit", 0.5, "--json", *bots)
    )
    assert (result["complete"], row(result, "mine.py")["predicted"]) == (True, None)


@pytest.mark.parametrize(
    ("statement", "top"),
    [
        ("print(1); sys.stdout.close()", "sys.stdout.close()"),
        ("sys.stdout = sys.stderr = None", "sys.stdout = None"),
        ("os.closerange(0, 3); print(1)", ""),
        ("os.chdir('/')", "os.chdir(os.path.dirname(os.getcwd()))"),
        ("threading.Thread(target=time.sleep, args=[600]).start()", "import threading"),
    ],
)
def test_meddling_with_the_process_changes_nothing(railbird, tmp_path, statement, top):
    write_bot(tmp_path, "pass")
    expected = answer(railbird(*MATCH))["standings"]
    write_bot(tmp_path, f"if spot.hand_class % 9 == 0: {statement}", top=top)
    assert answer(railbird(*MATCH, "--out", "run"))["standings"] == expected
    assert (tmp_path / "run/run.sqlite").exists()


@pytest.mark.parametrize(
    ("statement", "kind"),
    [("os.closerange(3, 4096)", "crash"), ("while True: print('x' * 999)", "time limit")],
)
def test_a_bot_that_cuts_or_floods_its_pipes_is_blamed(railbird, tmp_path, statement, kind):
    write_bot(tmp_path, f"if spot.hand_class % 9 == 0:\n    {statement}")
    result = answer(railbird(*MATCH, "--time-limit", 60 if kind == "crash" else 0.4))
    assert [row(result, bot)["fault_kinds"] for bot in ("mine.py", "random")] == [{kind: 3}, {}]


@pytest.mark.parametrize("then", ["pass", "while True: pass"])
def test_a_child_that_leaves_the_process_group_ends_with_the_run(railbird, tmp_path, then):
    body = f"""
        if not STARTED and not os.path.exists("children"):
            STARTED.append(subprocess.Popen(["sleep", "600"], start_new_session=True))
            with open("children", "a") as file: print(STARTED[0].pid, file=file)
            {then}
        """
    write_bot(tmp_path, body, top="import subprocess\nSTARTED = []")
    answer(railbird(*MATCH, "--time-limit", 0.5, "--workers", 1))
    children = map(int, (tmp_path / "children").read_text().split())
    alive = [psutil.Process(pid) for pid in children if psutil.pid_exists(pid)]
    wait_until(lambda: all_gone(alive), 10)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_memory_that_the_parent_holds_is_no_bots_fault(tmp_path):
    held = psutil.Process().memory_info().rss / 1e9
    result = tournaments.match(Tuned, "bob", games=300, memory_limit=held / 3, out=tmp_path)
    assert (result.complete, result.faults) == (True, [])
    assert "is lost" not in (tmp_path / "run.log").read_text()


class Tuned(Bot):
    limit: float = 0.5
    model: object = None

    def act(self, spot):
        return spot.all_in() if spot.preflop_equity > self.limit else spot.fold()


def test_a_run_opens_whatever_arguments_its_bots_were_given(tmp_path):
    bots = Tuned(limit=np.float64(0.6)), Tuned(model=np.arange(3))
    played = tournaments.match(*bots, games=10, out=tmp_path)
    assert played.bots == ["Tuned(limit=0.6)", "Tuned(model=<ndarray>)"]
    with Store.open(tmp_path) as store:
        assert store.result().to_json() == played.to_json()
    with pytest.raises(InputError, match="its model was a ndarray"):
        tournaments.resume(tmp_path, games=20)


def test_a_run_opens_whatever_its_bots_folder_is_called(tmp_path, monkeypatch):
    folder = tmp_path / 'Bob\'s "bots" (v=2)@home'
    write_bot(folder, "pass")
    monkeypatch.chdir(folder)
    tournaments.match("mine.py", "bob", games=5, out="run")
    assert tournaments.resume("run", games=10).games == 10
