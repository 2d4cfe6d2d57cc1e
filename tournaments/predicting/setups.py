"""How a game that is played to the last chip begins and goes on."""

from typing import NamedTuple

from tournaments.contests.options.structures import Structure


class Setup(NamedTuple):
    stacks: tuple[int, ...]  # of each bot
    structure: Structure
    max_hands: int | None = None
    payouts: tuple[float, ...] = (1.0,)
