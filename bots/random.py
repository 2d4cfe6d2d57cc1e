from harness import Action, Bot, Spot, compiled


@compiled
class Random(Bot):
    """Folds, calls or makes the smallest raise at random, whatever it holds."""

    folds: float = 0.15
    raises: float = 0.15

    def prepare(self) -> None:
        if min(self.folds, self.raises) < 0 or self.folds + self.raises > 1:
            raise ValueError("folds and raises are chances, and together at most 1")

    def act(self, spot: Spot) -> Action:
        number = spot.random()
        if number < self.folds:
            return spot.fold()
        if number < 1 - self.raises:
            return spot.call()
        return spot.raise_to(spot.min_raise_to)
