"""A slow, obvious post-flop game: its own betting, every card dealt, and a matrix for each showdown.

It values whatever strategy a solution shows at its decisions, and finds the best responses to it.
"""

import math
from fractions import Fraction

import numpy as np

from evaluator import COMBOS, Range, card_text, parse_cards
from evaluator.ranking import hand_of, strength


class Twin:
    def __init__(self, board, oop, ip, pot, stack, menu, all_in=True):
        self.board, self.pot, self.stack, self.all_in = parse_cards(board), pot, stack, all_in
        self.menu = [[Fraction(it) for it in level.split(",")] for level in menu.split("/")]
        weights = [Range(it).weights for it in (oop, ip)]
        self.hands = [
            [hand for hand in np.flatnonzero(it) if not {*COMBOS[hand]} & {*self.board}]
            for it in weights
        ]
        self.weights = [it[hands] for it, hands in zip(weights, self.hands, strict=True)]
        self.cards = [[hand_of(COMBOS[it]) for it in hands] for hands in self.hands]
        self.meet = np.array([[not a & b for b in self.cards[1]] for a in self.cards[0]])

    def figures(self, solution):
        """(the value, the sum of the best responses' gains)."""
        self.solution, self.shown = solution, {}
        pairs = self.weights[0] @ self.meet @ self.weights[1]
        found = [
            self.weights[player] @ self.values(player, best) / pairs
            for player, best in ((0, False), (0, True), (1, True))
        ]
        return found[0], found[1] + found[2] - self.pot

    def values(self, player, best):
        self.player, self.best, self.worths = player, best, {}
        return self.street((), self.board, 0, self.weights[1 - player])

    def street(self, line, board, paid, reach):
        if paid == self.stack:
            return self.next_card(line, board, paid, reach)
        return self.decision(line, board, paid, (0, 0), 0, 0, 0, reach)

    def next_card(self, line, board, paid, reach):
        if len(board) == 5:
            ranks = [[strength(it | hand_of(board)) if not it & hand_of(board) else 0 for it in cards] for cards in self.cards]  # fmt: skip
            wins = np.sign(np.subtract.outer(*ranks)) * (1 - 2 * self.player)
            return self.against((wins + 1) / 2 * (self.pot + 2 * paid) - paid, reach)
        total = 0
        for card in {*range(52)} - {*board}:
            own, others = ([not it & hand_of([card]) for it in self.cards[who]] for who in (self.player, 1 - self.player))  # fmt: skip
            total += own * self.street(
                (*line, card_text(card)), (*board, card), paid, reach * others
            )
        return total / (48 - len(board))

    def against(self, payoffs, reach):
        payoffs = payoffs * self.meet
        return (payoffs.T if self.player else payoffs) @ reach

    def raises(self, paid, high, full, count):
        most, pot = self.stack - paid, self.pot + 2 * (paid + high)
        shares = self.menu[count] if count < len(self.menu) else []
        totals = {min(high + max(math.floor(it * pot + Fraction(1, 2)), full, 1), most) for it in shares}  # fmt: skip
        return sorted(totals | ({most} if self.all_in else set())) if high < most else []

    def decision(self, line, board, paid, bets, actor, full, count, reach):
        high = max(bets)
        names = ["fold", "call"] if high else ["check"]
        totals = self.raises(paid, high, full, count)
        verb = "raise to" if high else "bet"
        names += ["all-in" if it == self.stack - paid else f"{verb} {it:,}" for it in totals]
        if line not in self.shown:
            self.shown[line] = self.solution.at(line)
        assert self.shown[line].actions == names
        chances, values = self.shown[line].chances[:, self.hands[actor]], []
        for place, name in enumerate(names):
            after, further = (
                (*line, name),
                reach if actor == self.player else reach * chances[place],
            )
            if name == "fold":
                lost = paid + bets[actor]
                values.append(self.against(-lost if actor == self.player else self.pot + lost, further))  # fmt: skip
            elif name == "check" and actor == 0:
                values.append(self.decision(after, board, paid, bets, 1, 0, 0, further))
            elif name in ("check", "call"):
                values.append(self.next_card(after, board, paid + high, further))
            else:
                total = totals[place - len(names)]
                raised = (total, high) if actor == 0 else (high, total)
                values.append(self.decision(after, board, paid, raised, 1 - actor, total - high, count + 1, further))  # fmt: skip
        if actor != self.player:
            return sum(values)
        with np.errstate(invalid="ignore", divide="ignore"):
            self.worths[line] = np.array(values) / self.against(1, reach) + paid + bets[actor]
        return np.max(values, axis=0) if self.best else (chances * values).sum(axis=0)
