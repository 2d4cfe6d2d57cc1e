"""The equity of hands and ranges against one another: exact where that is quick, else sampled."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluator.arrays import Flags, Floats
from evaluator.cards import COMBINATIONS, DECK, card_text, cards_text, parse_cards, quoted
from evaluator.equities import deals
from evaluator.equities.runouts import MAX_PLAYERS
from evaluator.equities.sampling import sample
from evaluator.errors import InputError
from evaluator.ranges import Range
from evaluator.ranking import HOLES, hand_of

DEFAULT_TRIALS = 10_000_000
MIN_TRIALS, MAX_TRIALS = 1_000, 10_000_000_000
_SECONDS_FOR_EXACT = 8.0

Cards = str | Iterable[int | str]


@dataclass(frozen=True)
class PlayerEquity:
    """`win` is the chance of the whole pot, `tie` of a part, and `equity` the expected share.

    `low` and `high` bound a 95% interval on a sampled equity, and equal an exact one.
    `combinations` is what the board and the dead cards leave of the range.
    """

    range: Range
    combinations: float
    equity: float
    win: float
    tie: float
    low: float
    high: float


@dataclass(frozen=True)
class Equity:
    """`players` are in the order given. `trials` and `seed` are None for an exact result."""

    players: tuple[PlayerEquity, ...]
    board: tuple[int, ...]
    dead: tuple[int, ...]
    trials: int | None = None
    seed: int | None = None

    @property
    def exact(self) -> bool:
        return self.trials is None

    def to_json(self) -> dict[str, Any]:
        return {
            "players": [{**vars(player), "range": str(player.range)} for player in self.players],
            "exact": self.exact,
            "board": cards_text(self.board),
            "dead": cards_text(self.dead),
            "trials": self.trials,
            "seed": self.seed,
        }


def equity(
    *players: Range | Cards,
    board: Cards = (),
    dead: Cards = (),
    exact: bool | None = None,
    trials: int | None = None,
    seed: int | None = None,
) -> Equity:
    """All-in equity for 2 to 10 players, each a Range, range notation or two cards.

    `exact=True` counts every deal even if that is slow. `exact=False`, or a number of `trials`,
    samples even where counting is quick. Without a `seed`, one is drawn and reported.
    """
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise InputError(f"Equity takes 2 to {MAX_PLAYERS} hands or ranges, not {len(players)}.")
    _check_sampling(exact, trials, seed)
    ranges = [_as_range(player) for player in players]
    board, dead = parse_cards(board), parse_cards(dead)
    _check_cards(ranges, board, dead)
    free = HOLES & hand_of(board + dead) == 0
    live = [_live_weights(held, free, number) for number, held in enumerate(ranges, 1)]
    weights = [held / held.max() for held in live]

    results, margins = None, np.zeros(len(ranges))
    if exact or (exact is None and trials is None):
        results, seed_used = _count(ranges, weights, board, dead, insist=bool(exact)), None
    if results is None:
        seed_used = secrets.randbelow(1 << 32) if seed is None else int(seed)
        estimate = sample(weights, board, dead, int(trials or DEFAULT_TRIALS), seed_used)
        if estimate is None:
            raise InputError(
                f"{_listed(ranges)} cannot be dealt together, or too rarely to sample."
            )
        results, margins, trials = estimate
    shares = results[:, deals.EQUITY]
    ends = np.clip([shares - margins, shares + margins], 0, 1)
    figures = np.column_stack([[held.sum() for held in live], results, *ends]).tolist()
    rows = (PlayerEquity(held, *row) for held, row in zip(ranges, figures, strict=True))
    return Equity(tuple(rows), board, dead, trials, seed_used)


def _count(
    ranges: Sequence[Range],
    weights: Sequence[Floats],
    board: tuple[int, ...],
    dead: tuple[int, ...],
    insist: bool,
) -> Floats | None:
    """Exact results, or None where they would take too long."""
    in_table = len(ranges) == 2 and not board and not dead
    if in_table and all(held.is_by_class for held in ranges):
        return deals.look_up_classes(*ranges)
    listed = deals.list_deals(weights)
    if listed is None:
        if insist:
            raise InputError(
                f"These ranges make too many deals to count (the limit is {deals.MAX_DEALS:,}). "
                "Narrow them, or sample."
            )
        return None
    if not listed.weights.any():
        raise InputError(f"{_listed(ranges)} cannot be dealt together: they need the same cards.")
    if in_table:
        return deals.look_up_deals(listed)
    listed = deals.merge_alike(listed, board, dead)
    seconds = deals.seconds_to_count(len(listed.weights), len(ranges), len(board))
    is_quick = seconds < _SECONDS_FOR_EXACT
    return deals.count_deals(listed, board, dead) if insist or is_quick else None


def _as_range(player: Range | Cards) -> Range:
    return Range(player if isinstance(player, str | Range) else cards_text(parse_cards(player)))


def _check_sampling(exact: bool | None, trials: int | None, seed: int | None) -> None:
    if exact and trials is not None:
        raise InputError("Ask for an exact result or for a number of trials, not both.")
    if trials is not None and not MIN_TRIALS <= trials <= MAX_TRIALS:
        raise InputError(f"Trials must be from {MIN_TRIALS:,} to {MAX_TRIALS:,}, not {trials:,}.")
    if seed is not None and seed < 0:
        raise InputError(f"A seed must be 0 or more, not {seed}.")


def _check_cards(ranges: Sequence[Range], board: tuple[int, ...], dead: tuple[int, ...]) -> None:
    if len(board) not in (0, 3, 4, 5):
        raise InputError(f"A board has 3, 4 or 5 cards, but {cards_text(board)} has {len(board)}.")
    if 2 * len(ranges) + 5 + len(dead) > DECK:
        raise InputError(f"{len(dead)} dead cards leave too few for the hands and the board.")
    places = [("on the board", board), ("among the dead cards", dead)]
    for number, held in enumerate(ranges, 1):
        if np.count_nonzero(held.weights) == 1:
            places.append((f"in hand {number}", COMBINATIONS[held.weights.argmax()].tolist()))
    seen: dict[int, str] = {}
    for place, cards in places:
        for card in cards:
            if seen.setdefault(card, place) != place:
                name = card_text(card)
                raise InputError(f"The card {name} is used twice: {seen[card]} and {place}.")


def _live_weights(held: Range, free: Flags, number: int) -> Floats:
    if not held.combinations:
        raise InputError(f"Range {number} is empty: it gives no hand a weight above 0.")
    if not held.weights[free].any():
        raise InputError(
            f"Range {number}, {quoted(str(held))}, is empty once the board and dead cards are out."
        )
    return held.weights * free


def _listed(ranges: Sequence[Range]) -> str:
    *others, last = (quoted(str(held)) for held in ranges)
    return f"{', '.join(others)} and {last}"
