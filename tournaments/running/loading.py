"""Getting a spec's bots ready in the parent, so that bad input is refused before a run exists."""

from contextlib import closing

from evaluator.support.errors import InputError
from evaluator.support.records import new_record
from harness import PushFoldBot
from harness.bot.pushfold import check_purity, plays_from_table
from harness.engine.table import Table
from harness.processes.child import Broken, Parent
from harness.processes.output import captured_output
from harness.processes.supervisor import Limits, Supervisor
from harness.programs.isolation.stand_ins import Isolated
from harness.rules.stakes import Stakes
from tournaments.entrants.entrant import Entrant
from tournaments.entrants.importing import importing
from tournaments.running.spec import Spec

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
        game = spec.format.stack, spec.format.stakes, int(table.hand.players_left)
        for entrant in spec.entrants:
            if isinstance(bot := entrant.bot, PushFoldBot) and plays_from_table(type(bot)):
                if entrant.is_built_in:  # it may need a solver, which workers then inherit ready
                    check_purity(bot, *game)
                elif not isinstance(bot, Isolated):  # whose host has checked it
                    _probe(entrant, game, spec.limits)
    return "".join(printed)


def _probe(entrant: Entrant, game: tuple[int, Stakes, int], limits: Limits) -> None:
    """A bot that hangs, swells or crashes here is left to the workers, where that is a fault."""
    limits = limits._replace(seconds=min(limits.seconds or _PROBE_SECONDS, _PROBE_SECONDS))
    with closing(Supervisor(_check_apart, entrant, game, limits=limits, name="probe")) as probe:
        if isinstance(verdict := next(probe.messages()), Broken) and verdict.bad_input:
            raise InputError(verdict.account)


def _check_apart(parent: Parent, entrant: Entrant, game: tuple[int, Stakes, int]) -> None:
    assert isinstance(entrant.bot, PushFoldBot)
    new_record(Table, parent.memory).called = 0
    check_purity(entrant.bot, *game)
    parent.send(None)
