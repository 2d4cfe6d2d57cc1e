"""A review, and its place in the run's folder, from which replays and the HTML report show it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluator.errors import InputError
from evaluator.machine import write_whole
from evaluator.rules.actions import Kind
from harness.bot.wording import STREET_NAMES
from harness.histories import HandHistory
from tournaments.study.analysis.review.leaks import PricedLeak
from tournaments.study.analysis.review.terms import TERMS, values_of

_FILE = "review.json"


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
    kept = [
        it.to_json() for it in (made, *(it for it in reviews_of(made.run) if it.bot != made.bot))
    ]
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
            values = dict(zip(TERMS, values_of(spot), strict=True)) | {"spot.raises": spot.raises}
            kind = STREET_NAMES[turn.street], Kind(turn.kind).name.lower()
            for leak in own:
                if (leak.street, leak.played) == kind and all(
                    (low is None or low < values[term]) and (high is None or values[term] <= high)
                    for term, (low, high) in leak.ranges.items()
                ):
                    worths = ", ".join(f"{name} {it:+z.2f}" for name, it in leak.worths.items())
                    note = f"a leak. In such spots, bb over this {leak.played}: {worths}"
                    hand.turns[place] = turn._replace(
                        note="; ".join(filter(None, [turn.note, note]))
                    )
    return hand
