"""A bot that plays by its equity and the price. Try: railbird cash examples/pot_odds.py random"""

from harness import Action, Bot, Spot, compiled


@compiled
class PotOdds(Bot):
    """Bets when it is well ahead of random hands, and calls when the price is right."""

    margin: float = 0.15  # how much worse than against random hands it takes itself to be

    def act(self, spot: Spot) -> Action:
        equity = spot.equity(trials=200) - self.margin * spot.raises
        if equity > 1 / (spot.opponents + 1) + self.margin:
            return spot.raise_pot(0.75)
        return spot.call() if equity >= spot.pot_odds else spot.fold()
