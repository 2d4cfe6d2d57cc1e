"""The one way in which tests start the `railbird` command.

`started` gives it a new interpreter. A `Launcher` saves that second, for the hundreds of runs that
need nothing special: it forks the command from a process that has done the imports.
"""

import atexit
import contextlib
import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-P", "-m", "tournaments"]
_PATIENCE = 600


def environment(**more):
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": path, "COLUMNS": "80", **more}


@contextlib.contextmanager
def started(folder, *arguments, env=None, **popen):
    """The command, still running. It is killed at the end if need be."""
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **popen}
    words = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(words, cwd=folder, env=environment(**env or {}), **how) as process:
        try:
            yield process
        finally:
            process.kill()


class Launcher(subprocess.Popen):
    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        super().__init__([sys.executable, "-P", __file__], env=environment(), **pipes)

    def run(self, folder, *arguments, env=None, prelude=""):
        """The finished command. With `env` it starts from nothing; `prelude` is Python to run first."""
        words = list(map(str, arguments))
        if env is not None:
            with started(folder, *words, env=env, stdin=subprocess.DEVNULL) as process:
                output = process.communicate(timeout=_PATIENCE)
                return subprocess.CompletedProcess(words, process.returncode, *output)
        with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as errors:
            request = [words, str(folder), environment(), prelude, out.name, errors.name]
            print(json.dumps(request), file=self.stdin, flush=True)
            status = int(self.stdout.readline())
            return subprocess.CompletedProcess(words, status, out.read(), errors.read())


def _become_the_command(arguments, folder, variables, prelude, stdout, stderr):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, file in ((1, stdout), (2, stderr)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), number)
    sys.argv, status = ["railbird", *arguments], 0
    signal.alarm(_PATIENCE)
    try:
        exec(prelude, {})
        tournaments.cli.main()
    except SystemExit as stop:
        status = stop.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    os._exit(status)


if __name__ == "__main__":
    import tournaments.cli
    import tournaments.running.api
    import tournaments.study.analysis.report
    import tournaments.study.checking.api
    import tournaments.views.standings.leaderboard
    from tournaments.running.spec import Spec

    assert Path(tournaments.__file__).parent.parent == ROOT
    for format in ("match", "cash"):  # kernels that every fork then inherits
        Spec({"format": format, "bots": ["random", "bob"]}).lineup()
    command = tournaments.cli.build()
    command.commands["cash"].make_context("cash", ["bob", "bob"])  # what typer imports to parse
    gc.freeze()
    while request := sys.stdin.readline():
        if (child := os.fork()) == 0:
            _become_the_command(*json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
