"""The `railbird` command. It only parses and prints; whatever it does, a Python call does too.

Each module in `commands/` adds its commands to `app`, and imports anything heavy inside them.
"""

import atexit
import errno
import gc
import importlib
import io
import os
import pkgutil
import sys
from typing import Any

import typer

from tournaments.cli import commands
from tournaments.cli.app import BAD_INPUT, CHECK_FAILED, HEADINGS, INTERRUPTED, app, hosting

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE)


def build() -> Any:
    """The whole command, ready to be called."""
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    app.registered_commands.sort(key=lambda it: HEADINGS.index(str(it.rich_help_panel)))
    command = typer.main.get_command(app)
    _tidy_help(command)
    return command


def main() -> None:
    # Importing numba makes many objects and no garbage, and none needs collecting at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Python maps and unmaps memory whenever calls cross the end of a 16 kB block of frames, as
    # imports and numba do all the time. A frame of 512 kB starts a block with as much to spare.
    _run.__code__ = _run.__code__.replace(co_stacksize=2**16)
    # Workers fill the cores already, and BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a name that the locale lacks
    try:
        _run()
    except SystemExit as end:
        if hosting.is_set():
            _leave_with_the_bot(end.code if isinstance(end.code, int) else BAD_INPUT)
        raise


def _run() -> None:
    try:
        try:
            build()(prog_name="railbird")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python tries again as it exits
        # The last flush fails too, and then the notes are on the error before it.
        notes = getattr(error, "__notes__", getattr(error.__context__, "__notes__", []))
        said = [f"Cannot write the output: {error.strerror}.", *notes]
        if error.errno != errno.EPIPE:
            print("railbird:", *said, file=sys.stderr)
        sys.exit(CHECK_FAILED)
    except ValueError as error:
        from evaluator.errors import InputError, printable

        if not isinstance(error, InputError):
            raise
        print(f"railbird: {printable(str(error))}", file=sys.stderr)
        sys.exit(BAD_INPUT)


def _leave_with_the_bot(status: int) -> None:
    """Its threads and children end with the command, and its exit hooks print to standard error."""
    from harness.processes.process import end_descendants

    os.dup2(2, 1)
    atexit._run_exitfuncs()
    sys.stdout.flush()
    end_descendants()
    os._exit(status)


def _tidy_help(command: Any) -> None:
    """Leave out typer's own flags, and Python's types. A command's class differs by release."""
    context = command.context_class(command, help_option_names=["-h", "--help"])
    for parameter in command.get_params(context):
        parameter.hidden |= parameter.name in ("help", "show_completion", "install_completion")
        if parameter.param_type_name == "argument":
            parameter.display_type_rich = lambda ctx: None
        elif parameter.is_flag:
            parameter.metavar = ""
    for each in getattr(command, "commands", {}).values():
        _tidy_help(each)
