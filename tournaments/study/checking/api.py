"""`check`: tries the bot in a supervised child, and outlives whatever the bot does there."""

import faulthandler
import functools
import re
import signal
import tempfile
import traceback
from contextlib import closing
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from harness import Bot
from harness.engine.faults import OUR_CODE, SeatError
from harness.engine.table import Table
from harness.processes.child import Broken, Parent
from harness.processes.supervisor import Lost, Supervisor
from harness.programs.lines import members
from tournaments.contests.entrants.building import Unsteady, refuse_while_importing
from tournaments.contests.entrants.entrant import Entrant, Given, confine
from tournaments.contests.entrants.scopes import activate
from tournaments.contests.entrants.supervising import method_for
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options
from tournaments.running.errors import RunError
from tournaments.study.checking.checker import COMPILED, PLAIN, Checker, spot_at
from tournaments.study.checking.findings import Check, Finding, Rerun
from tournaments.study.checking.scenarios import SCENARIOS

_LOADING = "loading"
_OPTIONS_INSIDE = "hands", "seed", "time_limit", "memory_limit"
_SANDBOX_SECONDS = 1800.0


def check(bot: Given, **given: Any) -> Check:
    """Try a bot on awkward spots: for faults, speed, repeatability, and whether it compiles.

    The options are `hands` (of each scenario), `seed`, `time_limit`, `memory_limit`, `sandbox`
    and `pass_env`.
    """
    refuse_while_importing("a check")
    options, entrant = Options(given, None), Entrant.of(bot)
    hands = options.count(declared.CHECK_HANDS, high=100_000)
    report = Check(entrant.name, options.count(declared.CHECK_SEED, low=0, high=2**63 - 1))
    limits, confinement = options.limits(), options.confinement(may_isolate=False)
    options.refuse_the_rest("check")
    confine([entrant], confinement, None)
    confinement.check()
    if confinement.sandbox and entrant.is_users_python:
        inside = {key: options.resolved[key] for key in _OPTIONS_INSIDE}
        return _in_the_sandbox(entrant, inside | {"pass_env": confinement.pass_env})
    with tempfile.TemporaryDirectory() as folder:
        stack_file, stage = Path(folder, "stack"), _LOADING
        job = _serve, entrant, report, hands, stack_file
        method = method_for([entrant])
        with closing(Supervisor(*job, limits=limits, name="check", method=method)) as child:
            for news in child.messages():
                if isinstance(news, Broken):
                    if news.refusal is Unsteady:
                        report.repeats, report.complete = Rerun(False, news.account), True
                        break
                    if news.refusal:
                        raise news.refusal(news.account)
                    raise RunError(f"The check itself failed:\n{news.account}")
                if isinstance(news, Lost):
                    _note_loss(report, stage, news, child.table.copy(), _stack(child, stack_file))
                    break
                stage, report = news
                if report.complete:
                    break
    return report


def _in_the_sandbox(entrant: Entrant, options: dict[str, Any]) -> Check:
    """The bot could write its own report there, so this is for its author, and is no proof."""
    with closing(entrant.host(f"{__package__}.enclosed")) as host:
        try:
            host.start()
            reply = host.ask(members(type="check", options=options), _SANDBOX_SECONDS)
            if "refusal" in reply:
                raise InputError(host.explained(str(reply["refusal"])))
            return Check.from_json(reply["report"] | {"bot": entrant.name})
        except (SeatError, KeyError, TypeError) as error:
            raise InputError(f"{entrant.name} cannot be checked in the sandbox: {error}.") from None


def _serve(parent: Parent, entrant: Entrant, report: Check, hands: int, stack_file: Path) -> None:
    """Each message is (the stage that is starting, the report so far)."""
    with stack_file.open("w") as stack:
        faulthandler.enable(stack, all_threads=False)
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False)

        def load(each: Entrant) -> Bot:
            with parent.loading(0):
                bot = each.bot
            activate(each.scope)
            parent.count_memory_from_now()
            return bot

        def announce(stage: str) -> None:
            parent.send((stage, Check.from_json(report.to_json())))  # with its text masked

        by_name = entrant.is_users_python and not entrant.handed_over
        again = functools.partial(load, entrant.renamed(entrant.name)) if by_name else None
        Checker(load(entrant), report, hands, parent.memory, announce, again).run()
        announce("done")


def _note_loss(report: Check, stage: str, lost: Lost, table: Table, stack: str) -> None:
    if stage == COMPILED and report.kind != "compiled":
        report.compiles, report.compile_error = False, f"With @compiled, {lost.kind}: {lost.cause}."
        report.complete = True
        return
    playing = table.called == 0 and not table.loading
    where = SCENARIOS[table.game].name if playing else stage
    spot = spot_at(table.hand, table.game) if playing else ""
    report.faults.append(Finding(lost.kind, lost.cause, where, spot, stack, 1))
    if stage == PLAIN:
        report.scenarios[-1].hands = int(table.hand.hand_number) + 1
        report.scenarios[-1].faults += 1


def _stack(child: Supervisor, stack_file: Path) -> str:
    """The bot's own frames at the moment that it crashed, or now."""
    child.process.signal(signal.SIGUSR1)
    child.process.status(0.2)
    dump = stack_file.read_text(errors="replace") if stack_file.exists() else ""
    frames: list[traceback.FrameSummary] = []
    for file, line, name in re.findall(r'File "(.*)", line (\d+) in (.*)', dump):
        if not file.startswith(OUR_CODE):
            frames.insert(0, traceback.FrameSummary(file, int(line), name))
        elif frames or name in ("_play_hand", "begin", "_time"):
            break
    lines = "".join(traceback.format_list(frames)).rstrip()
    return f"Traceback (most recent call last):\n{lines}" if frames else ""
