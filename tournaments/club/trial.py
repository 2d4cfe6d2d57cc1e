"""A new version's trial: a few hands that show whether it can play at all."""

import re
import shutil
import sqlite3
from pathlib import Path

from evaluator.support.errors import InputError
from harness.engine.faults import Fault
from harness.processes.sandbox import NoSandbox
from tournaments.analysis.selection import hands
from tournaments.club.rules import ClubRules
from tournaments.results.standings import Result
from tournaments.running.errors import RunError
from tournaments.running.runs import Execution, start
from tournaments.running.spec import Spec

_TRIAL = {"format": "cash", "hands": 100, "seed": 0, "strikes": 1, "record": True}
_RIVAL = "lag"
_NAME_ONE = re.compile(r"Name one: .*")  # which the author of an entry cannot do
_MENDED = ("short raise", "illegal check")  # faults after which a bot still plays much as it meant


def try_out(bot: dict[str, str], rules: ClubRules, out: Path) -> str:
    """Why it must be set aside, or nothing."""
    shutil.rmtree(out, ignore_errors=True)
    try:
        spec = Spec(rules.for_a_trial | _TRIAL | {"bots": [bot, _RIVAL]})
        result = start(spec, Execution(workers=1), out)
    except (InputError, RunError) as error:
        if blames_no_entry(error):
            raise
        return _NAME_ONE.sub("Keep one there, and move the rest to other files.", str(error))
    if (why := unfit(result, 0, rules.spec.strict)) or not result.faults:
        return why
    own = [it for hand in hands(out) for it in hand.turns if hand.seats[it.seat].id == 0]
    failed = sum(bool(it.fault) and not it.fault.startswith(_MENDED) for it in own)
    if 2 * failed <= len(own):
        return ""
    first = next(it for it in result.faults if it.kind not in _MENDED)
    return f"It failed at {failed} of its {len(own)} turns in a trial. {_told(first)}"


def blames_no_entry(error: Exception) -> bool:
    """As when the disk is full. An entry's own errors come as text, from another process."""
    return isinstance(error, NoSandbox) or isinstance(error.__context__, OSError | sqlite3.Error)


def unfit(result: Result, bot: int, strict: bool) -> str:
    """Why this bot's games in a run cannot count, if they cannot."""
    faults = [fault for fault in result.faults if fault.bot == bot]
    if result[result.bots[bot]].sat_out:
        strikes = [it for it in faults if it.kind in ("time limit", "crash", "memory")] or faults
        return f"It hung or crashed. {_told(strikes[0])}"
    return f"The club allows no fault. {_told(faults[0])}" if strict and faults else ""


def _told(fault: Fault) -> str:
    return f"The first time:\n{fault.traceback or f'{fault.kind}: {fault.message}'}"
