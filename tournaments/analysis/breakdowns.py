"""Where each bot's chips went: by position, street, starting hand and opponent.

Results are in big blinds of their own hand. The hands of one game are not independent, so the
game is the unit of every interval, as it is in the standings.
"""

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from evaluator import CLASS_NAMES, cards_text, hand_class
from harness.histories.hand import STAGES, HandHistory
from harness.rules.actions import FOLD
from tournaments.analysis.steps import equities, steps
from tournaments.stats import Sample, interval

COSTLIEST = 5
_CANDIDATES = 25  # many hands may cost exactly a stack, and the equity then chooses among them
_WAITING_GAMES = 5000  # after which their totals are folded into the samples

_POSITIONS = (
    "UTG",
    *(f"UTG+{place}" for place in range(1, 7)),
    "LJ",
    "HJ",
    "CO",
    "BTN",
    "SB",
    "BB",
)
_CLASS = {(a, b): CLASS_NAMES[hand_class(a, b)] for a, b in itertools.permutations(range(52), 2)}

_Key = tuple[str, str, str]  # the bot, the kind of breakdown, and the row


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

    def to_json(self) -> dict[str, Any]:
        hand, seat = self.hand, self.hand.seats[self.seat]
        return {
            "game": hand.game,
            "hand": hand.number,
            "position": hand.position(self.seat),
            "hole": cards_text(seat.hole),
            "board": cards_text(hand.board),
            "chips_lost": -seat.won,
            "big_blinds_lost": self.big_blinds,
            "equity": self.equity,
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

    def to_json(self) -> dict[str, Any]:
        kinds = {kind: rows for kind, rows in vars(self).items() if isinstance(rows, dict)}
        return {
            "overall": vars(self.overall),
            **{kind: {key: vars(it) for key, it in rows.items()} for kind, rows in kinds.items()},
            "costliest": [each.to_json() for each in self.costliest],
        }


def break_down(hands: Iterable[HandHistory], bots: Iterable[str]) -> dict[str, Breakdown]:
    """From hands in order of game, for each of `bots` that was dealt in."""
    ledger = _Ledger(bots)
    for _, game in itertools.groupby(hands, lambda hand: hand.game):
        ledger.add_game(game)
    return dict(ledger.breakdowns())


class _Ledger:
    """It takes the same room however many hands it is given."""

    def __init__(self, bots: Iterable[str]) -> None:
        self._losses: dict[str, list[tuple[float, int, int, int, HandHistory]]] = {
            bot: [] for bot in bots
        }
        self._samples: dict[_Key, Sample] = defaultdict(Sample)
        self._waiting: dict[_Key, list[tuple[float, int]]] = defaultdict(list)
        self._games = 0
        self._most_lost = self._most_won = 0.0  # the most that one hand could have, in big blinds

    def add_game(self, hands: Iterable[HandHistory]) -> None:
        won: dict[_Key, float] = defaultdict(float)
        dealt: dict[_Key, int] = defaultdict(int)
        companies: Counter[tuple[str, ...]] = Counter()
        for hand in hands:
            self._add_hand(hand, won, dealt)
            _share_out(hand, won)
            companies[tuple(seat.name for seat in hand.seats.values())] += 1
        for names, count in companies.items():
            for bot, opponent in itertools.product(names, set(names)):
                if bot != opponent and bot in self._losses:
                    dealt[bot, "opponent", opponent] += count
        for key, count in dealt.items():
            self._waiting[key].append((100 * won[key], count))
        self._games += 1
        if self._games % _WAITING_GAMES == 0:
            self._fold_in()

    def breakdowns(self) -> Iterator[tuple[str, Breakdown]]:
        self._fold_in()
        bounds = -100 * self._most_lost, 100 * self._most_won
        rows: dict[tuple[str, str], dict[str, Rate]] = defaultdict(dict)
        for (bot, kind, label), it in self._samples.items():
            rows[bot, kind][label] = Rate(round(it.weight), it.mean, *interval(it, bounds))
        for bot, losses in self._losses.items():
            if not rows[bot, "overall"]:
                continue
            costly = [_costly(hand, seat, lost) for lost, _, _, seat, hand in sorted(losses)[::-1]]
            breakdown = Breakdown(
                rows[bot, "overall"][""],
                _in_order(rows[bot, "position"], _POSITIONS),
                _in_order(rows[bot, "street"], STAGES),
                _in_order(rows[bot, "starting_hand"], CLASS_NAMES),
                dict(sorted(rows[bot, "opponent"].items(), key=lambda it: it[1].bb_per_100)),
                sorted(costly, key=lambda it: (-it.big_blinds, it.equity))[:COSTLIEST],
            )
            yield bot, breakdown

    def _add_hand(self, hand: HandHistory, won: dict[_Key, float], dealt: dict[_Key, int]) -> None:
        unit = hand.min_bet
        folded = {turn.seat: STAGES[turn.street] for turn in hand.turns if turn.kind == FOLD}
        ending = "showdown" if len(hand.seats) - len(folded) > 1 else STAGES[hand.street]
        *others, _ = sorted(seat.starting_stack for seat in hand.seats.values())
        self._most_lost = max(self._most_lost, (others[-1] + hand.ante) / unit)
        self._most_won = max(self._most_won, (sum(others) + hand.ante) / unit)
        for number, seat in hand.seats.items():
            if (losses := self._losses.get(bot := seat.name)) is None:
                continue
            result = seat.won / unit
            for key in (
                (bot, "overall", ""),
                (bot, "position", hand.position(number)),
                (bot, "street", folded.get(number, ending)),
                (bot, "starting_hand", _CLASS[seat.hole[0], seat.hole[1]]),
            ):
                won[key] += result
                dealt[key] += 1
            if result < 0 and (len(losses) < _CANDIDATES or -result > losses[0][0]):
                keep = heapq.heappush if len(losses) < _CANDIDATES else heapq.heapreplace
                keep(losses, (-result, -hand.game, -hand.number, number, hand))

    def _fold_in(self) -> None:
        for key, games in self._waiting.items():
            self._samples[key] += Sample.of(*zip(*games, strict=True))
        self._waiting.clear()


def _share_out(hand: HandHistory, won: dict[_Key, float]) -> None:
    """Each loss goes to the hand's winners in proportion to their gains."""
    results = [(seat.name, seat.won) for seat in hand.seats.values()]
    winners = [(name, gain) for name, gain in results if gain > 0]
    whole = sum(gain for _, gain in winners) * hand.min_bet
    for loser, loss in results:
        if loss < 0:
            for winner, gain in winners:
                won[loser, "opponent", winner] += loss * gain / whole
                won[winner, "opponent", loser] -= loss * gain / whole


def _costly(hand: HandHistory, seat: int, lost: float) -> CostlyHand:
    left = {step.street: step.stacks[seat] for step in steps(hand) if step.event != "end"}
    before, weighted = hand.seats[seat].starting_stack, 0.0
    most = -hand.seats[seat].won  # any more came back
    for street, after in left.items():
        if (paid := min(before - after, most)) > 0:
            weighted += paid * equities(hand, street, sorted({seat, *hand.live}))[seat]
            before, most = after, most - paid
    return CostlyHand(hand, seat, lost, weighted / -hand.seats[seat].won)


def _in_order(rows: dict[str, Rate], order: Iterable[str]) -> dict[str, Rate]:
    return {label: rows[label] for label in order if label in rows}
