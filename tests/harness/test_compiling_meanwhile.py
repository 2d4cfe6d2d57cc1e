import os
import time

import psutil
import pytest

from evaluator.jit import kernels as jit
from harness.processes.supervisor import compiling_meanwhile


def test_nothing_is_forked_while_the_cache_has_everything(tmp_path):
    with compiling_meanwhile((tmp_path / "ran").touch):
        pass
    jit.tell_of_compiling()
    assert not (tmp_path / "ran").exists()


def test_one_fork_runs_the_job_and_is_waited_for(tmp_path):
    def job():
        time.sleep(0.2)
        (tmp_path / str(os.getpid())).touch()

    with compiling_meanwhile(job):
        jit.tell_of_compiling()
        jit.tell_of_compiling()
    (pid,) = (int(it.name) for it in tmp_path.iterdir())
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize("job", [lambda: 1 / 0, lambda: os._exit(1)])
def test_a_fork_that_fails_is_no_error(job):
    with compiling_meanwhile(job):
        jit.tell_of_compiling()


def test_an_error_in_the_block_ends_the_fork():
    def compile_and_fail():
        with compiling_meanwhile(lambda: time.sleep(3600)):
            jit.tell_of_compiling()
            raise KeyboardInterrupt

    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt):
        compile_and_fail()
    assert set(psutil.Process().children()) <= before
