from harness import PushFoldBot, PushFoldSpot

from ._ranges import class_chances


class Caller(PushFoldBot):
    """Calls a shove with a range of hands, and never moves in first."""

    range: str = "77+,AJs+,AQo+"

    def prepare(self) -> None:
        self._chances = class_chances(self.range)

    def shove_chance(self, spot: PushFoldSpot) -> float:
        return self._chances[spot.hand_class] if spot.facing_shove else 0.0
