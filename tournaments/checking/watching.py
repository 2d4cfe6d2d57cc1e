"""`check`: runs the trials in a child process, and outlives whatever the bot does there."""

import faulthandler
import multiprocessing
import os
import re
import signal
import tempfile
import time
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from evaluator import jit
from evaluator.errors import InputError
from tournaments.checking.report import Check, Finding
from tournaments.checking.scenarios import SCENARIOS
from tournaments.checking.trials import COMPILED, PLAIN, Trials, spot_at
from tournaments.entrants.entrant import Entrant, Given
from tournaments.entrants.importing import importing
from tournaments.options import Options
from tournaments.running.child import detach
from tournaments.running.errors import RunError
from tournaments.running.supervised import (
    MemoryLimit,
    end_with_all_it_started,
    how_it_ended,
    shared_table,
)
from tournaments.running.worker import start_method
from tournaments.spec import MEMORY_LIMIT, TIME_LIMIT

HANDS = 200  # of each scenario
_LOADING, _COMPILING, _STARTING, _DONE = "loading", "compiling", "starting", "done"
_LOADING_SECONDS = 10  # at least; otherwise ten times the limit for a decision
_OUR_FOLDERS = tuple(str(Path(__file__).parents[2] / name) for name in ("harness", "tournaments"))


def check(bot: Given, **given: Any) -> Check:
    """Try a bot on awkward spots: for faults, speed, repeatability, and whether it compiles.

    The options are `hands` (of each scenario), `seed`, `time_limit` and `memory_limit`.
    """
    if importing:
        raise InputError(
            f"{importing[-1]} starts a check when it is imported as a bot. Put that call under "
            "`if __name__ == '__main__':`."
        )
    options, entrant = Options(given, None), Entrant.of(bot)
    hands = options.count("hands", HANDS, high=100_000)
    report = Check(entrant.name, options.count("seed", 0, low=0, high=2**63 - 1))
    time_limit = options.positive("time_limit", TIME_LIMIT, or_zero=True)
    memory_limit = options.positive("memory_limit", MEMORY_LIMIT, or_zero=True)
    options.refuse_the_rest("check")
    with tempfile.TemporaryDirectory() as folder:
        watch = _Watch(entrant, report, hands, Path(folder, "stack"), memory_limit)
        try:
            return watch.until_done(time_limit)
        finally:
            watch.end()


def _serve(
    given: Any, report: Check, hands: int, memory: Any, news: Connection, stack_file: Path
) -> None:
    """In the child. Each piece of news is (stage, the report so far), or an error."""
    detach(os.open(os.devnull, os.O_WRONLY))
    jit.on_compile[:] = [lambda: news.send(_COMPILING)]
    with stack_file.open("w") as stack:
        faulthandler.enable(stack, all_threads=False)
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False)
        try:
            news.send((_LOADING, report))
            bot = Entrant.of(given).bot
            news.send((_STARTING, report))
            Trials(bot, report, hands, memory, lambda stage: news.send((stage, report))).run()
            news.send((_DONE, report))
        except InputError as error:
            news.send(InputError(str(error)))
        except Exception:
            news.send(RunError(f"The check itself failed:\n{traceback.format_exc()}"))


class _Watch:
    def __init__(
        self, entrant: Entrant, report: Check, hands: int, stack_file: Path, memory_limit: float
    ) -> None:
        context: Any = multiprocessing.get_context(start_method())
        self._report, self._stage, self._stack_file = report, _STARTING, stack_file
        memory, self._table = shared_table(context)
        self._memory_limit = MemoryLimit(memory_limit, context)
        self._news, theirs = context.Pipe(duplex=False)
        given = entrant if context.get_start_method() == "fork" else entrant.to_options()
        arguments = given, report, hands, memory, theirs, stack_file
        self._process = context.Process(target=_serve, args=arguments)
        self._process.start()
        theirs.close()

    def until_done(self, time_limit: float) -> Check:
        place, since = None, time.monotonic()
        while self._stage != _DONE:
            alive = self._process.is_alive()
            try:
                if self._news.poll(0.02):
                    self._hear(self._news.recv())
                    continue
            except EOFError:
                alive = False
            if not alive:
                return self._lost("crash", how_it_ended(self._process))
            table, loading = self._table, self._stage == _LOADING
            now = (self._stage, int(table.game), int(table.calls))
            if now != place or not (loading or table.called == 0) or table.off_the_clock:
                place, since = now, time.monotonic()
            limit = max(10 * time_limit, _LOADING_SECONDS) if loading else time_limit
            if time_limit and time.monotonic() - since > limit:
                task = "to load" if loading else "over one decision"
                return self._lost("time limit", f"took more than {limit:g} s {task}")
            if self._memory_limit.is_passed_by(self._process):
                return self._lost("memory", self._memory_limit.cause)
        return self._report

    def end(self) -> None:
        """End the child and all that it started."""
        end_with_all_it_started(self._process)
        self._news.close()

    def _hear(self, news: Any) -> None:
        if isinstance(news, Exception):
            raise news
        if news == _COMPILING:
            for listener in list(jit.on_compile):
                listener()
        else:
            self._stage, self._report = news

    def _lost(self, kind: str, cause: str) -> Check:
        report, playing = self._report, self._table.called == 0
        if self._stage == COMPILED and report.kind != "compiled":
            report.compiles, report.compile_error = False, f"With @compiled, {kind}: {cause}."
            report.complete = True
            return report
        where = SCENARIOS[self._table.game].name if playing else self._stage
        spot = spot_at(self._table.copy()) if playing else ""
        report.faults.append(Finding(kind, cause, where, spot, self._stack(), 1))
        if self._stage == PLAIN:
            report.scenarios[-1].hands = int(self._table.hand_number) + 1
            report.scenarios[-1].faults += 1
        return report

    def _stack(self) -> str:
        """The bot's own frames at the moment that it crashed, or now."""
        if self._process.is_alive():
            os.kill(self._process.pid, signal.SIGUSR1)
            self._process.join(0.2)
        dump = self._stack_file.read_text(errors="replace") if self._stack_file.exists() else ""
        frames: list[traceback.FrameSummary] = []
        for file, line, name in re.findall(r'File "(.*)", line (\d+) in (.*)', dump):
            if not file.startswith((*_OUR_FOLDERS, "<frozen")):
                frames.insert(0, traceback.FrameSummary(file, int(line), name))
            elif frames or name in ("_play_hand", "begin", "_time"):
                break
        lines = "".join(traceback.format_list(frames)).rstrip()
        return f"Traceback (most recent call last):\n{lines}" if frames else ""
