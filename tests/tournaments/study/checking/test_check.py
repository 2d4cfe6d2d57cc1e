import json

import psutil
import pytest

from evaluator import InputError
from harness.testing import make_spot
from tournaments.study.checking.api import check

HEADER = "import ctypes, os, sys\nfrom harness import *\n"


@pytest.fixture
def bot(tmp_path):
    """Writes a bot that runs these lines and then calls."""

    def write(*lines, mark="", more=""):
        body = "".join(f"        {line}\n" for line in (*lines, "return spot.call()"))
        path = tmp_path / "mine.py"
        path.write_text(
            f"{HEADER}{more}\n{mark}\nclass Mine(Bot):\n    def act(self, spot):\n{body}"
        )
        return str(path)

    return write


def spot_of(found):
    return eval(found.spot, {"make_spot": make_spot})


def test_a_sound_bot_passes_and_would_compile(bot):
    found = check(bot("if spot.random() < 0.3: return spot.raise_pot(1)"), hands=20)
    assert (found.passed, found.kind, found.compiles) == (True, "python", True)
    assert found.compiled_decides.same
    assert min(found.python_microseconds, found.compiled_microseconds) > 0
    assert all(tried.hands == 20 and tried.decisions for tried in found.scenarios)


def test_each_awkward_spot_comes_up_and_its_fault_can_be_made_again(bot):
    awkward = {
        "KeyError": "not spot.can_raise and spot.bet > spot.big_blind and spot.stack > spot.to_call"
        " and spot.statuses.count(ACTIVE) > 1",
        "IndexError": "spot.players == 10",
        "OSError": "spot.small_blind_seat < 0",
        "EOFError": "spot.status(spot.button) == EMPTY",
        "NameError": "spot.starting_stack < spot.big_blind",
        "TypeError": "not spot.has_blinds",
        "ValueError": "spot.big_blind_ante and len(spot.payouts) > 3",
    }
    found = check(bot(*(f"if {when}: raise {kind}('no')" for kind, when in awkward.items())))
    assert not found.passed
    assert {fault.kind for fault in found.faults} == set(awkward)
    assert sum(it.count for it in found.faults) == sum(it.faults for it in found.scenarios)
    for fault in found.faults:
        assert "mine.py" in fault.traceback
        assert eval(awkward[fault.kind], {"spot": spot_of(fault), "ACTIVE": 3, "EMPTY": 0})


@pytest.mark.parametrize(
    ("line", "kind", "words"),
    [
        ("while True: pass", "time limit", "more than 1 s"),
        ("ctypes.string_at(0)", "crash", "signal 11"),
        ("os._exit(3)", "crash", "status 3"),
    ],
)
def test_it_outlives_the_bot(bot, line, kind, words):
    before = set(psutil.Process().children(recursive=True))
    found = check(bot("if spot.players == 10:", f"    {line}"), hands=5, time_limit=1)
    (fault,) = found.faults
    assert (fault.kind, fault.scenario, spot_of(fault).players) == (kind, "ten seats", 10)
    assert words in fault.message
    assert line in fault.traceback or "_exit" in line
    assert (found.passed, found.complete) == (False, False)
    assert set(psutil.Process().children(recursive=True)) <= before


def test_runaway_memory_is_a_fault(bot):
    grows = bot("kept = [b'x' * 10**7 for _ in range(120)]", "while True: pass")
    found = check(grows, memory_limit=0.5, time_limit=60)
    assert [fault.kind for fault in found.faults] == ["memory"]


def test_a_crash_on_import_is_a_fault(bot):
    (fault,) = check(bot(more="ctypes.string_at(0)")).faults
    assert (fault.kind, fault.scenario) == ("crash", "loading")
    assert "mine.py" in fault.traceback


def test_state_that_outlasts_a_game_does_not_repeat(bot):
    lines = "SEEN.append(1)", "if len(SEEN) < 9: return spot.all_in()"
    found = check(bot(*lines, more="SEEN = []"), hands=10)
    assert (found.passed, found.faults, found.repeats.same) == (False, [], False)
    assert spot_of(found.repeats).can_raise


def test_not_compiling_fails_only_a_bot_that_is_marked(bot):
    line = "os.getcwd()"
    plain, marked = (check(bot(line, mark=mark), hands=5) for mark in ("", "@compiled"))
    assert (plain.passed, plain.compiles, marked.passed) == (True, False, False)
    assert line in plain.compile_error
    assert "remove @compiled" not in plain.compile_error


def test_an_overflow_makes_the_compiled_bot_decide_otherwise(bot):
    found = check(
        bot("if spot.pot << 62 > 1 << 62: return spot.all_in()", mark="@compiled"), hands=5
    )
    assert (found.compiles, found.compiled_decides.same, found.passed) == (True, False, False)


def test_bad_input_is_refused(bot):
    with pytest.raises(InputError, match="no bot 'tagg'"):
        check("tagg")
    with pytest.raises(InputError, match="does not import"):
        check(bot("def"))
    with pytest.raises(InputError, match="hands"):
        check("bob", hands=0)


def test_it_works_under_spawn(monkeypatch):
    monkeypatch.setenv("RAILBIRD_START_METHOD", "spawn")
    assert check("shover(range='AA')", hands=5).passed


def test_the_command(railbird, bot):
    done = railbird("check", "bob", "--hands", 5)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Passed.")
    assert "railbird cash bob regular@5 --stack 10bb" in done.stdout
    noisy = bot("print('chatter')", "sys.exit('bye')")
    done = railbird("check", noisy, "--hands", 5, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["passed"]) == (1, False)
    assert [fault["kind"] for fault in report["faults"]] == ["SystemExit"]
    assert "sys.exit('bye')" in railbird("check", noisy, "--hands", 5).stdout


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("if math.log(spot.bet) > 99: return spot.fold()", "ValueError"),
        ("if spot.pot > 3: return spot.raise_to(int(spot.pot * math.nan))", "ValueError"),
    ],
)
def test_an_error_that_machine_code_passes_over_is_found(bot, line, kind):
    found = check(bot(line, mark="@compiled", more="import math"), hands=10)
    assert (found.passed, found.faults[0].kind) == (False, kind)
    assert line in found.faults[0].traceback
