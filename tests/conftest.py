import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of other people's files, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(autouse=True)
def _no_announcer_is_left_behind():
    """A command that ran in this process would write to a stream that pytest has closed."""
    yield
    if jit := sys.modules.get("evaluator.jit"):
        jit.on_compile.clear()


def _environment():
    return {**os.environ, "PYTHONPATH": str(ROOT), "COLUMNS": "80"}


@pytest.fixture(scope="session")
def launcher():
    command = [sys.executable, "-P", ROOT / "tests/launcher.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=_environment(), **pipes) as process:
        yield process


@pytest.fixture
def railbird(tmp_path, launcher):
    """Runs the real command in an empty folder and returns the finished process."""

    def run(*arguments, env=None):
        words = list(map(str, arguments))
        if env is not None:
            command = [sys.executable, "-P", "-m", "tournaments", *words]
            given = {"cwd": tmp_path, "env": _environment() | env, "timeout": 600}
            return subprocess.run(command, capture_output=True, text=True, check=False, **given)
        with NamedTemporaryFile("r") as stdout, NamedTemporaryFile("r") as stderr:
            request = [words, str(tmp_path), _environment(), stdout.name, stderr.name]
            print(json.dumps(request), file=launcher.stdin, flush=True)
            status = int(launcher.stdout.readline())
            return subprocess.CompletedProcess(words, status, stdout.read(), stderr.read())

    return run
