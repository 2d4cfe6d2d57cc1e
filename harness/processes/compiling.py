"""Compiling on a second core. numba compiles one function at a time, so that takes a process."""

import contextlib
from collections.abc import Callable, Iterator

from evaluator.jit import kernels as jit
from harness.processes.child import Parent
from harness.processes.limits import Limits
from harness.processes.supervisor import Supervisor


@contextlib.contextmanager
def compiling_meanwhile(job: Callable[[], object]) -> Iterator[None]:
    """If this block has to compile, a fork runs `job` beside it, and the block's end waits for it.

    The fork only fills the cache. If it fails, whoever needs that code compiles it as usual.
    """
    forks: list[Supervisor] = []

    def fork() -> None:
        if not forks:
            forks.append(Supervisor(_run, job, limits=Limits(0, 0), name="compiler"))

    jit.on_compile.append(fork)
    try:
        yield
        for child in forks:
            next(child.messages())
    finally:
        if fork in jit.on_compile:
            jit.on_compile.remove(fork)
        for child in forks:
            child.close()


def _run(parent: Parent, job: Callable[[], object]) -> None:
    job()
    parent.send(None)
