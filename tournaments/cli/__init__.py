"""The `railbird` command. It only parses and prints; whatever it does, a Python call does too.

Each module in `commands/` adds its commands to `app`, and imports anything heavy inside them.
"""

import atexit
import gc
import importlib
import os
import pkgutil
import sys
from typing import Any

import typer

from tournaments.cli import commands
from tournaments.cli.app import BAD_INPUT, INTERRUPTED, app
from tournaments.cli.help import tidy


def build() -> Any:
    """The whole command, ready to be called."""
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    command = typer.main.get_command(app)
    tidy(command)
    return command


def main() -> None:
    # Importing numba makes many objects and no garbage, and none needs collecting at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Workers fill the cores already, and BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        build()(prog_name="railbird")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except ValueError as error:
        from evaluator.support.errors import InputError

        if not isinstance(error, InputError):
            raise
        print(f"railbird: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
