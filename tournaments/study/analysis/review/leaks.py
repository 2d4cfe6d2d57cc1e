"""From priced decisions to leaks, and to a review, which is kept in the run's folder.

The kinds of spot are found on half of the deals, and measured on the other half, so that the
search cannot flatter them.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evaluator.errors import InputError
from evaluator.machine import write_whole
from evaluator.rules.actions import Kind
from harness.bot.pushfold import PushFoldSpot
from harness.bot.wording import ON_STREETS, STREET_NAMES
from harness.histories import HandHistory
from tournaments.stats import Sample, interval
from tournaments.study.analysis.review import terms
from tournaments.study.analysis.review.pricing import ACTIONS, ALL_IN, BET_SIZES

MOST_LEAKS = 20
_FALSE_LEAK = 0.05  # at most the chance that a bot with none is shown one
_CAUTION = 2.5  # standard errors that are taken off a gain in the search
_MOST_CUTS = 4
# A cut must add this many standard errors to the gain, and this share of it.
_CUT_ERRORS, _CUT_SHARE = 1.0, 0.05

Ranges = dict[int, tuple[int, int]]  # for some terms, the first and the last of their bands

_CODE = (
    "spot.fold()",
    "spot.call()",
    *(f"spot.raise_pot({it})" for it in BET_SIZES),
    "spot.all_in()",
)
_FACING = (
    ("with no raise so far", "facing a raise", "facing a re-raise", "after three raises or more"),
    ("with no bet so far", "facing a bet", "facing a raise", "after a re-raise"),
)
_FILE = "review.json"


class PricedLeak(NamedTuple):
    """Where `code` is true and the bot `played` so, `action` wins more. Amounts are big blinds."""

    text: str
    street: str
    played: str
    better: str
    count: int  # type: ignore[assignment]  # of such decisions in the sample,
    share: float  # and their share of all in such spots
    bb_each: float
    bb_per_100: float
    low: float
    high: float
    game: int
    hand: int
    code: str
    action: str
    worths: dict[str, float]  # what each action wins each time, over what was played
    ranges: dict[str, tuple[float | None, float | None]]  # as for `condition`


def find_leaks(decisions: Any, hands: Any, big_blind: float, menu: list[int]) -> list[PricedLeak]:
    """The costliest first. `hands` are by unit, and the odd units are for measuring."""
    if menu[1] == ALL_IN:  # a push/fold bot, whose leaks are put in what it can see
        decisions = decisions[decisions["street"] == 0]
        decisions["raises"] = decisions["raises"] > 0
        decisions["bands"] *= [hasattr(PushFoldSpot, re.split(r"\W", it)[1]) for it in terms.TERMS]
    keys = np.ravel_multi_index([decisions[it] for it in ("street", "raises", "played")], (4, 4, 5))
    searched, found = decisions["unit"] % 2 == 0, []
    for key in np.unique(keys[searched]):
        rows = decisions[searched & (keys == key)]
        gains = rows["gains"].T.astype(float)
        kinds = _kinds(rows["bands"].T.copy(), np.concatenate([gains, gains**2]), {}, _MOST_CUTS)
        found += [(gain, key, number, ranges) for gain, number, ranges in kinds]
    found = sorted(found, key=lambda it: -it[0])[:MOST_LEAKS]
    leaks, units = [], (np.arange(len(hands)) % 2 == 1) & (hands > 0)
    for _, key, number, ranges in found:
        inside = keys // 5 == key // 5
        for term, (first, last) in ranges.items():
            inside &= (first <= decisions["bands"][:, term]) & (decisions["bands"][:, term] <= last)
        rows = decisions[inside & (keys == key)]
        measured = rows[rows["unit"] % 2 == 1]
        gains = measured["gains"][:, number] * (100 / big_blind)
        sample = Sample.of(np.bincount(measured["unit"], gains, len(hands))[units], hands[units])
        most = float(np.abs(decisions["gains"][keys == key, number]).max()) * 100 / big_blind
        if interval(sample, (-most, most), level=1 - _FALSE_LEAK / len(found))[0] > 0:
            rates = sample.mean, *interval(sample, (-most, most))
            counts = len(rows), len(rows) / inside.sum()
            leaks.append(_leak(measured, number, ranges, counts, rates, big_blind, menu))
    return sorted(leaks, key=lambda leak: -leak.bb_per_100)


def _sure_gains(sums: Any) -> Any:
    """`sums` has each action's total gain, and then each one's total of squares."""
    return sums[:ACTIONS] - _CAUTION * np.sqrt(np.maximum(sums[ACTIONS:], 0))


def _kinds(bands: Any, sums: Any, ranges: Ranges, cuts: int) -> Iterator[tuple[float, int, Ranges]]:
    """(gain, action number, ranges) of the leaves of a decision tree that gain anything."""
    whole = sums.sum(axis=1)
    number = int(_sure_gains(whole).argmax())
    gain = max(float(_sure_gains(whole)[number]), 0.0)
    if cuts:
        below = np.array(
            [[np.bincount(it, row, terms.BANDS) for it in bands] for row in sums]
        ).cumsum(2)
        sides = below, whole[:, None, None] - below
        gains = np.maximum([_sure_gains(side).max(axis=0) for side in sides], 0).sum(axis=0)
        term, band = map(int, np.unravel_index(np.argmax(gains.round(3)), gains.shape))
        error = np.sqrt(whole[ACTIONS + number]) * (gain > 0)
        if gains[term, band] > 1e-3 + (1 + _CUT_SHARE) * gain + _CUT_ERRORS * error:
            (first, last), low = ranges.get(term, (0, terms.BANDS)), bands[term] <= band
            for side, ends in ((low, (first, band)), (~low, (band + 1, last))):
                yield from _kinds(bands[:, side], sums[:, side], ranges | {term: ends}, cuts - 1)
            return
    if gain > 0:
        yield gain, number, ranges


def _leak(
    rows: Any,
    number: int,
    ranges: Ranges,
    counts: tuple[int, float],
    rates: tuple[float, float, float],
    big_blind: float,
    menu: list[int],
) -> PricedLeak:
    street, raises = int(rows[0]["street"]), int(rows[0]["raises"])
    kinds = [Kind(int(np.bincount(it).argmax())) for it in rows["kinds"].T]
    names = [_named(*it, street > 0 and not raises) for it in zip(kinds, menu, strict=True)]
    worths = (rows["gains"].mean(axis=0, dtype=float) / big_blind).tolist()
    ends = {}
    for term, (first, last) in sorted(ranges.items()):
        cuts = [None, *map(float, terms.CUTS[terms.TERMS[term]]), *[None] * terms.BANDS]
        ends[terms.TERMS[term]] = cuts[first], cuts[last + 1]
    conditions = [terms.condition(term, *it) for term, it in ends.items()]
    played, (rate, low, high), each = Kind(rows[0]["played"]).name.lower(), rates, worths[number]
    where = f", where {' and '.join(conditions)}".replace("spot.", "") * bool(conditions)
    verb = names[number].split()[0]
    doing = {"raise": "Raising", "bet": "Betting"}.get(verb, f"{verb.title()}ing")
    size = names[number].removeprefix(verb)
    text = (
        f"{ON_STREETS[street].capitalize()}, {_FACING[street > 0][raises]}{where}, you "
        f"{played.replace('raise', 'bet') if street and not raises else played} {counts[1]:.0%}. "
        f"{doing}{size} wins {each:,.2f} ±{each * (high - low) / 2 / rate:,.2f} bb more "
        f"each time: {rate:,.1f} bb/100."
    )
    or_more = raises == (1 if menu[1] == ALL_IN else terms.MOST_RAISES)
    ends["spot.raises"] = raises - 1, None if or_more else raises
    line = (
        f"spot.street == {STREET_NAMES[street].upper()} and spot.raises {'=>'[or_more]}= {raises}"
    )
    action = _CODE[menu[number]]
    if menu[1] == ALL_IN:
        line, action = "not " * (not raises) + "spot.facing_shove", "1.0" if number else "0.0"
    typical = rows[np.abs(rows["gains"][:, number] / big_blind - each).argmin()]
    return PricedLeak(
        *(text, STREET_NAMES[street], played, kinds[number].name.lower(), *counts, each, *rates),
        *(int(typical["game"]), int(typical["hand"]), " and ".join([line, *conditions]), action),
        *(dict(zip(names, worths, strict=True)), ends),
    )


def _named(kind: Kind, number: int, opens: bool) -> str:
    if kind != Kind.RAISE:
        return kind.name.lower()
    size = {2: "half the pot", 3: "the pot", 4: "twice the pot"}.get(number)
    return f"{'bet' if opens else 'raise'} {size}" if size else "go all in"


@dataclass
class Review:
    """From the run's first `games` games, in which the bot was dealt `hands`."""

    run: Path
    bot: str
    games: int
    hands: int
    decisions: int
    leaks: list[PricedLeak]
    remarks: list[str]

    @property
    def heading(self) -> str:
        found = "Leaks" if self.leaks else "No leak is clear"
        return f"{found} in {self.bot}'s {self.decisions:,} decisions, from {self.hands:,} hands."

    def __str__(self) -> str:
        return "\n".join([self.heading, *(leak.text for leak in self.leaks), *self.remarks])

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"run": str(self.run), "leaks": [it._asdict() for it in self.leaks]}


