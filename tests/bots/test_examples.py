import os
import subprocess
import sys

import pytest

from tests.command import ROOT
from tournaments.checking.api import check

SCRIPT = ROOT / "examples" / "run_from_python.py"
BOTS = sorted(set(SCRIPT.parent.glob("*.py")) - {SCRIPT})


@pytest.mark.parametrize("path", BOTS, ids=lambda path: path.stem)
def test_an_example_bot_passes_the_check(path):
    assert check(path, hands=20).passed


def test_the_script_prints_a_line_for_each_run(tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output([sys.executable, SCRIPT], cwd=tmp_path, env=environment)
    assert printed.count(b"bb/100") == 3


@pytest.mark.parametrize("name", ["tag", "chen", "system"])
def test_a_copy_of_a_built_in_bot_plays_on_its_own(tmp_path, name):
    (tmp_path / "mine.py").write_text((ROOT / "bots" / f"{name}.py").read_text())
    assert check(tmp_path / "mine.py", hands=5).passed
