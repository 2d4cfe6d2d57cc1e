from pathlib import Path

import numpy as np

from harness import FOLD, Action, Bot, Spot, compiled
from harness.bot.view import hand_address
from harness.strategy.book import SHIPPED, Playbook, open_book
from harness.strategy.choosing import CALL_BET, FOLD_BET, MAX_MIX, choose, keeps

from .tag import Tag


@compiled
class Blueprint(Bot):
    """Plays heads-up near equilibrium, from tables trained by CFR; at a fuller table, as tag."""

    file: str = ""  # from `railbird train`, in place of the tables that come with it

    def prepare(self) -> None:
        book = open_book([Path(self.file).expanduser()] if self.file else SHIPPED)
        self.nodes, self.measures, self.weights, self.depths, self.openings = book
        self.tag = Tag()

    def book(self) -> Playbook:
        return Playbook(self.nodes, self.measures, self.weights, self.depths, self.openings)

    def act(self, spot: Spot) -> Action:
        bets, chances, (first, second) = np.empty(MAX_MIX, np.int64), np.empty(MAX_MIX), spot.hole
        count = choose(self.book(), hand_address(spot), first, second, bets, chances)
        if count == 0:
            action = self.tag.act(spot)
            kept = action.kind == FOLD and keeps(self.book(), hand_address(spot), first, second)
            return spot.call() if kept else action
        if count == 1:
            return self.action(spot, bets[0])
        actions = [self.action(spot, bet) for bet in bets[:count]]
        return spot.mix(actions, chances[:count])  # type: ignore[arg-type]

    def action(self, spot: Spot, bet: int) -> Action:
        if bet == FOLD_BET:
            return spot.fold()
        return spot.call() if bet == CALL_BET else spot.raise_to(int(bet))
