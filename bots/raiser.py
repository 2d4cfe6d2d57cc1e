import numpy as np

from evaluator import InputError, solvers
from harness import PREFLOP, Action, Bot, Spot, compiled, off_the_clock


@compiled
class Raiser(Bot):
    """The shortstack game's cutoff: the equilibrium, given ranges, or a best response."""

    raise_call: str = ""
    raise_fold: str = ""
    against: str = ""  # the button's shoving range, to which it plays the best response

    # The game, in big blinds. The shortstack format fills these in.
    stack: float = 20.0
    raise_to: float = 3.0
    dead: float = 1.5

    def prepare(self) -> None:
        given = self.raise_call or self.raise_fold
        if given and self.against:
            raise InputError("Give raiser its own ranges or a range to play against, not both.")
        if given:
            plans = solvers.Raiser.of(self.raise_fold or "none", self.raise_call or "none")
        elif self.against:
            game = solvers.Shortstack(self.stack, self.raise_to, self.dead)
            plans = game.cutoff_response(self.against).raiser
        else:
            with off_the_clock():
                plans = solvers.solve_shortstack(self.stack, self.raise_to, self.dead).raiser
        self.raises = np.array(plans.raises)
        self.calls = np.minimum(plans.calls_once_raised, 1.0)

    def act(self, spot: Spot) -> Action:
        if spot.street != PREFLOP:
            return spot.fold()
        if spot.raises == 0:
            play = spot.raise_to(max(self.raise_to * spot.big_blind + 0.5, spot.min_raise_to))
            chance = self.raises[spot.hand_class]
        else:
            play, chance = spot.all_in(), self.calls[spot.hand_class]
            if spot.bet <= spot.big_blind:  # someone else raised first
                chance *= self.raises[spot.hand_class]
        return spot.mix((play, spot.fold()), (chance, 1 - chance))
