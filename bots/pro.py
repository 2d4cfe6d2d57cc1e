import numpy as np

from evaluator import InputError
from evaluator.rules.actions import action_of
from harness import PREFLOP, RIVER, TURN, Action, Bot, Spot, compiled
from harness.bot.view import hand_address
from harness.policies.models import Models
from harness.policies.resolving import MAX_CHOICES, resolved_mix, solved_nodes

from .blueprint import Blueprint
from .regular import Regular


@compiled
class Pro(Bot):
    """Plays as regular, but heads-up it solves each river as it comes."""

    turn: bool = False  # to solve from the turn on, which takes a hundred times as long
    iterations: int = 50

    def prepare(self) -> None:
        if not 0 < self.iterations <= 10_000:
            raise InputError("Pro's 'iterations' must be from 1 to 10,000.")
        self.regular, self.blueprint, self.solved = Regular(), Blueprint(), solved_nodes()

    def act(self, spot: Spot) -> Action:
        first, for_chips = TURN if self.turn else RIVER, spot.players == 2 and spot.players_left < 3
        if for_chips and spot.street == PREFLOP and not (spot.can_raise or spot.ante):
            return self.blueprint.act(spot)  # regular calls tight players' all-ins too often
        if not for_chips or spot.street < first:
            return self.regular.act(spot)
        codes, chances = np.empty(MAX_CHOICES, np.int64), np.empty(MAX_CHOICES)
        models, address = Models(self.regular.weights, self.blueprint.book()), hand_address(spot)
        count = resolved_mix(address, models, self.solved, first, self.iterations, (codes, chances))
        if count == 0:
            return self.regular.act(spot)
        return spot.mix([action_of(code) for code in codes[:count]], chances[:count])  # type: ignore[arg-type]
