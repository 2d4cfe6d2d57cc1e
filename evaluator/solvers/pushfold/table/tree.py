"""The betting of one hand in which every player moves in or passes, by the engine's rules.

Seats are numbered in order of action. To pass is to fold, or to check where that is free. A seat
that has checked may be asked once more, and no seat is asked a third time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluator.arrays import Floats, Integers
from evaluator.jit.masks import each, next_seat, only, several
from evaluator.preflop import TOP_SHARE
from evaluator.rules.stakes import Stakes

PASS, MOVE_IN = range(2)
NO_NODE = -1


class HandTree(NamedTuple):
    """A node is a seat's decision. A link is a node's number, or ~number for an ending.

    A strategy for the whole table is an array [node, class] of chances of moving in.
    """

    stacks: Integers  # before posting
    button: int
    dead_money: int  # a big-blind ante, which nobody has to match
    root: int  # a link, since the blinds may leave nobody a decision

    seat: Integers  # by node
    against: Integers  # the mask of the seats that have moved in; with `seat`, it names the node
    checked_at: Integers  # the node at which this seat has already checked, or NO_NODE
    links: Integers  # [node, PASS or MOVE_IN]

    paid: Integers  # [ending, seat], without dead money or a bet that nobody matched
    live: Integers  # the mask of the seats still in
    contenders: Integers  # [ending, turn]: those seats first, from the one that paid most
    first_outcome: Integers  # see outcomes.py; one longer than the list of endings


class _Betting(NamedTuple):
    """A hand in progress. `live`, `active`, `waiting` and `moved_in` are masks of seats."""

    bets: tuple[int, ...]
    high_bet: int
    live: int
    active: int  # neither folded nor all in
    waiting: int
    moved_in: int
    checked_at: tuple[int, ...]
    last: int  # the seat that acted last


def button_seat(players: int, stakes: Stakes) -> int:
    """With antes alone the button acts last. Heads-up it posts the small blind."""
    return max(players - 3, 0) if stakes.big_blind else players - 1


def hand_tree(stacks: Sequence[int], stakes: Stakes, big_blind_ante: bool = False) -> HandTree:
    """Nodes are numbered so that each comes after all that lead to it."""
    return _TreeBuilder(stacks, stakes, big_blind_ante).tree()


def opening_strategy(tree: HandTree) -> Floats:
    """Where solvers start: the best quarter of hands, and fewer against each all-in."""
    all_ins = np.bitwise_count(tree.against)[:, None]
    return np.asarray(np.less(TOP_SHARE, 0.25 / (1 + all_ins)), float)


def overall_chances(tree: HandTree, strategy: Floats) -> Floats:
    """The chance that a class moves in at each node, counting the seat's own check on the way.

    A seat's value is linear in these.
    """
    shoved_before = np.where(tree.checked_at[:, None] == NO_NODE, 0, strategy[tree.checked_at])
    return np.asarray(strategy * (1 - shoved_before))


class _TreeBuilder:
    def __init__(self, stacks: Sequence[int], stakes: Stakes, big_blind_ante: bool) -> None:
        self._stacks, self._stakes = list(stacks), stakes
        self._antes = [0 if big_blind_ante else min(stakes.ante, chips) for chips in stacks]
        # The most that each seat can bet. A big-blind ante comes out of what the blind leaves.
        self._most = [chips - ante for chips, ante in zip(stacks, self._antes, strict=True)]
        self._dead_money = big_blind_ante * min(stakes.ante, max(stacks[-1] - stakes.big_blind, 0))
        self._most[-1] -= self._dead_money
        self._nodes: list[list[int]] = []
        self._endings: dict[tuple[int, tuple[int, ...]], int] = {}

    def tree(self) -> HandTree:
        players = len(self._stacks)
        root = self._link(self._posted())
        nodes = np.array(self._nodes, np.int64).reshape(-1, 5)
        seat, against, checked_at = np.ascontiguousarray(nodes[:, :3].T)
        paid = np.array([paid for _, paid in self._endings])
        live = np.array([live for live, _ in self._endings])
        still_in = live[:, None] >> np.arange(players) & 1
        return HandTree(
            stacks=np.array(self._stacks),
            button=button_seat(players, self._stakes),
            dead_money=self._dead_money,
            root=root,
            seat=seat,
            against=against,
            checked_at=checked_at,
            links=nodes[:, 3:].copy(),
            paid=paid,
            live=live,
            contenders=np.argsort(np.where(still_in, -paid, 1), axis=1, kind="stable"),
            first_outcome=np.append(0, np.cumsum(3 ** (still_in.sum(axis=1) - 1))),
        )

    def _posted(self) -> _Betting:
        players, big_blind = len(self._stacks), self._stakes.big_blind
        blinds = [0] * (players - 2) + [self._stakes.small_blind, big_blind]
        bets = tuple(map(min, blinds, self._most))
        active = sum(only(seat) for seat in range(players) if bets[seat] < self._most[seat])
        everyone, unchecked = only(players) - 1, (NO_NODE,) * players
        return _Betting(bets, big_blind, everyone, active, active, 0, unchecked, players - 1)

    def _link(self, now: _Betting) -> int:
        if not several(now.active):
            # One player is left against all-ins, and need match only what was really put in.
            now = now._replace(high_bet=max(now.bets[seat] for seat in each(now.live)))
            if all(now.bets[seat] == now.high_bet for seat in each(now.active)):
                return self._ending(now)
        if not now.waiting:
            return self._ending(now)
        seat, node = next_seat(now.waiting, now.last), len(self._nodes)
        self._nodes.append([seat, now.moved_in, now.checked_at[seat]])
        now = now._replace(waiting=now.waiting & ~only(seat), last=seat)
        self._nodes[node] += self._link(self._passed(now, node)), self._link(self._moved_in(now))
        return node

    def _passed(self, now: _Betting, node: int) -> _Betting:
        seat = now.last
        if now.bets[seat] == now.high_bet:
            return now._replace(checked_at=_with(now.checked_at, seat, node))
        return now._replace(live=now.live & ~only(seat), active=now.active & ~only(seat))

    def _moved_in(self, now: _Betting) -> _Betting:
        seat, bet = now.last, self._most[now.last]
        full_raise = self._stakes.big_blind or self._stakes.ante
        if now.checked_at[seat] != NO_NODE and now.high_bet - now.bets[seat] < full_raise:
            bet = min(bet, now.high_bet)  # a short all-in does not re-open the betting
        active = now.active & ~(only(seat) * (bet == self._most[seat]))
        return now._replace(
            bets=_with(now.bets, seat, bet),
            high_bet=max(bet, now.high_bet),
            active=active,
            waiting=active if bet > now.high_bet else now.waiting,
            moved_in=now.moved_in | only(seat),
        )

    def _ending(self, now: _Betting) -> int:
        paid = [ante + bet for ante, bet in zip(self._antes, now.bets, strict=True)]
        matched = sorted(paid)[-2]
        ending = now.live, tuple(min(chips, matched) for chips in paid)
        return ~self._endings.setdefault(ending, len(self._endings))


def _with(values: tuple[int, ...], seat: int, value: int) -> tuple[int, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
