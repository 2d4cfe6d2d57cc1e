"""A hand as steps: the table after the deal, after each turn and street, and at the end."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from evaluator import equity
from evaluator.rules.actions import FOLD, RAISE
from evaluator.rules.hand import PREFLOP
from harness.histories.hand import HandHistory, Move, walk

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
    collected: dict[int, int] = field(default_factory=dict)  # from the pot, at the end


def steps(hand: HandHistory) -> list[Step]:
    """Nothing is collected at the end if the history does not say how the hand ended."""
    found: list[Step] = []
    live, taken_back = tuple(hand.seats), dict.fromkeys(hand.seats, 0)

    def step(event: Any, street: int, paid: dict[int, int], bets: dict[int, int]) -> Step:
        returned = _uncalled(found[-1]) if event in ("street", "end") else None
        if returned:
            taken_back[returned[0]] += returned[1]
        stacks = {n: it.starting_stack - paid[n] + taken_back[n] for n, it in hand.seats.items()}
        pot = sum(paid.values()) - sum(taken_back.values())
        return Step(event, street, stacks, dict(bets), pot, live, returned=returned)

    for street, move, paid, bets in walk(hand):
        if move is None:
            found.append(step("street" if found else "deal", street, paid, bets))
            continue
        live = tuple(seat for seat in live if seat != move.seat or move.kind != FOLD)
        opens = move.kind == RAISE and not any(found[-1].bets.values())
        found.append(replace(step("turn", street, paid, bets), move=move, opens=opens))
    if any(seat.finishing_stack is None for seat in hand.seats.values()):
        return [*found, replace(found[-1], event="end", move=None, returned=None)]
    last = step("end", street, paid, dict.fromkeys(bets, 0))
    stacks = {number: seat.starting_stack + seat.won for number, seat in hand.seats.items()}
    collected = {n: stacks[n] - last.stacks[n] for n in stacks if stacks[n] > last.stacks[n]}
    return [*found, replace(last, stacks=stacks, collected=collected)]


def board_on(hand: HandHistory, street: int) -> tuple[int, ...]:
    return () if street == PREFLOP else hand.board[: street + 2]


def equities(hand: HandHistory, street: int, live: Iterable[int]) -> dict[int, float]:
    """Each seat's share of the showdowns among `live`, with the folded cards out of the deck.

    A hand that is not known counts as random, and the result is then sampled. With none known
    there is no result.
    """
    holes = {seat: hand.seats[seat].hole for seat in live}
    if len(holes) == 1:
        return dict.fromkeys(holes, 1.0)
    if not any(holes.values()):
        return {}
    dead = tuple(card for it in hand.seats.values() if it.number not in holes for card in it.hole)
    shares = _shares(tuple(holes.values()), board_on(hand, street), dead)
    return dict(zip(holes, shares, strict=True))


@functools.lru_cache(maxsize=256)
def _shares(
    holes: tuple[tuple[int, ...], ...], board: tuple[int, ...], dead: tuple[int, ...]
) -> list[float]:
    players = [hole or "random" for hole in holes]
    trials = None if all(holes) else _TRIALS
    result = equity(*players, board=board, dead=dead, trials=trials, seed=0)
    return [player.equity for player in result.players]


def _uncalled(step: Step) -> tuple[int, int] | None:
    """The part of the street's highest bet that nobody matched, and whose it is."""
    (second, _), (most, seat) = sorted((bet, seat) for seat, bet in step.bets.items())[-2:]
    return (seat, most - second) if most > second and seat in step.live else None
