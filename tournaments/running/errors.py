"""The ways in which a run ends early. Whatever it had committed stays, and can be resumed."""

from typing import Any

from harness.processes.child import Broken
from tournaments.contests.results.standings import Result


class RunError(Exception):
    """The run cannot go on. `result` has the standings so far, if play had begun."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


class FaultError(RunError):
    """A strict run met a fault."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the standings so far."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


class FaultWarning(UserWarning):
    """A run has ended in which a bot had faults, or whose notes have a warning."""


def unless_broken(reply: Any) -> Any:
    """A worker's reply, which may be `Lost`. What its task raised is raised here."""
    if not isinstance(reply, Broken):
        return reply
    if reply.refusal:
        raise reply.refusal(reply.account)
    raise RunError(f"A worker failed. {reply.account}")
