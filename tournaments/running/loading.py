"""Loading a spec's bots in a first worker, so that bad input is refused before a run exists."""

import contextlib
import functools

from evaluator.errors import InputError, Outage
from evaluator.machine import all_cores
from evaluator.versions import under_version
from harness import PushFoldBot
from harness.bot.pushfold import check_purity, plays_from_table
from harness.engine.faults import Strike
from harness.processes.output import captured_output
from harness.processes.process import on_failure
from harness.processes.supervisor import Lost, compiling_meanwhile
from harness.programs.isolation.stand_ins import Isolated
from harness.seats.lineup import Lineup
from tournaments.contests.entrants.building import refuse_while_importing
from tournaments.contests.entrants.scopes import activate
from tournaments.contests.entrants.supervising import loading_failure, method_for
from tournaments.running.errors import RunError, unless_broken
from tournaments.running.log import RunLog
from tournaments.running.spec import Spec
from tournaments.running.worker import Seated, Worker, WorkerSetup

_PURITY_SECONDS = 2.0


def first_worker(setup: WorkerSetup) -> Worker:
    """One that is ready for batches. The spec then has its traits, and its bots their texts."""
    refuse_while_importing("a run")
    spec = setup.spec
    checked = _preload(spec, setup.log) if method_for(spec.entrants) == "fork" else set()
    worker = ready_worker(setup, "worker-1")
    with on_failure(lambda: worker.close()):
        for place in sorted(set(range(len(spec.entrants))) - checked):
            # A bot that hangs, swells or crashes here is left to the games, where that is a fault.
            seconds = min(spec.limits.seconds or _PURITY_SECONDS, _PURITY_SECONDS)
            worker.limits = spec.limits._replace(seconds=seconds)
            if isinstance(unless_broken(worker.ask(functools.partial(_check_purity, place))), Lost):
                worker.close()
                worker = ready_worker(setup, "worker-1")
    worker.limits = spec.limits
    return worker


def ready_worker(setup: WorkerSetup, name: str) -> Worker:
    """A new worker that has loaded the bots. Later ones start from the same texts."""
    spec, worker = setup.spec, Worker(setup, name)
    with on_failure(worker.close):
        try:
            if isinstance(lost := unless_broken(worker.ask(_nothing)), Lost):
                worker.close()  # for the last of its output
                if lost.loading:
                    raise loading_failure(lost, spec.entrants, setup.log.printed)
                raise RunError(f"A worker was lost as it started: {lost.cause}.") from Outage()
        except InputError as error:
            if worker.table["loading"] and not isinstance(error, Outage):
                error.culprit = int(worker.table["called"])
            raise
    assert worker.ready
    spec.traits = worker.ready.traits
    for entrant, texts in zip(spec.entrants, worker.ready.texts, strict=True):
        entrant.files.sources = texts
    return worker


def _preload(spec: Spec, log: RunLog) -> set[int]:
    """Get all that is our own code ready, for each worker to inherit. Returns those bots."""
    ours = {place for place, entrant in enumerate(spec.entrants) if entrant.is_built_in}
    entries = [entrant.entries for entrant in spec.entrants]

    def compile_the_format() -> None:
        spec.format.play(Lineup([None] * len(entries), entries), 0, 0)

    with captured_output() as printed, under_version(spec.play_version):
        bots = [it.bot if place in ours else None for place, it in enumerate(spec.entrants)]
        with contextlib.ExitStack() as other_core:
            if all_cores() > 1:
                other_core.enter_context(compiling_meanwhile(compile_the_format))
            lineup = Lineup(bots, entries)
        spec.format.play(lineup, 0, 0)
        for place in ours:  # which may take a solver
            _check_purity(place, Seated(spec, lineup))
    log.from_worker("loading", "".join(printed))
    return ours


def _nothing(seated: Seated) -> None:
    pass


def _check_purity(place: int, seated: Seated) -> None:
    entrant, format, table = seated.spec.entrants[place], seated.spec.format, seated.lineup.table
    bot = entrant.bot
    if not isinstance(bot, PushFoldBot) or not plays_from_table(type(bot)):
        return
    game = format.stack, format.stakes, int(table.hand.players_left)
    if entrant.is_built_in:
        check_purity(bot, *game)
    elif not isinstance(bot, Isolated):  # whose host has checked it
        activate(entrant.scope)
        table.calls, table.called = table.calls + 1, place
        try:
            check_purity(bot, *game)
        except BaseException as error:  # any other, such as SystemExit, is a fault in play
            if isinstance(error, InputError | Strike):
                raise
        table.called = -1
