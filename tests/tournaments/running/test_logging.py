"""What bots and the run log reaches the caller's own handlers."""

import logging
import subprocess
import sys

import pytest

import tournaments
from tests.command import environment
from tests.tournaments.running.processes import write_bot

LOGS = """
    if spot.hand_number == 0 and spot.street == 0:
        LOG.debug("thinking of %s", "calling", extra={"mood": "calm"})
        try:
            raise KeyError(os.environ["LOG_KEY"])
        except KeyError:
            LOG.exception("no chart")
    if spot.hand_number == 1:
        raise ValueError("hasty")
    """
TOP = "LOG = logging.getLogger('mine.brain'); os.environ['LOG_KEY'] = 'sk-' + '5' * 9"
PLAY = "tournaments.cash('mine.py', 'station', hands=2, seed=1, workers=2, out='run')"


@pytest.fixture(autouse=True)
def _with_the_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path, LOGS, top=TOP)


def script(text):
    words = [sys.executable, "-W", "ignore", "-c", f"import logging, tournaments\n{text}"]
    return subprocess.run(words, env=environment(), capture_output=True, text=True, check=True)


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize(
    "method",
    ["fork", *(pytest.param(it, marks=pytest.mark.slow) for it in ("forkserver", "spawn"))],
)
def test_each_record_comes_once_with_its_logger_level_and_traceback(
    caplog, monkeypatch, method, isolate
):
    monkeypatch.setenv("RAILBIRD_START_METHOD", method)
    caplog.set_level(logging.DEBUG)
    result = tournaments.cash("mine.py", "station", hands=2, seed=1, workers=2, isolate=isolate)
    thought, error = (it for it in caplog.records if it.name == "mine.brain")
    assert (thought.levelno, thought.getMessage()) == (logging.DEBUG, "thinking of calling")
    assert (thought.mood, thought.funcName, thought.filename) == ("calm", "act", "mine.py")
    assert (error.levelno, error.exc_text.splitlines()[-1]) == (
        logging.ERROR,
        "KeyError: '$LOG_KEY'",
    )
    (fault,) = (it for it in caplog.records if it.levelno == logging.WARNING)
    assert (fault.name, "ValueError: hasty" in fault.getMessage()) == ("railbird", True)
    assert "1 games are stored." in caplog.messages
    assert "DEBUG mine.brain: thinking of calling" in (result.run / "run.log").read_text()


def test_the_callers_levels_hold_but_the_runs_log_has_its_own(caplog):
    result = tournaments.cash("mine.py", "station", hands=2, seed=1)
    assert [it.levelname for it in caplog.records] == ["ERROR", "WARNING"]
    assert "INFO railbird: ready" in (result.run / "run.log").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "setup",
    [
        "logging.basicConfig(filename='own.log')",
        "it = logging.getLogger('mine'); it.propagate = False; it.addHandler(logging.FileHandler('own.log'))",
        "import multiprocessing, multiprocessing_logging; multiprocessing.set_start_method('fork')\n"
        "logging.basicConfig(filename='own.log'); multiprocessing_logging.install_mp_handler()",
    ],
    ids=["the root", "one logger", "multiprocessing_logging"],
)
def test_a_handler_that_a_fork_inherits_gets_each_record_once_and_masked(setup, tmp_path):
    assert not script(f"{setup}\n{PLAY}\nlogging.shutdown()").stderr
    own = (tmp_path / "own.log").read_text()
    assert (own.count("no chart\nTraceback"), own.count("KeyError: '$LOG_KEY'")) == (1, 1)
    assert "no chart" in (tmp_path / "run/run.log").read_text()


@pytest.mark.slow
def test_with_no_set_up_a_call_is_silent():
    finished = script(PLAY)
    assert (finished.stdout, finished.stderr) == ("", "")


@pytest.mark.parametrize(
    "frame", ['{"name": 1}', '{"name": "a", "levelno": "x"}', "[1]", '["a", "z"]', "{" * 9_000]
)
def test_output_that_only_looks_like_a_record_does_no_harm(frame, tmp_path):
    write_bot(tmp_path, f"print('\\x1e' + {frame!r}); print('after')")
    result = tournaments.cash("mine.py", "station", hands=1)
    assert "after" in (result.run / "run.log").read_text()
