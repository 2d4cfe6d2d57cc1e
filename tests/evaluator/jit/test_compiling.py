"""Our short ways through the compiler give what numba's own do, and kernels find their callees."""

import functools
import gc
import itertools
import math
import subprocess
import sys
from typing import Annotated

import numba
import numpy as np
import pytest

from evaluator import Category, strength
from evaluator.jit.cache import fingerprint
from evaluator.jit.kernels import cached, inline, kernel
from evaluator.jit.linked import linked
from evaluator.jit.records import Floats, Ints, new_record
from tests.command import environment

SQUARES = linked("small_squares", np.arange(12, dtype=np.int16).reshape(3, 4) ** 2)


class Grid:
    row: Annotated[Ints, 5]
    cells: Annotated[Floats, 3, 4]


def arithmetic(first, second):
    return min(first, second), max(first, second), int(second), first * 3 + second, first < second


def test_arithmetic_has_numbas_values_and_types():
    ours, numbas = kernel(arithmetic), numba.njit(arithmetic)
    pairs = [
        *itertools.permutations([-3, 2.5, np.uint8(200)], 2),
        (np.uint64(2**63), np.uint64(1)),
        (np.int32(-1), np.uint32(7)),
        (math.nan, 1.0),
        (0.0, -0.0),
        (True, False),
        (2, True),
    ]

    def outcome(function, pair):
        try:
            return repr(function(*pair))
        except numba.TypingError:  # numba 0.62 has no `min` of an int and a bool
            return "refused"

    for pair in pairs:
        assert outcome(ours, pair) == outcome(numbas, pair)
    assert "refused" not in [outcome(ours, pair) for pair in pairs[:-1]]
    assert ours.nopython_signatures == numbas.nopython_signatures


def test_other_uses_of_the_builtins_go_numbas_way():
    def others(numbers):
        return min(numbers), max(1, 5, 2), min((4, 3)), max(Category.FLUSH.value, 2)

    assert kernel(others)(np.array([8, 6, 7])) == (6, 5, 3, 5)


def indexing(grid, numbers, at):
    grid.row[at], grid.cells[at, -1] = 7.9, numbers[at, 0]
    grid.cells[-2][at] += SQUARES[at, at] + SQUARES[1][at]
    grid.row[1] = numbers[np.uint8(1), -2] + numbers.T[at, 1] + len(grid.cells[0]) + SQUARES.size
    numbers[at, at] = grid["row"][-1]
    return grid.row[1:].sum() + grid.cells[2, 3]


@pytest.mark.parametrize("at", [0, 2, -1, -3])
def test_indexing_is_numpys(at):
    def outcome(function):
        grid, numbers = new_record(Grid), np.arange(12, dtype=np.int8).reshape(3, 4)
        return function(grid, numbers, at), grid.tobytes(), numbers.tobytes()

    assert outcome(kernel(indexing)) == outcome(indexing)


def test_a_table_cannot_take_anothers_name():
    with pytest.raises(ValueError, match="another table is linked"):
        linked("small_squares", SQUARES + 1)


@kernel
def doubled(number):
    return 2 * number


@inline
def plus_one(number):
    return doubled(number) + 1


def test_a_kernel_is_called_by_kernels_by_python_and_by_other_peoples_code():
    assert kernel(lambda number: plus_one(number))(4) == 9
    assert doubled(5) == 10
    assert numba.njit(lambda number: plus_one(number) + strength(0b11111))(6) == 13 + 7454


def test_a_kernel_takes_no_options_from_its_first_caller():
    @kernel
    def rounded_away(number):
        return number + 1e16 - 1e16  # which fastmath would cancel

    assert numba.njit(lambda number: rounded_away(number), fastmath=True)(1.0) == 0.0


def test_a_function_made_a_kernel_twice_works_both_times():
    def tripled(number):
        return 3 * number

    assert [kernel(tripled)(number) for number in (1, 2)] == [3, 6]


def test_loops_with_several_ways_back_and_generators_are_pythons():
    def odd_ones(count):
        for number in range(count):
            if number % 2:
                yield number

    source = inline(odd_ones)

    def wander(count):
        total = step = 0
        while True:
            step += 1
            if step % 3 == 0:
                continue
            if step > count:
                return total
            for number in source(step):
                total += number

    assert kernel(wander)(20) == wander(20)


@pytest.mark.parametrize("collecting", [True, False])
def test_numba_and_the_collector_are_as_they_were_after_compiling_fails(collecting):
    def parts():
        core = numba.core
        return core.postproc.PostProcessor.run, core.event.start_event, core.compiler.Flags.values

    before = parts(), collecting, gc.get_freeze_count()
    try:
        (gc.enable if collecting else gc.disable)()
        with pytest.raises(numba.TypingError):
            kernel(lambda number: doubled(number).missing)(1.5)
        assert (parts(), gc.isenabled(), gc.get_freeze_count()) == before
    finally:
        gc.enable()


def test_other_peoples_code_has_linear_algebra_after_ours_has_compiled(tmp_path):
    script = (
        "import numba, numpy; from evaluator.ahead import share_beaten; share_beaten(3, 28);"
        "print(numba.njit(lambda it: it @ it + numpy.correlate(it, it)[0])(numpy.arange(4.0)))"
    )
    variables = environment(RAILBIRD_CACHE=str(tmp_path))
    assert subprocess.check_output([sys.executable, "-c", script], env=variables) == b"28.0\n"


def test_arrays_are_freed_once_and_not_before():
    def juggle(count):
        kept = [np.zeros(3)]
        for number in range(count):
            made = np.full(3, 1.0 * number)
            kept = [kept[-1], made[1:]] if number % 3 else [made]
        return kept[0][0] + kept[-1][1]

    jitted = functools.partial(cached(juggle, lambda: fingerprint(__name__)), 1001)
    assert jitted() == juggle(1001)
    numba.core.runtime._nrt_python.memsys_enable_stats()
    try:
        jitted()
        counts = numba.core.runtime.rtsys.get_allocation_stats()
    finally:
        numba.core.runtime._nrt_python.memsys_disable_stats()
    assert counts.mi_alloc == counts.mi_free > 1001


CHAIN = """
import sys
from evaluator.jit.kernels import kernel, on_compile
on_compile.append(lambda: print("compiling"))

@kernel
def inner(number):
    if number < 0:
        raise ValueError("below zero")
    return number + 1

@kernel
def middle(number):
    return 2 * inner(number)

@kernel
def outer(number):
    return middle(number) + inner(number)

for name in sys.argv[1:]:
    print(globals()[name](1))
    try:
        globals()[name](-1)
    except ValueError as error:
        print(str(error).split()[0])
"""


@pytest.mark.slow
def test_a_cached_kernel_needs_no_other_entry(tmp_path):
    (tmp_path / "chain.py").write_text(CHAIN)

    def run(*names):
        command = [sys.executable, "-c", "import chain", *names]
        variables = environment() | {"RAILBIRD_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output(command, cwd=tmp_path, env=variables, text=True).split()

    assert run("middle") == ["compiling", "compiling", "4", "below"]
    assert run("outer") == ["compiling", "6", "below"]
    for entry in (tmp_path / "cache/kernels").iterdir():
        if not entry.name.startswith("outer"):
            entry.unlink()
    assert run("outer") == ["6", "below"]
    assert run("inner", "outer") == ["compiling", "2", "below", "6", "below"]
