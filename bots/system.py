import numpy as np
from numpy.typing import NDArray

from evaluator import Range
from harness import PREFLOP, Action, Bot, Spot, compiled

# Under each key number, these hands join those above.
STEPS = (
    (np.inf, "AA"),
    (400, "KK"),
    (200, "QQ,AK"),
    (150, "JJ,TT,AQ,KQ"),
    (100, "22+,A2s+,QJs,JTs,T9s,98s,87s,76s,65s,54s"),
    (80, "A2+,K2s+,QTs,J9s,T8s,97s,86s,75s,64s,53s,43s"),
    (60, "K2+"),
    (40, "Q2s+,J2s+,T2s+,92s+,82s+,72s+,62s+,52s+,42s+,32s"),
    (20, "100%"),
)
SHOVES_UNDER = np.max([np.where(Range(text).class_weights, key, 0) for key, text in STEPS], axis=0)


@compiled
class System(Bot):
    """Sklansky's all-in system: the lower its key number, the more hands it moves in with."""

    reraises: str = "KK+,AKs"  # the only hands that it plays after a raise
    caution: float = 1.0  # multiplies the key number

    def prepare(self) -> None:
        self._reraises: NDArray[np.bool_] = Range(self.reraises).class_weights > 0
        self._reraises.flags.writeable = False

    def act(self, spot: Spot) -> Action:
        if spot.street != PREFLOP:
            return spot.fold()
        if spot.raises:
            plays = self._reraises[spot.hand_class]
        else:
            plays = self.caution * self.key_number(spot) < SHOVES_UNDER[spot.hand_class]
        return spot.all_in() if plays else spot.fold()

    def key_number(self, spot: Spot) -> float:
        """Stack / (blinds + antes) x players left to act x (limpers + 1)."""
        forced = spot.ante * (1 if spot.big_blind_ante else spot.players)
        if spot.has_blinds:
            forced += spot.big_blind + (spot.small_blind if spot.small_blind_seat >= 0 else 0)
        return spot.effective_stack / forced * max(spot.players_behind, 1) * (spot.limpers + 1)
