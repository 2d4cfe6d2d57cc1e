"""The `railbird` command, as a process of its own."""

import os
import sys


def start() -> None:
    # A bot's play may follow the order of a set of strings, which is fixed as Python starts.
    if "PYTHONHASHSEED" not in os.environ:
        words = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, words, os.environ | {"PYTHONHASHSEED": "0"})
    from tournaments.cli import main

    main()


if __name__ == "__main__":
    start()
