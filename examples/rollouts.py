"""A bot that tries each action on imagined hands, and plays the one that wins most."""

from bots import Tag
from harness import Action, Bot, Spot, compiled


@compiled
class Rollouts(Bot):
    """It assumes that everyone, itself too, plays like `tag` after this decision."""

    deals: int = 200
    model = Tag()

    def act(self, spot: Spot) -> Action:
        if spot.to_call and spot.raises:  # a raiser's hand is not random, as imagined ones are
            return self.model.act(spot)
        actions = [spot.fold(), spot.call(), spot.raise_pot(0.5), spot.raise_pot(1.0)]
        won = [0] * len(actions)
        for _ in range(self.deals):
            deal = spot.imagine()
            for place, action in enumerate(actions):
                hand = deal.copy()  # the same cards for every action, so their luck cancels
                hand.apply(action)
                hand.play_out(self.model)
                won[place] += hand.won(spot.seat)
        return actions[won.index(max(won))]
