from harness import Bot


class Newcomer(Bot):
    """Fails if it is asked for more than one match."""

    turns: int = 0

    def act(self, spot):
        self.turns += 1
        assert self.turns == 1
        return spot.fold()
