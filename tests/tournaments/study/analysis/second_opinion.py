"""Exported hands of every awkward kind, and what pokerkit makes of them."""

import collections
import contextlib
import dataclasses
import io
import warnings

import pokerkit

import tournaments
from harness import FOLD, RAISE, Action, Bot, Spot
from harness.histories import write_phhs
from harness.histories.files import Section
from harness.histories.notation import transcribe
from harness.histories.rulings import Judge
from harness.histories.writing import phh_text, write_stars
from tournaments.study.analysis.selection import hands

FINE = 2520  # a chip cut into this many splits evenly among up to ten


class Wild(Bot):
    """Does everything that is legal, so that stacks drift apart and all-ins fall short."""

    def act(self, spot: Spot) -> Action:
        luck = spot.random()
        if luck < 0.4:
            return spot.fold()
        if luck < 0.8 or not spot.can_raise:
            return spot.call()
        if luck < 0.97:
            return spot.raise_to(spot.min_raise_to + int(spot.random() * spot.big_blind))
        return spot.all_in()


def export_awkward_hands(folder, count, seed):
    """Tournaments under each rule of antes. Returns the hands, which are also in hands.phhs."""
    rules = [
        {"blinds": "5/10", "ante": 3},
        {"blinds": "5/10", "ante": 10, "big_blind_ante": True},
        {"blinds": "7/15"},
        {"blinds": "0/0", "ante": 9},
    ]
    found = []
    for number, stakes in enumerate(rules):
        run, share = folder / f"run{number}", count // len(rules)
        table = {"seats": 6, "stack": 300, "games": 1 + share // 15, "seed": seed, **stakes}
        tournaments.mtt((Wild, 11), workers=1, out=run, **table)
        found += hands(run, limit=share)
    with (folder / "hands.phhs").open("w") as file:
        write_phhs(found, file)
    return found


def kinds(found):
    """How many hands there are of each awkward kind."""
    counts = collections.Counter()
    for hand in found:
        depths = {hand.paid[seat] for seat in hand.live}
        counts["side pots"] += hand.showdown and len(depths) > 1 and len(hand.live) > 2
        counts["antes"] += hand.ante > 0 and not hand.big_blind_ante
        counts["big-blind antes"] += hand.big_blind_ante
        counts["heads-up"] += len(hand.seats) == 2
        counts["dead buttons"] += hand.button not in hand.seats
        counts["dead small blinds"] += hand.big_blind > 0 and hand.small_blind_seat < 0
    return counts


def pokerkit_stacks(text):
    """None if it refuses the hand."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            *_, state = pokerkit.HandHistory.loads(text)
        except ValueError:
            return None
    return None if state.status else state.stacks


def opinion(hand):
    """ "same", or the difference in the rules that accounts for another result, or None."""
    ours = [seat.finishing_stack for seat in hand.seats.values()]
    theirs = pokerkit_stacks(phh_text(hand))
    if theirs == ours:
        return "same"
    if theirs and _same_but_for_odd_chips(hand):
        return "odd chips"
    if hand.big_blind and hand.seats[hand.big_blind_seat].blind < hand.big_blind:
        return "short big blind"
    if _same_but_for_equal_blinds(hand):
        return "equal blinds heads-up"
    return "raise that nobody can cover" if _has_uncovered_raise(hand) else None


def opinion_of_text(hand):
    """The same, from pokerkit's reading of the hand as a site's text. It reads no antes there."""
    if hand.ante:
        return "antes"
    write_stars([hand], text := io.StringIO())
    with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()):
        warnings.simplefilter("ignore")
        read = list(pokerkit.HandHistory.from_pokerstars(text.getvalue()))
        stacks = list(read[0])[-1].stacks if read else None
    if stacks == [seat.finishing_stack for seat in hand.seats.values()]:
        return "same"
    if hand.button not in hand.seats:
        return "dead button"
    if hand.seats[hand.big_blind_seat].blind < hand.big_blind:
        return "short big blind"
    return None if (of_phh := opinion(hand)) == "same" else of_phh


def _our_stacks(hand, scale=1):
    return Judge().rule_on(transcribe(Section("", 1, phh_text(hand)).fields()), scale).stacks


def _same_but_for_odd_chips(hand):
    return pokerkit_stacks(phh_text(_cut_fine(hand))) == _our_stacks(hand, FINE)


def _same_but_for_equal_blinds(hand):
    """pokerkit opens after the last of the largest blinds, which is then the button's.

    With a sliver off the small blind it must agree.
    """
    if len(hand.seats) > 2 or not 0 < hand.small_blind == hand.big_blind:
        return False
    fine = _cut_fine(hand)
    unequal = dataclasses.replace(fine, small_blind=fine.small_blind - 1)
    return pokerkit_stacks(phh_text(unequal)) == _our_stacks(unequal)


def _cut_fine(hand):
    seats = {
        number: dataclasses.replace(
            seat,
            starting_stack=seat.starting_stack * FINE,
            ante=seat.ante * FINE,
            blind=seat.blind * FINE,
        )
        for number, seat in hand.seats.items()
    }
    turns = [turn._replace(amount=turn.amount * FINE) for turn in hand.turns]
    stakes = {name: getattr(hand, name) * FINE for name in ("small_blind", "big_blind", "ante")}
    return dataclasses.replace(hand, seats=seats, turns=turns, **stakes)


def _has_uncovered_raise(hand):
    """A raise when no opponent has more than the bet that is raised."""
    behind = {number: seat.starting_stack - seat.ante for number, seat in hand.seats.items()}
    bets, street = {number: seat.blind for number, seat in hand.seats.items()}, 0
    for turn in hand.turns:
        if turn.street != street:
            behind = {seat: chips - bets[seat] for seat, chips in behind.items()}
            bets, street = dict.fromkeys(bets, 0), turn.street
        if turn.kind == FOLD:
            del behind[turn.seat]
        elif turn.kind != RAISE:
            bets[turn.seat] += turn.amount
        elif all(
            chips <= max(bets.values()) for seat, chips in behind.items() if seat != turn.seat
        ):
            return True
        else:
            bets[turn.seat] = turn.amount
    return False
