from harness import PushFoldBot, PushFoldSpot


class Bob(PushFoldBot):
    """Goes all in on every hand without looking."""

    def shove_chance(self, spot: PushFoldSpot) -> float:
        return 1.0
