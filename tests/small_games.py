"""Kuhn and Leduc poker for the CFR code, and slow, obvious ways to judge a strategy in them."""

import functools
import itertools

import numpy as np

from evaluator.jit.records import new_records
from evaluator.solvers.blueprint.deals import Deal, group_hands
from evaluator.solvers.blueprint.training import Solver
from evaluator.solvers.blueprint.tree import (
    DEAL,
    DECISION,
    FOLDED,
    SHOWDOWN,
    WIDTH,
    Bucketing,
    Fork,
    flatten,
    row_of,
)


class LimitGame:
    """Each antes 1 and gets one card. A card's rank is `card // copies`. With two rounds, a board
    card comes between them, and pairing it beats any rank."""

    def __init__(self, copies, bets, cap):
        self.copies, self.bets, self.cap = copies, bets, cap
        self.cards = range(3 * copies)
        self.rounds = [Bucketing(1, 3), Bucketing(3, 4)][: len(bets)]
        self.nodes, self.lines = flatten(("",), self._fork)

    def _fork(self, line):
        """A line has a string for each round: f folds, c checks or calls, r bets or raises."""
        now = line[-1]
        pot = 1 + sum(bet * it.count("r") for bet, it in zip(self.bets, line, strict=False))
        if now.endswith("f"):
            return Fork(FOLDED, (len(now) - 1) % 2, pot - self.bets[len(line) - 1])
        if len(now) > 1 and now.endswith("c"):
            last = len(line) == len(self.bets)
            return Fork(SHOWDOWN, 0, pot) if last else Fork(DEAL, 0, pot, [(*line, "")])
        actions = "f" * ("r" in now) + "c" + "r" * (now.count("r") < self.cap)
        return Fork(DECISION, len(now) % 2, pot, [(*line[:-1], now + it) for it in actions])

    def seen(self, at, card, board):
        """(texture, bucket) on a round."""
        rank = card // self.copies
        if at == 0:
            return 0, rank
        return board // self.copies, 3 if rank == board // self.copies else rank

    def deals(self, hands):
        """Every way to give each player so many possible cards."""
        splits = []
        for board in self.cards if len(self.bets) > 1 else [-1]:
            rest = [card for card in self.cards if card != board]
            for mine in itertools.combinations(rest, hands):
                others = [card for card in rest if card not in mine]
                splits += [(board, mine, it) for it in itertools.combinations(others, hands)]
        deals = new_records(Deal, len(splits))
        for deal, (board, *held) in zip(deals, splits, strict=True):
            deal.rounds, deal.hands = len(self.rounds), hands
            for at, player, hand in np.ndindex(len(self.rounds), 2, hands):
                deal.texture[at], deal.held[at, player, hand] = self.seen(
                    at, held[player][hand], board
                )
            group_hands(deal, *np.zeros((3, 256), np.int64))
        return deals

    def train(self, batches, hands, each=map):
        solver, deals = Solver(self.nodes, self.rounds, each), self.deals(hands)
        draws = np.random.default_rng(0)
        for _ in range(batches):
            # Later rounds learn after each deal, so their deals must be independent.
            solver.learn(deals[draws.integers(len(deals), size=64)] if self.rounds[1:] else deals)
        return solver

    def children(self, node):
        return range(first := self.nodes["first"][node], first + self.nodes["children"][node])

    def look_up(self, table, node, card, board):
        """A decision's entries, one for each action."""
        texture, bucket = self.seen(self.nodes["round"][node], card, board)
        row = row_of(self.nodes[node], texture, bucket)
        return table[row : row + len(self.children(node)), bucket % WIDTH].astype(float)

    def payoff(self, node, player, mine, theirs, board):
        kind, at, actor, stake = self.nodes[["kind", "round", "player", "stake"]][node].tolist()
        if kind == FOLDED:
            return -stake if actor == player else stake
        return stake * np.sign(self.seen(at, mine, board)[1] - self.seen(at, theirs, board)[1])

    def value(self, chances, player, best=False):
        """What a player wins a hand by these chances, or by the best response to them."""

        def worth(node, mine, board, weights):
            kind = self.nodes["kind"][node]
            if kind in (FOLDED, SHOWDOWN):
                return sum(
                    w * self.payoff(node, player, mine, it, board) for it, w in weights.items()
                )
            if kind == DEAL:
                return sum(
                    worth(
                        self.children(node)[0],
                        mine,
                        card,
                        {it: w for it, w in weights.items() if it != card},
                    )
                    for card in self.cards
                    if card != mine
                ) / (len(self.cards) - 2)
            mix = functools.cache(lambda card: self.look_up(chances, node, card, board))
            if self.nodes["player"][node] != player:
                return sum(
                    worth(
                        child, mine, board, {it: w * mix(it)[action] for it, w in weights.items()}
                    )
                    for action, child in enumerate(self.children(node))
                )
            values = [worth(child, mine, board, weights) for child in self.children(node)]
            return max(values) if best else mix(mine) @ values

        share = 1 / (len(self.cards) * (len(self.cards) - 1))
        return sum(
            worth(0, mine, -1, {it: share for it in self.cards if it != mine})
            for mine in self.cards
        )


def kuhn():
    return LimitGame(copies=1, bets=(1,), cap=1)


def leduc():
    return LimitGame(copies=2, bets=(2, 4), cap=2)
