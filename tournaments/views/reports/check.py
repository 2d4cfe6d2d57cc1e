"""What `railbird check` prints."""

import shlex
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from evaluator.errors import printable
from tournaments.study.checking.findings import Check, Finding, Rerun
from tournaments.views.drawing.figures import figures_table

_KINDS = {"python": "plain Python", "compiled": "compiled", "push/fold": "push/fold"}


def check_view(check: Check) -> Group:
    kind = f", {_KINDS[check.kind]}" if check.kind else ""
    parts: list[RenderableType] = [Text.assemble((check.bot, "bold"), f"{kind}, seed {check.seed}")]
    if check.scenarios:
        parts += [Text(), _scenarios(check)]
    for finding in check.faults:
        parts += [Text(), *_finding(finding)]
    parts += [Text(), *_answers(check)]
    if not check.complete:
        parts.append(Text("The check stopped at that fault. Mend it, and check again."))
    elif check.passed:
        parts.append(Text(opponents_to_try(check.bot, check.kind == "push/fold")))
    verdict = Text("Passed.", "bold green") if check.passed else Text("Failed.", "bold red")
    return Group(*parts, verdict)


def opponents_to_try(bot: str, push_fold: bool) -> str:
    cash, stack = f"railbird cash {shlex.quote(bot)}", " --stack 10bb" * push_fold
    return (
        f"Play it among typical entrants: {cash} stranger@5{stack}\n"
        f"Then among sound players: {cash} regular@5{stack}"
    )


def _scenarios(check: Check) -> Table:
    table = figures_table("spots", "hands", "decisions", "faults", style="")
    for tried in check.scenarios:
        decisions = f"{tried.decisions:,}" if tried.decisions or not tried.faults else "-"
        faults = Text(f"{tried.faults:,}", "red" if tried.faults else "")
        table.add_row(tried.scenario, f"{tried.hands:,}", decisions, faults)
    return table


def _finding(finding: Finding) -> Iterator[Text]:
    times = f"{finding.count:,} times, first" if finding.count > 1 else "once,"
    yield Text.assemble((printable(finding.kind), "bold red"), f", {times} in '{finding.scenario}'")
    if finding.traceback:
        yield Text(printable(finding.traceback))
    if finding.message not in finding.traceback:
        yield Text(printable(finding.message))
    if finding.spot:
        yield Text(finding.spot, "cyan")


def _answers(check: Check) -> Iterator[Text]:
    if check.repeats:
        yield from _comparison("Repeats under a seed", check.repeats)
        if not check.repeats.same:
            yield Text("Draw with spot.random(), and keep state on self alone.")
    if check.kind == "push/fold":
        yield _line("Compiles", "no need: it plays from a table")
    elif check.compiles is False:
        yield _line("Compiles", "no")
        yield Text(printable(check.compile_error))
    elif check.compiles:
        ready = check.kind == "python" and check.compiled_decides == Rerun(True)
        yield _line("Compiles", "yes, if you add @compiled" if ready else "yes")
    if check.compiled_decides:
        yield from _comparison("Decides the same compiled", check.compiled_decides)
    fast = "from its table" if check.kind == "push/fold" else "compiled"
    timings = (check.python_microseconds, "as plain Python"), (check.compiled_microseconds, fast)
    if speeds := [f"{_duration(time)} {how}" for time, how in timings if time is not None]:
        yield _line("Time for a decision", ", ".join(speeds))


def _comparison(question: str, comparison: Rerun) -> Iterator[Text]:
    yield _line(question, "yes" if comparison.same else "no")
    if not comparison.same:
        yield Text(comparison.detail)
        yield Text(comparison.spot, "cyan")


def _line(question: str, answer: str) -> Text:
    return Text.assemble((f"{question}: ", "dim"), answer)


def _duration(microseconds: float) -> str:
    amount, unit = (microseconds, "µs") if microseconds < 1000 else (microseconds / 1000, "ms")
    return f"{amount:.2g} {unit}" if amount < 10 else f"{amount:,.0f} {unit}"
