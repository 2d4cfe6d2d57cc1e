"""The options that every tournament has, whoever enters it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from evaluator.support.records import new_record
from harness import Bot
from harness.engine.table import Table
from harness.rules.hand import MAX_SEATS
from tournaments.entrants.entrant import Entrant
from tournaments.formats.games.mtt.state import Tournament
from tournaments.options import declared
from tournaments.options.reading import Options
from tournaments.options.structures import Structure, read_structure
from tournaments.predicting.predictions import heads_up_chance
from tournaments.predicting.refusals import is_predictable


@dataclass(frozen=True)
class Conditions:
    seats: int
    structure: Structure
    stack: int
    max_rounds: int

    @classmethod
    def read(cls, options: Options, entrants: int) -> Self:
        seats = options.count(declared.SEATS, low=2, high=MAX_SEATS)
        structure = read_structure(options, declared.MTT_STRUCTURE)
        stack = options.stack(structure.first.unit, entrants, declared.MTT_STACK)
        return cls(seats, structure, stack, options.count(declared.MTT_MAX_HANDS, high=10**9))

    def __str__(self) -> str:
        return f"{self.stack:,} chips, {self.structure}"

    def hands(self, entrants: int) -> int:
        """A rough figure for a whole tournament."""
        depth = self.stack // self.structure.first.unit + 1
        rounds = min(depth, 15) * self.structure.level_hands if self.structure.rises else depth**2
        return min(rounds // 2 + 1, self.max_rounds) * (entrants // self.seats + 2)

    def set_up(self, table: Table) -> Tournament:
        """A tournament that nobody has entered yet, and the engine's table made ready for it."""
        table.hand.big_blind_ante = self.structure.big_blind_ante
        tournament = new_record(Tournament)
        tournament.seats, tournament.stack = self.seats, self.stack
        tournament.level_hands, tournament.max_rounds = self.structure.level_hands, self.max_rounds
        return tournament

    def is_exact(self, pair: Iterable[Entrant]) -> bool:
        """Whether a heads-up chance may be known without playing. This is quick."""
        return not self.structure.rises and all(is_predictable(it.bot) for it in pair)

    def heads_up_chance(self, first: Bot, second: Bot) -> float:
        """The first's chance in a tournament of two, if `is_exact`. It can raise NoPrediction."""
        return heads_up_chance(first, second, self.stack, self.structure.first, self.max_rounds)

    def cap_notes(self, capped: int) -> list[str]:
        note = f"Decided by chips, at the cap of {self.max_rounds:,} hands a table: {capped:,}."
        return [note] if capped else []
