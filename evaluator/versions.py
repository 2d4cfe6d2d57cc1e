"""The version of play, which docs/architecture.md explains. Each difference is a branch on it."""

import contextlib
import os
from collections.abc import Iterator

LATEST_VERSION = 3
# In the environment, it reaches a bot's threads and the processes that it starts.
VERSION_VARIABLE = "RAILBIRD_PLAY_VERSION"


def version_in_force() -> int:
    given = os.environ.get(VERSION_VARIABLE, "")
    return int(given) if given.isdecimal() else LATEST_VERSION


@contextlib.contextmanager
def under_version(version: int) -> Iterator[None]:
    """For the whole process, so a generator must leave the block before it yields."""
    before = os.environ.get(VERSION_VARIABLE)
    os.environ[VERSION_VARIABLE] = str(version)
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(VERSION_VARIABLE, None)
        else:
            os.environ[VERSION_VARIABLE] = before
