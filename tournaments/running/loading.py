"""Getting a spec's bots ready in the parent, so that bad input is refused before a run exists."""

import contextlib
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator

from evaluator.errors import InputError
from harness import PushFoldBot
from harness.pushfold import check_purity, plays_from_table
from tournaments.entrants import roster
from tournaments.entrants.importing import importing
from tournaments.running.log import BOT_OUTPUT_CAP
from tournaments.spec import Spec

_PROBE_SECONDS = 2.0


def load_bots(spec: Spec) -> str:
    """Import, check and compile everything, and return what the bots printed meanwhile."""
    if importing:
        raise InputError(
            f"{importing[-1]} starts a run when it is imported as a bot. Put that call under "
            "`if __name__ == '__main__':`."
        )
    with captured_output() as printed:
        for entrant in spec.entrants:
            entrant.bot  # noqa: B018
        spec.format.check_bots()
        table = spec.lineup().table
        for entrant in spec.entrants:
            if isinstance(bot := entrant.bot, PushFoldBot) and plays_from_table(type(bot)):
                # A built-in bot may need a solver, which workers then inherit ready.
                is_ours = any(file.parent == roster.FOLDER for file in entrant.files[:1])
                with _giving_up_after(0 if is_ours else _PROBE_SECONDS):
                    check_purity(
                        bot, spec.format.stack, spec.format.stakes, int(table.players_left)
                    )
    return "".join(printed)


@contextlib.contextmanager
def _giving_up_after(seconds: float) -> Iterator[None]:
    """A bot that hangs here is left to the workers, where that is a fault like any other."""
    if not seconds or threading.current_thread() is not threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise TimeoutError

    handler = signal.signal(signal.SIGALRM, give_up)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        with contextlib.suppress(TimeoutError, SystemExit):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


@contextlib.contextmanager
def captured_output() -> Iterator[list[str]]:
    """Keep what bots print, from Python or from C, off standard output. The list gets it after."""
    printed: list[str] = []
    sys.stdout.flush()
    with tempfile.TemporaryFile("w+", 1, "utf-8", errors="replace") as file:
        terminal = os.dup(1)
        os.dup2(file.fileno(), 1)
        streams = sys.stdout, sys.stderr
        # The descriptor, not the file: a bot may keep the stream, and print to it in a worker.
        sys.stdout = sys.stderr = os.fdopen(1, "w", 1, "utf-8", "replace", closefd=False)
        try:
            yield printed
        finally:
            sys.stdout.flush()
            sys.stdout, sys.stderr = streams
            os.dup2(terminal, 1)
            os.close(terminal)
            file.seek(0)
            printed.append(file.read(BOT_OUTPUT_CAP))
