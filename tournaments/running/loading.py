"""Getting a spec's bots ready in the parent, so that bad input is refused before a run exists."""

import contextlib
import functools
import multiprocessing
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection

from evaluator import jit
from evaluator.errors import InputError
from harness import PushFoldBot
from harness.pushfold import check_purity, plays_from_table
from tournaments.entrants.importing import importing
from tournaments.entrants.isolation import Isolated
from tournaments.running.child import detach, print_to
from tournaments.running.log import BOT_OUTPUT_CAP
from tournaments.running.supervised import (
    MemoryLimit,
    end_with_all_it_started,
)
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
                game = spec.format.stack, spec.format.stakes, int(table.players_left)
                if entrant.is_built_in:  # it may need a solver, which workers then inherit ready
                    check_purity(bot, *game)
                elif not isinstance(bot, Isolated):  # whose host has checked it
                    _probe(functools.partial(check_purity, bot, *game), spec.memory_limit)
    return "".join(printed)


def _probe(check: Callable[[], None], memory_limit: float) -> None:
    """Raise the InputError of a check that is made in a child.

    A bot that hangs, swells or crashes there is left to the workers, where that is a fault.
    """
    context = multiprocessing.get_context("fork")
    verdict, theirs = context.Pipe(duplex=False)
    limit = MemoryLimit(memory_limit, context)
    child = context.Process(target=_check_apart, args=(check, theirs))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child.start()
    theirs.close()
    try:
        give_up = time.monotonic() + _PROBE_SECONDS
        with verdict, contextlib.suppress(EOFError):
            while not verdict.poll(0.02):
                if time.monotonic() > give_up or limit.is_passed_by(child):
                    return
            raise InputError(verdict.recv())
    finally:
        end_with_all_it_started(child)


def _check_apart(check: Callable[[], None], verdict: Connection) -> None:
    detach(os.open(os.devnull, os.O_WRONLY))
    jit.on_compile.clear()
    try:
        check()
    except InputError as refusal:
        verdict.send(str(refusal))
    finally:
        os._exit(0)


@contextlib.contextmanager
def captured_output() -> Iterator[list[str]]:
    """Keep what bots print, from Python or from C, off standard output. The list gets it after."""
    printed: list[str] = []
    streams = sys.stdout, sys.stderr
    with tempfile.TemporaryFile("w+", 1, "utf-8", errors="replace") as file:
        terminal = os.dup(1)
        # By way of the descriptor: a bot may keep the stream, and print to it in a worker.
        print_to(file.fileno(), errors_too=False)
        try:
            yield printed
        finally:
            print_to(terminal, errors_too=False)
            sys.stdout, sys.stderr = streams
            os.close(terminal)
            file.seek(0)
            printed.append(file.read(BOT_OUTPUT_CAP))
