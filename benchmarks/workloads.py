"""The workloads, for our seats and for OpenSpiel. All are at 200 chips and blinds of 1/2.

W1: the first to act shoves, and the other calls half the time. W2: both check or call.
W3: six players fold 15% of the time, call 70% and make the smallest raise 15%.
W4 and W5 are tables of built-in bots, which OpenSpiel does not have.
"""

import random
from dataclasses import dataclass
from typing import Any

from harness import Action, Bot, Spot, compiled


class ShoveOrFold(Bot):
    def act(self, spot: Spot) -> Action:
        if spot.raises == 0:
            return spot.all_in()
        return spot.call() if spot.random() < 0.5 else spot.fold()


class CheckDown(Bot):
    def act(self, spot: Spot) -> Action:
        return spot.call()


class AtRandom(Bot):
    def act(self, spot: Spot) -> Action:
        number = spot.random()
        if number < 0.15:
            return spot.fold()
        return spot.call() if number < 0.85 else spot.raise_to(spot.min_raise_to)


@compiled
class CompiledShoveOrFold(ShoveOrFold):
    pass


@compiled
class CompiledCheckDown(CheckDown):
    pass


@compiled
class CompiledAtRandom(AtRandom):
    pass


@compiled
class Reader(Bot):
    """Reads `ahead` and `outs` at every decision, and never folds, so it has many to make."""

    def act(self, spot: Spot) -> Action:
        strong = spot.ahead + 0.02 * spot.outs > 0.9
        return spot.raise_pot(0.5) if strong and not spot.raises else spot.call()


W4 = ["tag", "lag"]
W5 = ["shark", "tag", "lag", "rock", "maniac", "chen"]


@dataclass(frozen=True)
class Workload:
    name: str
    seats: int
    plain: type[Bot]
    compiled: type[Bot]


WORKLOADS = (
    Workload("W1", 2, ShoveOrFold, CompiledShoveOrFold),
    Workload("W2", 2, CheckDown, CompiledCheckDown),
    Workload("W3", 6, AtRandom, CompiledAtRandom),
)


def openspiel_game(seats: int, bets: str = "fullgame") -> Any:
    import pyspiel

    return pyspiel.load_game(
        "universal_poker",
        {
            "betting": "nolimit",
            "bettingAbstraction": bets,
            "numPlayers": seats,
            "numRounds": 4,
            "blind": "2 1" if seats == 2 else "1 2" + " 0" * (seats - 2),
            "firstPlayer": "2 1 1 1" if seats == 2 else "3 1 1 1",
            "numSuits": 4,
            "numRanks": 13,
            "numHoleCards": 2,
            "numBoardCards": "0 3 1 1",
            "stack": " ".join(["200"] * seats),
        },
    )


def play_openspiel(workload: Workload, hands: int) -> float:
    """OpenSpiel at its best: cards sampled in Python, and `legal_actions` only when needed.

    Returns the chips that changed hands, a hand.
    """
    seats, name, game = workload.seats, workload.name, openspiel_game(workload.seats)
    fold, call, all_in = 0, 1, 200
    chance, deck, moved = random.Random(1), range(52), 0.0
    for _ in range(hands):
        state, cards, shoved = game.new_initial_state(), chance.sample(deck, 2 * seats + 5), False
        while (player := state.current_player()) != -4:  # terminal
            action = call
            if player < 0:
                action = cards.pop()
            elif name == "W1":
                action = all_in if not shoved else call if chance.random() < 0.5 else fold
                shoved = True
            elif name == "W3" and not 0.15 <= (number := chance.random()) < 0.85:
                legal = state.legal_actions()
                raises = legal[2 if legal[0] == fold else 1 :]
                action = legal[0] if number < 0.15 else raises[0] if raises else call
            state.apply_action(action)
        moved += max(state.returns())
    return moved / hands
