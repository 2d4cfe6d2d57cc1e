import os
import shutil
import subprocess
import sys

import pytest

from tests.command import ROOT
from tests.tournaments.contests.formats.playing import played
from tournaments.study.checking.api import check

SCRIPT = ROOT / "examples" / "run_from_python.py"
POLICY = SCRIPT.with_name("policy.py")  # it has to be trained first
CHAT = SCRIPT.with_name("chat.py")  # it needs an endpoint
BOTS = sorted(set(SCRIPT.parent.glob("*.py")) - {SCRIPT, POLICY, CHAT})


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("name", ["range_reader", "rollouts"])
def test_an_example_that_searches_beats_tag(name):
    result = played("cash", f"mine={SCRIPT.with_name(name)}.py", "tag", hands=20_000)
    assert result["mine"].low > 0


@pytest.mark.slow
def test_the_policy_learns_and_then_plays_without_a_fault(tmp_path):
    shutil.copy(POLICY, tmp_path)
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    subprocess.check_output([sys.executable, "policy.py", "300"], cwd=tmp_path, env=environment)
    trained = played("cash", f"mine={tmp_path}/policy.py", "tag", hands=5000)["mine"]
    assert trained.faults == 0
    assert trained.low > played("cash", "random", "tag", hands=5000)["random"].high
