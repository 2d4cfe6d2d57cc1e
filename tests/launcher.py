"""Runs the command in a process of its own, forked from one that has done the imports.

That saves most of a second for each of some hundreds of runs. The manual's tests, and any that set
environment variables, start the command from nothing.
"""

import atexit
import json
import os
import signal
import sys
import traceback
from pathlib import Path

import tournaments.api
import tournaments.cli
import tournaments.views.live


def become_the_command(arguments, folder, environment, stdout, stderr):
    os.chdir(folder)
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, file in ((1, stdout), (2, stderr)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), number)
    sys.argv, status = ["railbird", *arguments], 0
    signal.alarm(600)
    try:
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
    assert Path(tournaments.__file__).parent.parent == Path(__file__).parent.parent
    while request := sys.stdin.readline():
        if (child := os.fork()) == 0:
            become_the_command(*json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
