import os
import subprocess
import sys
import tempfile
import traceback
import warnings

import pytest

import tournaments
from tournaments.cli import main


@pytest.fixture(scope="session")
def _warm(tmp_path_factory):
    """Imports and kernels that every fork then inherits."""
    for format, length in (("match", "games"), ("cash", "hands")):
        out = tmp_path_factory.mktemp("warm")
        tournaments.play(format, "random", "bob", workers=1, out=out, **{length: 2})


@pytest.fixture
def railbird(railbird, tmp_path, _warm):
    """The command in a fork of this process, with its kernels and patches, unless given `env`."""

    def run(*arguments, env=None):
        if env is not None:
            return railbird(*arguments, env=env)
        with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as said:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                child = os.fork()
            if not child:
                _be_the_command(list(map(str, arguments)), tmp_path, printed, said)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            printed.seek(0)
            said.seek(0)
            return subprocess.CompletedProcess(arguments, status, printed.read(), said.read())

    return run


def _be_the_command(arguments, folder, printed, said):
    status = 1
    try:
        os.chdir(folder)
        os.environ["COLUMNS"] = "80"
        os.dup2(printed.fileno(), 1)
        os.dup2(said.fileno(), 2)
        sys.stdout, sys.stderr = (os.fdopen(it, "w", 1, closefd=False) for it in (1, 2))
        sys.argv = ["railbird", *arguments]
        main()
    except SystemExit as stop:
        status = stop.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)
