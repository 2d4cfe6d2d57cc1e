import functools
import gc
import os
import sys

import pytest
from hypothesis import settings

from tests.command import ROOT, Launcher

# As the command does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)
# Hundreds of interpreters start, and each would compile the whole source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.pop("PYTHONUNBUFFERED", None)  # a user's output is buffered

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or a forked worker copies every page that a collection touches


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
    if jit := sys.modules.get("evaluator.jit.kernels"):
        jit.on_compile.clear()


@pytest.fixture(scope="session")
def launcher():
    with Launcher() as process:
        yield process


@pytest.fixture
def railbird(tmp_path, launcher):
    """Runs the real command in an empty folder and returns the finished process."""
    return functools.partial(launcher.run, tmp_path)
