from harness import PushFoldBot, PushFoldSpot


class Folder(PushFoldBot):
    """Never puts in a chip by choice."""

    def shove_chance(self, spot: PushFoldSpot) -> float:
        return 0.0
