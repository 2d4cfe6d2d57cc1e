from evaluator import InputError
from evaluator.solvers import Raiser, Shortstack, solve_shortstack
from harness import PushFoldBot, PushFoldSpot, off_the_clock

from ._ranges import class_chances


class Reshover(PushFoldBot):
    """The shortstack game's button: the equilibrium, a given range, or a best response."""

    range: str = ""
    against_call: str = ""  # the cutoff's two ranges, to which it plays the best response
    against_fold: str = ""

    # The game, in big blinds. The shortstack format fills these in.
    stack: float = 20.0
    raise_to: float = 3.0
    dead: float = 1.5

    def prepare(self) -> None:
        responds = self.against_call or self.against_fold
        if responds and self.range:
            raise InputError("Give reshover its own range or ranges to play against, not both.")
        if self.range:
            self._chances = class_chances(self.range)
        elif responds:
            raiser = Raiser.of(self.against_fold or "none", self.against_call or "none")
            game = Shortstack(self.stack, self.raise_to, self.dead)
            self._chances = game.button_response(raiser).shoves.tolist()
        else:
            with off_the_clock():
                solution = solve_shortstack(self.stack, self.raise_to, self.dead)
            self._chances = solution.shoves.tolist()

    def shove_chance(self, spot: PushFoldSpot) -> float:
        return self._chances[spot.hand_class] if spot.facing_shove else float(spot.on_button)
