"""Comparing how a hand ends by the rules with its recorded finishing stacks or winnings."""

import math
import operator
from collections.abc import Sequence
from decimal import Decimal

from evaluator.rules.hand import MAX_SEATS
from harness.histories.notation import Transcript, read_winnings
from harness.histories.rulings import Judge, Ruling
from harness.histories.written import Amount

AGREE, DIFFER, ILLEGAL, UNCHECKED = ("agree", "differ", "illegal", "unchecked")
RAKED = "it agrees, but for a rake"

_SHARES = math.lcm(*range(1, MAX_SEATS + 1))  # a chip cut so fine splits evenly among any winners
_ROUNDING = Decimal("0.01")  # of a chip: a record may give a third of one as 0.33
_LARGEST_RAKE = Decimal("0.2")  # of the pot
_UNKNOWN_CARDS = "legal, but cards that decide the pot are unknown"


def compare(hand: Transcript, judge: Judge) -> tuple[str, str]:
    """The kind of verdict, and its reason. Raises as `Judge.rule_on` does."""
    ruling, stacks = judge.rule_on(hand), hand.finishing and _in_units(hand, hand.finishing)
    if stacks == ruling.stacks and not ruling.hides_cards:
        return AGREE, ""
    if stacks and stacks in ruling.stacks_before_payout():
        return AGREE, ""  # PHH lets them be the stacks where the history stops
    if ruling.stops_early:
        return UNCHECKED, "legal, but the history stops early"
    readings = _recorded_stacks(hand, ruling)
    if not readings:
        return UNCHECKED, "legal, but there are no finishing stacks or winnings"
    if ruling.hides_cards or pays_an_unshown_hand(hand, ruling):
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
    if is_rake and not hand.finishing:  # PHH gives winnings after the rake
        return AGREE, RAKED
    return DIFFER, _difference(hand, ruling.stacks, readings[shortfalls.index(nearest)], is_rake)


def pays_an_unshown_hand(hand: Transcript, ruling: Ruling) -> bool:
    """Then the record has lost that hand's cards, where we took it for a loser."""
    unshown = ruling.unshown()
    readings = _recorded_stacks(hand, ruling) if unshown else []
    wins = (any(each[player] > ruling.stacks[player] for player in unshown) for each in readings)
    return bool(readings) and all(wins)


def _in_units(hand: Transcript, amounts: list[Amount]) -> list[Amount]:
    return [amount * 10**hand.decimals for amount in amounts] if hand.decimals else amounts


def _recorded_stacks(hand: Transcript, ruling: Ruling) -> list[list[Amount]]:
    """The finishing stacks, or each list of them that the winnings may stand for.

    Some sites count a bet that nobody called among the winnings, and others do not.
    """
    if hand.finishing:
        return [_in_units(hand, hand.finishing)]
    winnings = _in_units(hand, read_winnings(hand))
    if not any(winnings):
        return []
    before = [hand.stacks] if min(winnings) < 0 else ruling.stacks_behind()
    return [list(map(operator.add, each, winnings)) for each in before]


def _difference(hand: Transcript, stacks: list[int], recorded: list[Amount], is_rake: bool) -> str:
    verb, written = (
        ("ends with", hand.finishing) if hand.finishing else ("wins", read_winnings(hand))
    )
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
