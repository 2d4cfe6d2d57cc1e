"""A `@vectorised` function does in a kernel what NumPy does with it, on any processor."""

import subprocess
import sys

import numpy as np
import pytest

from evaluator.jit.kernels import kernel
from evaluator.jit.vectors import joined, look_up, mask_of, vectorised, where
from tests.command import environment


@vectorised
def everything(first, second, number, out):
    a, b = first[:32], second[1:33]
    low = (a & 127).astype(np.uint8)
    results = [
        *(a + b, a - 3, a * b, a | b, a ^ ~b, a << 3, a >> 2, np.minimum(a, b), np.maximum(a, b)),
        *(a == b, a != 1, a < b, a <= b, a > b, a >= b, (a < b) & ~(a < 9), np.bitwise_count(low)),
        *(where(a < b, a, b), a[::-1], joined(a[:16], a[:15:-1]), a * np.arange(32), a + number),
        look_up(np.arange(16) ** 2, low),
        mask_of(a < b) + low,
        low.view(np.uint32)[np.arange(32) % 8],
    ]
    for place, result in enumerate(results):
        out[32 * place : 32 * place + 32] = result
    return a.sum(dtype=np.int64)


@kernel
def in_a_kernel(first, second, number, out):
    return everything(first, second, number, out)


@pytest.mark.parametrize(
    "dtypes",
    [(np.uint8, np.uint8), (np.int8, np.uint8), (np.int16, np.int16), (np.uint32, np.int64)],
)
def test_each_operation_is_numpys(dtypes):
    draw = np.random.default_rng(1)
    for limit in (3, 2**40):
        first, second = (draw.integers(-limit, limit, 33).astype(it) for it in dtypes)
        plain, jitted = np.zeros((2, 1000), np.int64)
        assert in_a_kernel(first, second, -5, jitted) == everything(first, second, -5, plain)
        assert np.array_equal(jitted, plain)


@vectorised
def branching(number):
    return number if number > 0 else 0 - number


def test_a_branch_on_an_argument_is_refused():
    with pytest.raises(TypeError, match="cannot branch"):
        kernel(lambda number: branching(number))(1)


ANSWERS = """
import numpy as np
from evaluator import evaluate
from evaluator.ahead import share_beaten
from evaluator.ranking import hand_of
from evaluator.ahead import count_outs
from harness.bot.odds import sampled_equity

decks = np.random.default_rng(1).permuted(np.tile(np.arange(20, 52), (100, 1)), axis=1)
print(evaluate(decks[:, :7]).tolist())
for number, deck in enumerate(decks.tolist()):
    hole, board = hand_of(deck[:2]), hand_of(deck[2 : 5 + number % 3])
    print(share_beaten(hole, board), sampled_equity(hole, board, 1, 20))
    print(count_outs(hole, hand_of(deck[2:6])))
"""


@pytest.mark.parametrize("setting", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_DISABLE_JIT": "1"}])
def test_the_answers_are_the_same_on_a_plain_processor_and_in_plain_python(setting):
    def answers(variables):
        command = [sys.executable, "-W", "ignore", "-c", ANSWERS]
        return subprocess.check_output(command, env=environment() | variables)

    assert answers(setting) == answers({})
