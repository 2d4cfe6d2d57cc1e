"""Where each bot's chips went: by position, street, starting hand, opponent, depth and stage.

Results are in big blinds of their own hand. The hands of one game are not independent, so the
game is the unit of every interval, as it is in the standings.
"""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from evaluator import CLASS_NAMES, cards_text
from harness.histories.hand import POSITIONS, STAGES, HandHistory
from tournaments.stats import interval
from tournaments.study.analysis import ledger
from tournaments.study.analysis.ledger import DEPTHS, Costly, Sums
from tournaments.study.analysis.steps import equities, steps

COSTLIEST = 5
_DEPTH_NAMES = (
    f"under {DEPTHS[0]} bb",
    *(f"{low} to {high} bb" for low, high in itertools.pairwise(DEPTHS)),
    f"{DEPTHS[-1]} bb and up",
)


@dataclass(frozen=True)
class Rate:
    """`low` and `high` bound a 95% interval on `bb_per_100`."""

    hands: int
    bb_per_100: float
    low: float
    high: float

    @property
    def big_blinds(self) -> float:
        return self.bb_per_100 * self.hands / 100

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class CostlyHand:
    """`equity` is against the players who never folded, averaged over the chips as they went in."""

    hand: HandHistory
    seat: int
    big_blinds: float  # lost
    equity: float

    @property
    def hides_cards(self) -> bool:
        """Then `equity` takes them as random."""
        return not all(self.hand.seats[seat].hole for seat in self.hand.live)

    def to_json(self) -> dict[str, Any]:
        hand, seat = self.hand, self.hand.seats[self.seat]
        return {
            "game": hand.game,
            "hand": hand.number,
            "position": hand.position(self.seat),
            "hole": cards_text(seat.hole),
            "board": cards_text(hand.board),
            "chips_lost": -seat.won / 10**hand.decimals if hand.decimals else -seat.won,
            "big_blinds_lost": self.big_blinds,
            "equity": self.equity,
            "hides_cards": self.hides_cards,
        }


@dataclass(frozen=True)
class Breakdown:
    """One bot's results. A street is where its hand ended, by a fold or at a showdown."""

    overall: Rate
    position: dict[str, Rate]
    street: dict[str, Rate]
    starting_hand: dict[str, Rate]
    opponent: dict[str, Rate]  # worst first
    costliest: list[CostlyHand]
    depth: dict[str, Rate] = field(default_factory=dict)  # by its own stack, except in cash
    stage: dict[str, Rate] = field(default_factory=dict)  # of a tournament

    def to_json(self) -> dict[str, Any]:
        kinds = {kind: rows for kind, rows in vars(self).items() if isinstance(rows, dict)}
        return {
            "overall": vars(self.overall),
            **{kind: {key: vars(it) for key, it in rows.items()} for kind, rows in kinds.items()},
            "costliest": [each.to_json() for each in self.costliest],
        }


def break_down(
    sums: Sums,
    names: list[str],
    bots: Iterable[str],
    hand_of: Callable[[Costly], HandHistory],
    seatings_needed: int,
) -> dict[str, Breakdown]:
    """For each of `bots` that was dealt in. Fewer games than are needed get wider intervals."""

    def rate(bot: int, row: int) -> Rate:
        by_stack = ledger.DEPTH <= row < ledger.OPPONENT
        lost, won = (100 * sums.at_stake[row if by_stack else ledger.OVERALL]).tolist()
        wary = sums.samples[bot, ledger.OVERALL].count < seatings_needed
        it = sums.samples[bot, row]
        return Rate(round(it.weight), it.mean, *interval(it, (-lost, won), watched=wary))

    def rates(bot: int, first: int, labels: Iterable[str]) -> dict[str, Rate]:
        rows = enumerate(labels, first)
        return {label: rate(bot, row) for row, label in rows if (bot, row) in sums.samples}

    found = {}
    for name in bots:
        if overall := rates(bot := names.index(name), ledger.OVERALL, [""]):
            losses = [(hand_of(it), it.seat, -it.won) for it in sums.costly.get(bot, [])]
            costly = [_costly(hand, at, lost) for hand, at, lost in losses if hand.seats[at].hole]
            opponents = rates(bot, ledger.OPPONENT, names).items()
            found[name] = Breakdown(
                overall[""],
                rates(bot, ledger.POSITION, POSITIONS),
                rates(bot, ledger.STREET, STAGES),
                rates(bot, ledger.STARTING_HAND, CLASS_NAMES),
                dict(sorted(opponents, key=lambda it: it[1].bb_per_100)),
                sorted(costly, key=lambda it: (-it.big_blinds, it.equity))[:COSTLIEST],
                rates(bot, ledger.DEPTH, _DEPTH_NAMES),
                rates(bot, ledger.STAGE, ("early", "bubble", "paid")),
            )
    return found


def _costly(hand: HandHistory, seat: int, lost: float) -> CostlyHand:
    left = {step.street: step.stacks[seat] for step in steps(hand) if step.event != "end"}
    before, weighted = hand.seats[seat].starting_stack, 0.0
    most = -hand.seats[seat].won  # any more came back
    for street, after in left.items():
        if (paid := min(before - after, most)) > 0:
            weighted += paid * equities(hand, street, sorted({seat, *hand.live}))[seat]
            before, most = after, most - paid
    return CostlyHand(hand, seat, lost, weighted / -hand.seats[seat].won)
