from harness import PushFoldBot, PushFoldSpot

from ._ranges import class_chances


class Shover(PushFoldBot):
    """Moves in, or calls a shove, with a range of hands, and gives up on the rest."""

    range: str = "50%"

    def prepare(self) -> None:
        self._chances = class_chances(self.range)

    def shove_chance(self, spot: PushFoldSpot) -> float:
        return self._chances[spot.hand_class]
