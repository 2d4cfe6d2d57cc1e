"""The forced bets of a hand."""

from dataclasses import dataclass

from evaluator.solvers import stakes
from evaluator.support.errors import InputError


@dataclass(frozen=True)
class Stakes(stakes.Stakes):
    """The solvers' stakes, with the big-blind ante that only the engine knows."""

    big_blind_ante: bool = False  # the big blind pays one ante for the table

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.big_blind_ante and not (self.big_blind and self.ante):
            raise InputError("big_blind_ante needs both a big blind and an ante.")

    @property
    def unit(self) -> int:
        """The big blind, or the ante that stands for it."""
        return self.big_blind or self.ante

    def __str__(self) -> str:
        text = super().__str__()
        return text.replace("ante", "big-blind ante") if self.big_blind_ante else text
