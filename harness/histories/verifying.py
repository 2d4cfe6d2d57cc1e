"""Checking PHH files against the engine's rules."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.errors import InputError
from harness.histories.endings import AGREE, ILLEGAL, RAKED, UNCHECKED, compare
from harness.histories.files import Section, Unreadable, sections
from harness.histories.notation import OutOfScope, transcribe
from harness.histories.rulings import Illegal, Judge

SUFFIXES = (".phh", ".phhs")
MAX_KEPT = 100  # verdicts that a verification keeps of each kind, and reasons that it counts


class Verdict(NamedTuple):
    file: str
    hand: str  # its label in a file of many, as in [7]
    kind: str  # agree, differ, illegal or unchecked
    reason: str = ""
    unreadable: bool = False  # it is unchecked through a flaw in the file

    def __str__(self) -> str:
        return f"{place_in(self.file, self.hand)}: {sentence(self.reason or 'it agrees')}"


@dataclass
class Verification:
    """The counts are complete. `problems` has the first hundred hands of each bad kind."""

    agree: int = 0
    differ: int = 0
    illegal: int = 0
    unchecked: int = 0
    unreadable: int = 0  # among the unchecked
    problems: list[Verdict] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)  # of the other unchecked hands
    bad_files: list[str] = field(default_factory=list)  # why each could not be read
    raked: int = 0  # among those that agree: their winnings are a little short

    @property
    def hands(self) -> int:
        return self.agree + self.differ + self.illegal + self.unchecked

    @property
    def passed(self) -> bool:
        return not (self.differ or self.illegal or self.unreadable or self.bad_files)

    def add(self, verdict: Verdict) -> None:
        counts = vars(self)
        counts[verdict.kind] += 1
        self.unreadable += verdict.unreadable
        self.raked += verdict.reason == RAKED
        if verdict.kind == UNCHECKED and not verdict.unreadable:
            counted = verdict.reason in self.reasons or len(self.reasons) < MAX_KEPT
            self.reasons[verdict.reason if counted else "other reasons"] += 1
        elif verdict.kind != AGREE:
            so_far = self.unreadable if verdict.unreadable else counts[verdict.kind]
            if so_far <= MAX_KEPT:
                self.problems.append(verdict)

    def to_json(self) -> dict[str, Any]:
        problems = [verdict._asdict() for verdict in self.problems]
        return {"hands": self.hands} | vars(self) | {"problems": problems}


def verify(*paths: str | Path, watch: Callable[[Verdict], object] | None = None) -> Verification:
    """Replay every hand of these PHH files, or of those under these folders.

    `watch` is given each verdict as it is reached. A bad hand or file does not stop the rest.
    """
    verification, judge = Verification(), Judge()
    for path in paths:
        for file in _files(path, verification.bad_files):
            hands, unreadable = verification.hands, verification.unreadable
            try:
                for section in sections(file):
                    verdict = Verdict(file, section.label, *_finding(section, judge))
                    verification.add(verdict)
                    if watch:
                        watch(verdict)
                if verification.hands - hands == verification.unreadable - unreadable:
                    raise InputError(f"{file} holds no hand that can be read as PHH.")
            except InputError as error:
                verification.bad_files.append(str(error))
    return verification


def place_in(file: str | Path, label: str) -> str:
    return f"{file} [{label[:40]}]" if label else str(file)


def sentence(reason: str) -> str:
    return reason if reason.endswith("?") else f"{reason}."


def _files(path: str | Path, bad_files: list[str]) -> Iterator[str]:
    if not os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
        yield str(path)
        return
    found = sorted(it for it in Path(path).rglob("*") if it.suffix.lower() in SUFFIXES)
    if not found:
        bad_files.append(f"There is no .phh or .phhs file under {path}.")
    yield from map(str, found)


def _finding(section: Section, judge: Judge) -> tuple[str, str, bool]:
    try:
        return *compare(transcribe(section.fields()), judge), False
    except Illegal as error:
        return ILLEGAL, str(error), False
    except (OutOfScope, Unreadable) as error:
        return UNCHECKED, str(error), isinstance(error, Unreadable)
