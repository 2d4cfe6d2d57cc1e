"""What `railbird verify` prints."""

from rich.console import Group
from rich.text import Text

from evaluator.errors import printable
from harness.histories.verifying import Verdict, Verification

_STYLES = {"agree": "green", "differ": "red", "illegal": "red", "unchecked": "yellow"}


def verdict_view(verdict: Verdict) -> Text:
    kind = "unreadable" if verdict.unreadable else verdict.kind
    return Text.assemble((kind, _STYLES[verdict.kind]), f"  {printable(str(verdict))}")


def verification_view(found: Verification, with_problems: bool = True) -> Group:
    problems = [verdict_view(verdict) for verdict in found.problems if with_problems]
    unlisted = found.differ + found.illegal + found.unreadable - len(problems)
    if with_problems and unlisted:
        problems.append(Text(f"And {unlisted:,} more, which --all lists.", style="dim"))
    width = len(f"{found.hands:,}")
    lines = [Text(f"{found.hands:,} hand{'s' * (found.hands != 1)}", style="bold")]
    for kind, style in _STYLES.items():
        count = getattr(found, kind)
        lines.append(Text(f"{count:{width},} {kind}", style=style if count else "dim"))
        if kind == "agree" and found.raked:
            lines.append(Text(f"{'':{width}} {found.raked:,}: but for what may be a rake"))
    for reason, count in [*found.reasons.most_common(), ("unreadable", found.unreadable)]:
        if count:
            lines.append(Text(f"{'':{width}} {count:,}: {printable(reason)}"))
    return Group(*problems, *[Text()] * bool(problems), *lines)
