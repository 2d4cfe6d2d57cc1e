import os
import subprocess
import sys
from pathlib import Path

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


@pytest.fixture
def railbird(tmp_path):
    """Runs the real command in an empty folder and returns the finished process."""

    def run(*arguments, env=None):
        return subprocess.run(
            [sys.executable, "-P", "-m", "tournaments", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(ROOT), "COLUMNS": "80", **(env or {})},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )

    return run
