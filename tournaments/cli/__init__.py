"""The `railbird` command. It only parses and prints; whatever it does, a Python call does too.

Each module in `commands/` adds its commands to `app`, and imports anything heavy inside them.
"""

import importlib
import os
import pkgutil
import sys

from tournaments.cli import commands
from tournaments.cli.app import BAD_INPUT, INTERRUPTED, app


def main() -> None:
    # Workers fill the cores already, and BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    try:
        app(prog_name="railbird")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except ValueError as error:
        from evaluator.errors import InputError

        if not isinstance(error, InputError):
            raise
        print(f"railbird: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