def reviews_of(run: Path) -> list[Review]:
    """The latest of each bot. A damaged file counts as none, since `review` makes it again."""
    try:
        return [
            Review(**it | {"run": run, "leaks": [PricedLeak(**leak) for leak in it["leaks"]]})
            for it in json.loads((run / _FILE).read_bytes())
        ]
    except (OSError, ValueError, TypeError, KeyError):
        return []


def keep_review(made: Review) -> None:
    others = [it for it in reviews_of(made.run) if it.bot != made.bot]
    kept = [it.to_json() for it in (made, *others)]
    try:
        write_whole(made.run / _FILE, lambda file: file.write(json.dumps(kept).encode()))
    except InputError as error:
        made.remarks.append(f"{error} So replays and the HTML report will not show this review.")


def with_worths(hand: HandHistory, reviews: list[Review]) -> HandHistory:
    """Each turn that is one of a reviewed bot's leaks gets a note of what each action is worth."""
    leaks = {it.bot: it.leaks for it in reviews}
    for place, turn in enumerate(hand.turns):
        if own := leaks.get(hand.seats[turn.seat].name):
            spot = hand.to_state(place, seed=0).spot
            values = dict(zip(terms.TERMS, terms.values_of(spot), strict=True))
            values["spot.raises"] = spot.raises
            kind = STREET_NAMES[turn.street], Kind(turn.kind).name.lower()
            for leak in own:
                if (leak.street, leak.played) == kind and all(
                    (low is None or low < values[term]) and (high is None or values[term] <= high)
                    for term, (low, high) in leak.ranges.items()
                ):
                    worths = ", ".join(f"{name} {it:+z.2f}" for name, it in leak.worths.items())
                    note = f"a leak. In such spots, bb over this {leak.played}: {worths}"
                    note = f"{turn.note}; {note}" if turn.note else note
                    hand.turns[place] = turn._replace(note=note)
    return hand
