import subprocess
import sys

import pytest

from tests.command import environment

SCRIPT = """
import sys, numba
{prelude}
from evaluator import evaluate
from evaluator.jit.kernels import kernel
from evaluator.ranking import hand_of, strength
print(kernel(lambda cards: strength(cards))(hand_of([51, 47, 43, 39, 35])))
print(any(name.startswith("evaluator.jit.shortcuts.") for name in sys.modules))
"""
NEWER = "numba.version_info = numba.version_info._replace(short=(0, 999))"


@pytest.mark.parametrize(
    ("prelude", "switch", "taken"), [("", "1", True), ("", "0", False), (NEWER, "1", False)]
)
def test_the_switch_or_a_newer_numba_turns_every_short_cut_off(prelude, switch, taken):
    words = [sys.executable, "-c", SCRIPT.format(prelude=prelude)]
    printed = subprocess.check_output(words, env=environment(RAILBIRD_SHORTCUTS=switch), text=True)
    assert printed.split() == ["7462", str(taken)]
