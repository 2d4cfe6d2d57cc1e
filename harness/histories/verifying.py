"""Checking files of hands against the engine's rules."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.errors import InputError
from evaluator.jit import masks
from evaluator.rules.hand import MAX_SEATS
from harness.histories.files import Section, Unreadable, files_in, sections
from harness.histories.notation import Amount, OutOfScope, Transcript, read_outcome, transcribe
from harness.histories.rulings import Illegal, Judge, Ruling
from harness.histories.sites import SiteTranscript, transcribe_site

MAX_KEPT = 100  # verdicts that a verification keeps of each kind, and reasons that it counts
AGREE, DIFFER, ILLEGAL, UNCHECKED = ("agree", "differ", "illegal", "unchecked")
RAKED = "it agrees, but for a rake"

_SHARES = math.lcm(*range(1, MAX_SEATS + 1))  # a chip cut so fine splits evenly among any winners
_ROUNDING = Decimal("0.01")  # of a chip: a record may give a third of one as 0.33
_LARGEST_RAKE = Decimal("0.2")  # of the pot
_UNKNOWN_CARDS = "legal, but cards that decide the pot are unknown"


class Verdict(NamedTuple):
    file: str
    hand: str  # its label in a file of many, as in [7], or a site's number for it
    kind: str  # agree, differ, illegal or unchecked
    reason: str = ""
    unreadable: bool = False  # it is unchecked through a flaw in the file

    def __str__(self) -> str:
        place = f"{self.file} [{self.hand[:40]}]" if self.hand else self.file
        return f"{place}: {self.reason or 'it agrees'}{'' if self.reason.endswith('?') else '.'}"


class Examined(NamedTuple):
    """A hand's verdict, with how it was read and played unless that failed."""

    verdict: Verdict
    judged: tuple[Transcript, Ruling] | None = None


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
    """Replay every hand of these files, or of those under these folders.

    `watch` is given each verdict as it is reached. A bad hand or file does not stop the rest.
    """
    verification, judge = Verification(), Judge()
    for path in paths:
        if not (files := files_in(path)):
            verification.bad_files.append(f"There is no file of hands under {path}.")
        for file in files:
            hands, unreadable = verification.hands, verification.unreadable
            try:
                for section in sections(file):
                    verdict = examine(section, judge).verdict
                    verification.add(verdict)
                    if watch:
                        watch(verdict)
                if verification.hands - hands == verification.unreadable - unreadable:
                    raise InputError(f"{file} holds no hand that can be read.")
            except InputError as error:
                verification.bad_files.append(str(error))
    return verification


def examine(section: Section, judge: Judge) -> Examined:
    """The one way from a hand's text through the rules, for every kind of file."""
    place = section.file, section.label
    try:
        hand = transcribe_site(section.text) if section.from_site else transcribe(section.fields())
        ruling = judge.rule_on(hand)
        if isinstance(hand, SiteTranscript):
            return Examined(Verdict(*place, *_compare_site(hand, ruling)), (hand, ruling))
        return Examined(Verdict(*place, *_compare(hand, ruling, judge)), (hand, ruling))
    except Illegal as error:
        return Examined(Verdict(*place, ILLEGAL, str(error)))
    except (OutOfScope, Unreadable) as error:
        return Examined(Verdict(*place, UNCHECKED, str(error), isinstance(error, Unreadable)))


def _compare_site(hand: SiteTranscript, ruling: Ruling) -> tuple[str, str]:
    """The winners bear the rake, and sites share it and the odd chips in ways of their own."""
    ruling.ending = None
    if hand.miscount or ruling.stops_early:
        return DIFFER, hand.miscount or "the pot is paid before the hand is over"
    if hand.caveat or ruling.hides_cards:
        ruling.ending = hand.ending
        return UNCHECKED, f"legal, but {hand.caveat}" if hand.caveat else _UNKNOWN_CARDS
    winners = list(map(operator.gt, ruling.stacks, ruling.stacks_behind()[0]))
    odd, clauses = sum(winners) - 1, []
    for player, (ours, theirs) in enumerate(zip(ruling.stacks, hand.ending, strict=True)):
        if ours != theirs and not (winners[player] and -odd <= ours - theirs <= hand.rake + odd):
            amounts = f"{hand.text(ours)}, not {hand.text(theirs)}"
            clauses.append(f"{hand.player(player)} ends with {amounts}")
    ruling.ending = None if clauses else hand.ending
    return DIFFER if clauses else AGREE, "; ".join(clauses)


