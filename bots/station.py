from harness import Action, Bot, Spot, compiled


@compiled
class Station(Bot):
    """Checks or calls, always."""

    def act(self, spot: Spot) -> Action:
        return spot.call()
