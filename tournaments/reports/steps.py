"""A hand as steps: the table after the deal, after each turn and street, and at the end."""

import dataclasses
import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from evaluator import equity
from harness.actions import FOLD, RAISE
from harness.histories import HandHistory, Move
from harness.table import PREFLOP

_TRIALS = 100_000


@dataclass(frozen=True)
class Step:
    """The table just after something happened. The mappings are by seat."""

    event: Literal["deal", "turn", "street", "end"]
    street: int
    stacks: dict[int, int]
    bets: dict[int, int]  # on this street
    pot: int  # with the bets
    live: tuple[int, ...]
    move: Move | None = None
    opens: bool = False  # the move is the street's first bet
    returned: tuple[int, int] | None = None  # (seat, chips) of a bet that nobody called
    collected: dict[int, int] = dataclasses.field(default_factory=dict)  # from the pot, at the end


def steps(hand: HandHistory) -> list[Step]:
    bets = {number: seat.blind for number, seat in hand.seats.items()}
    stacks = {number: it.starting_stack - it.ante - it.blind for number, it in hand.seats.items()}
    pot = sum(seat.ante + seat.blind for seat in hand.seats.values())
    found = [Step("deal", PREFLOP, stacks, bets, pot, tuple(hand.seats))]
    for street in range(hand.street + 1):
        if street != PREFLOP:
            found.append(dataclasses.replace(_gathered(found[-1]), street=street))
        for move in hand.turns:
            if move.street == street:
                found.append(_after(found[-1], move))
    return [*found, _ended(found[-1], hand)]


def board_on(hand: HandHistory, street: int) -> tuple[int, ...]:
    return () if street == PREFLOP else hand.board[: street + 2]


def equities(hand: HandHistory, street: int, live: Iterable[int]) -> dict[int, float]:
    """Each seat's share of the showdowns among `live`, with the folded cards out of the deck.

    A hand that is not known counts as random, and the result is then sampled. With none known
    there is no result.
    """
    holes = {seat: _known(hand.seats[seat].hole) for seat in live}
    if len(holes) == 1:
        return dict.fromkeys(holes, 1.0)
    if not any(holes.values()):
        return {}
    dead = tuple(card for it in hand.seats.values() if it.number not in holes for card in it.hole)
    shares = _shares(tuple(holes.values()), board_on(hand, street), dead)
    return dict(zip(holes, shares, strict=True))


def _known(hole: tuple[int, ...]) -> tuple[int, ...]:
    return hole if len(hole) == 2 else ()


@functools.lru_cache(maxsize=256)
def _shares(
    holes: tuple[tuple[int, ...], ...], board: tuple[int, ...], dead: tuple[int, ...]
) -> list[float]:
    players = [hole or "random" for hole in holes]
    trials = None if all(holes) else _TRIALS
    result = equity(*players, board=board, dead=dead, trials=trials, seed=0)
    return [player.equity for player in result.players]


def _after(before: Step, move: Move) -> Step:
    seat = move.seat
    added = move.amount - before.bets[seat] if move.kind == RAISE else move.amount
    return Step(
        "turn",
        move.street,
        before.stacks | {seat: before.stacks[seat] - added},
        before.bets | {seat: before.bets[seat] + added},
        before.pot + added,
        tuple(each for each in before.live if each != seat or move.kind != FOLD),
        move,
        opens=move.kind == RAISE and not any(before.bets.values()),
    )


def _gathered(before: Step) -> Step:
    """The bets go into the pot, but for the part of the highest that nobody matched."""
    (second, _), (most, seat) = sorted((bet, seat) for seat, bet in before.bets.items())[-2:]
    back = most - second if seat in before.live else 0
    return Step(
        "street",
        before.street,
        before.stacks | {seat: before.stacks[seat] + back},
        dict.fromkeys(before.bets, 0),
        before.pot - back,
        before.live,
        returned=(seat, back) if back else None,
    )


def _ended(before: Step, hand: HandHistory) -> Step:
    """Nothing is collected if the history does not say how the hand ended."""
    stacks = {
        n: it.finishing_stack for n, it in hand.seats.items() if it.finishing_stack is not None
    }
    if len(stacks) < len(hand.seats):
        return dataclasses.replace(before, event="end", move=None, returned=None)
    last = _gathered(before)
    gains = {seat: stacks[seat] - last.stacks[seat] for seat in stacks}
    collected = {seat: gain for seat, gain in gains.items() if gain > 0}
    return dataclasses.replace(last, event="end", stacks=stacks, collected=collected)
