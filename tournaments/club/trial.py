"""Whether a version is fit to play: its trial of a few hands, and its faults and pace in a run."""

import re
import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evaluator.errors import InputError, Outage
from harness.engine.faults import Fault
from tournaments.club.entries import make_readable
from tournaments.club.rules import ClubRules
from tournaments.contests.formats.parts.contenders import MENDED
from tournaments.contests.results.parts import Holdups
from tournaments.contests.results.standings import Result
from tournaments.running.errors import RunError
from tournaments.running.runs import Execution, start
from tournaments.running.spec import Spec
from tournaments.study.analysis.selection import hands

_HANDS = 100
_TRIAL = {"format": "cash", "hands": _HANDS, "seed": 0, "strikes": 1, "record": True}
_RIVAL, _PATIENT_RIVAL = "lag", "station"
_THOROUGH_GAMES = 20
_NAME_ONE = re.compile(r"Name one: .*")  # which the author of an entry cannot do
_CONTROL = """from harness import Bot


class Control(Bot):
    def act(self, spot):
        return spot.call()
"""
_HEAD_START = 1 / 20  # of the allowance
_MOST_KINDS = 50  # of fault. A run keeps the first of each, and writes them all at every commit


def try_out(bot: dict[str, str], rules: ClubRules, out: Path, thorough: bool = False) -> str:
    """Why it must be set aside, or nothing. A `thorough` trial is of the club's own game."""
    contest = rules.contest
    if thorough:
        length: float = min(_THOROUGH_GAMES * contest.length_per_game, rules.length)
        bots = [bot, (_PATIENT_RIVAL, contest.table_size - 1)]
        options = rules.for_a_run | {"bots": bots, "strikes": 1, contest.length_option: length}
    else:
        length = _HANDS / (1 if rules.cash else contest.typical_hands)
        options = rules.for_a_trial | _TRIAL | {"bots": [bot, _RIVAL]}
    share = length / rules.allowed_length
    try:
        try:
            return _verdict(options, rules, out, share)
        except RunError as error:  # which may be the machine's doing, and may pass
            if isinstance(error, HeldUp):
                raise
            return _verdict(options, rules, out, share)
    except (InputError, RunError) as error:
        if blames_no_entry(error):
            raise
        return _NAME_ONE.sub("Keep one there, and move the rest to other files.", str(error))


def check_the_setup(rules: ClubRules, club: Path) -> None:
    """Before an entry is blamed, a faultless bot must pass a trial in the same conditions."""
    (folder := club / "trials" / ".control" / "bot").mkdir(parents=True, exist_ok=True)
    (folder / "control.py").write_text(_CONTROL)
    make_readable(folder)
    bot = {"name": "control", "bot": str(folder / "control.py"), "folder": str(folder)}
    if why := try_out(bot, rules, folder.with_name("run")):
        raise RunError(
            "Even a bot that only calls fails a trial here, so the fault lies with this machine or "
            f"the club's limits. Nothing is held against any entry. {why}"
        )


def _verdict(options: dict[str, Any], rules: ClubRules, out: Path, share: float) -> str:
    def watch(run: Result) -> None:
        check_pace(run, rules, lambda games: {0: share})

    shutil.rmtree(out, ignore_errors=True)
    result = start(Spec(options), Execution(workers=1, watch=watch), out)
    why = unfit(result, 0, rules.spec.strict)
    if why or not (result.faults and options.get("record")):
        return why
    own = [it for hand in hands(out) for it in hand.turns if hand.seats[it.seat].id == 0]
    failed = sum(bool(it.fault) and not it.fault.startswith(MENDED) for it in own)
    if 2 * failed <= len(own):
        return ""
    first = next(it for it in result.faults if it.kind not in MENDED)
    return f"It failed at {failed} of its {len(own)} turns in a trial. {_told(first)}"


def blames_no_entry(error: Exception) -> bool:
    """As when the disk is full. An entry's own errors come as text, from another process."""
    return isinstance(error, Outage) or isinstance(error.__context__, OSError | sqlite3.Error)


def unfit(result: Result, bot: int, strict: bool) -> str:
    """Why this bot's games in a run cannot count, if they cannot."""
    faults = [fault for fault in result.faults if fault.bot == bot]
    if result[result.bots[bot]].sat_out:
        strikes = [it for it in faults if it.kind in ("time limit", "crash", "memory")] or faults
        return f"It hung or crashed. {_told(strikes[0])}"
    return f"The club allows no fault. {_told(faults[0])}" if strict and faults else ""


def _told(fault: Fault) -> str:
    return f"The first time:\n{fault.traceback or f'{fault.kind}: {fault.message}'}"


class HeldUp(RunError):
    """The message is why that bot is to be set aside."""

    def __init__(self, bot: int, why: str) -> None:
        super().__init__(why)
        self.bot = bot


def check_pace(run: Result, rules: ClubRules, shares: Callable[[int], dict[int, float]]) -> None:
    """Stop a run that one entry holds up, though it never hangs or crashes.

    From the games begun, `shares` gives how many allowances each entry has had the use of.
    """
    holdups, spec = run.part(Holdups), rules.spec
    limit, kinds = spec.limits.seconds, Counter(fault.bot for fault in run.faults)
    # One that simply hangs is to sit out first, which says more.
    head_start = max(_HEAD_START * rules.allowance, (spec.strikes + 1) * (limit + spec.limits.bank))
    for bot, share in shares(holdups.games_begun).items():
        seconds, overruns = holdups.milliseconds[bot] / 1000, holdups.overruns[bot]
        if overruns >= spec.strikes and 2 * overruns * limit > seconds * max(spec.concurrency, 1):
            raise HeldUp(bot, f"It hung: {overruns} of its decisions took more than {limit:g} s.")
        if rules.allowance and seconds > head_start + share * rules.allowance:
            raise HeldUp(
                bot,
                f"It is too slow to play a pairing within the club's allowance of "
                f"{rules.allowance:g} s. The organiser can raise --allowance, or play less.",
            )
        if kinds[bot] > _MOST_KINDS:
            raise HeldUp(bot, f"It had more than {_MOST_KINDS} kinds of fault.")