def _compare(hand: Transcript, ruling: Ruling, judge: Judge) -> tuple[str, str]:
    """The kind of verdict, and its reason. Raises Unreadable."""
    stacks = _in_units(hand, hand.finishing)
    if stacks == ruling.stacks and not ruling.hides_cards:
        return AGREE, ""
    if stacks and ruling.read("pot_is_open")[0] and stacks in ruling.stacks_behind():
        return AGREE, ""  # PHH lets them be the stacks where the history stops
    if ruling.stops_early:
        return UNCHECKED, "legal, but the history stops early"
    readings = _recorded_stacks(hand, ruling)
    if not readings:
        return UNCHECKED, "legal, but there are no finishing stacks or winnings"
    (unshown,) = ruling.read("unshown")
    # A record that pays an unshown hand has lost its cards, where we took it for a loser.
    wins = (any(each[it] > ruling.stacks[it] for it in masks.each(unshown)) for each in readings)
    if ruling.hides_cards or all(wins):
        ruling.ending = None
        return UNCHECKED, _UNKNOWN_CARDS
    if ruling.stacks in readings:
        return AGREE, ""
    collected = list(map(operator.sub, ruling.stacks, ruling.stacks_behind()[0]))
    exact: Sequence[Amount] = ruling.stacks
    if sum(map(bool, collected)) > 1:  # a pot may be split
        exact = [Decimal(chips) / _SHARES for chips in judge.rule_on(hand, _SHARES).stacks]
    shortfalls = [list(map(operator.sub, exact, each)) for each in readings]
    nearest = min(shortfalls, key=lambda each: (min(each) < -_ROUNDING, sum(map(abs, each))))
    if max(map(abs, nearest)) <= _ROUNDING:
        return AGREE, ""
    is_rake = all(
        -_ROUNDING <= short <= won * _LARGEST_RAKE + _ROUNDING
        for short, won in zip(nearest, collected, strict=True)
    )
    recorded = readings[shortfalls.index(nearest)]
    if is_rake:
        ruling.ending = [round(it) for it in recorded]
    if is_rake and not hand.finishing:  # PHH gives winnings after the rake
        return AGREE, RAKED
    return DIFFER, _difference(hand, ruling.stacks, recorded, is_rake)


def _in_units(hand: Transcript, amounts: list[Amount]) -> list[Amount]:
    return [amount * 10**hand.decimals for amount in amounts] if hand.decimals else amounts


def _recorded_stacks(hand: Transcript, ruling: Ruling) -> list[list[Amount]]:
    """The finishing stacks, or each list of them that the winnings may stand for.

    Some sites count a bet that nobody called among the winnings, and others do not.
    """
    if hand.finishing:
        return [_in_units(hand, hand.finishing)]
    winnings = _in_units(hand, read_outcome(hand.fields, "winnings", len(hand.stacks)))
    if not any(winnings):
        return []
    before = [hand.stacks] if min(winnings) < 0 else ruling.stacks_behind()
    return [list(map(operator.add, each, winnings)) for each in before]


def _difference(hand: Transcript, stacks: list[int], recorded: list[Amount], is_rake: bool) -> str:
    verb = "ends with" if hand.finishing else "wins"
    written = hand.finishing or read_outcome(hand.fields, "winnings", len(stacks))
    clauses = []
    for player, amount in enumerate(written):
        if gap := stacks[player] - recorded[player]:
            ours = hand.text(int(amount * 10**hand.decimals + gap))
            clauses.append(f"p{player + 1} {verb} {ours}, not {amount}")
    account, missing = "; ".join(clauses), sum(stacks) - sum(recorded)
    if missing <= 0:
        return account
    short = hand.text(int(missing) if missing == int(missing) else missing)
    return f"{account} (the record is {short} short{', as after a rake' * is_rake})"
