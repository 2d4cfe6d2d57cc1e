"""The options that every tournament has, whoever enters it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from evaluator.jit.records import new_record
from evaluator.rules.hand import MAX_SEATS
from harness.engine.table import Table
from tournaments.contests.games.mtt.state import Tournament
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options, stacks_text
from tournaments.contests.options.structures import Structure, read_structure
from tournaments.predicting.setups import Setup


@dataclass(frozen=True)
class Conditions:
    seats: int
    structure: Structure
    stacks: tuple[int, ...]  # of each entry
    max_rounds: int

    @classmethod
    def read(cls, options: Options, entrants: int, uneven: bool = False) -> Self:
        """With `uneven` it reads `stacks` too."""
        seats = options.count(declared.SEATS, low=2, high=MAX_SEATS)
        structure = read_structure(options, declared.MTT_STRUCTURE)
        size = structure.first.unit, entrants, declared.MTT_STACK
        stacks = options.stacks(*size) if uneven else (options.stack(*size),) * entrants
        return cls(seats, structure, stacks, options.count(declared.MTT_MAX_HANDS, high=10**9))

    def __str__(self) -> str:
        return f"{stacks_text(self.stacks)}, {self.structure}"

    @functools.cached_property
    def stack(self) -> int:
        """The mean."""
        return sum(self.stacks) // len(self.stacks)

    def hands(self, entrants: int) -> int:
        """A rough figure for a whole tournament."""
        depth = self.stack // self.structure.first.unit + 1
        rounds = min(depth, 15) * self.structure.level_hands if self.structure.rises else depth**2
        return min(rounds // 2 + 1, self.max_rounds) * (entrants // self.seats + 2)

    def work(self, entrants: int) -> int:
        """The same in heads-up hands, of which a hand at a full table is several."""
        return self.hands(entrants) * min(entrants, self.seats) // 2

    def title(self, entrants: int) -> str:
        if entrants <= self.seats:
            return f"Sit-and-gos of {entrants}, {self}"
        return f"Tournaments of {entrants:,}, {self.seats} seats, {self}"

    def set_up(self, table: Table) -> Tournament:
        """A tournament that nobody has entered yet, and the engine's table made ready for it."""
        table.hand.big_blind_ante = self.structure.big_blind_ante
        tournament = new_record(Tournament)
        tournament.seats, tournament.first_level = self.seats, self.structure.start
        tournament.first_chips[: len(self.stacks)] = self.stacks
        tournament.level_hands, tournament.max_rounds = self.structure.level_hands, self.max_rounds
        return tournament

    def to_predict(self, entrants: int, payouts: Sequence[float] = (1.0,)) -> Setup:
        return Setup(self.stacks[:entrants], self.structure, self.max_rounds, tuple(payouts))

    def cap_notes(self, capped: int) -> list[str]:
        note = f"Decided by chips, at the cap of {self.max_rounds:,} hands a table: {capped:,}."
        return [note] if capped else []
