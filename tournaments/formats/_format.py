"""What every format provides."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evaluator.errors import InputError
from harness.seats.lineup import Lineup
from harness.stakes import Stakes
from tournaments.entrants.entrant import Entrant, read_entrants
from tournaments.options import Options
from tournaments.results import Standing
from tournaments.stats.tally import Tally

Outcomes: TypeAlias = NDArray[np.void]  # a structured array with one row for each game
Predictions: TypeAlias = dict[str, Any]  # anything that JSON holds; empty where there are none


class Format(ABC):
    """A game is the unit of seeding, storage and statistics, and depends on its number alone.

    `__init__` reads the format's options and refuses bad ones. It must not load the bots, nor
    may `standings` and `details`, so that a stored run opens without them.
    """

    # The option that says how long the run is, which `resume` may raise.
    length_option: str = "games"
    # How much of that option one of `resume --games` is: in cash, the hands of a game.
    length_per_game: int = 1
    # The fields of an outcome whose values are the numbers of entries (-1 for none), or of bots.
    # Exported outcomes have names there.
    entry_fields: ClassVar[tuple[str, ...]] = ()
    bot_fields: ClassVar[tuple[str, ...]] = ()
    # Whether `is_settled` can end a run, whose intervals must then hold at every moment.
    stops_early: ClassVar[bool] = False

    games: int
    stack: int
    stakes: Stakes  # of the first hand

    def __init__(self, entrants: list[Entrant], options: Options) -> None:
        self.entrants = entrants
        self.bot_of = np.repeat(np.arange(len(entrants)), [each.entries for each in entrants])

    @classmethod
    def read_bots(cls, options: Options) -> list[Entrant]:
        """The entrants, which a format may draw from other options too. They become `bots`."""
        return options.read("bots", [], lambda bots: read_entrants(bots, options.folder))

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    @abstractmethod
    def title(self) -> str:
        """The game in a line."""

    @property
    @abstractmethod
    def hands_per_game(self) -> int:
        """A rough figure, from which batches are sized."""

    @property
    def first_short_game(self) -> int:
        """The first game that may be played otherwise in a longer run."""
        return self.games - 1

    @abstractmethod
    def play(self, lineup: Lineup, first: int, count: int) -> Outcomes:
        """Play the games numbered from `first`, in order. With a count of 0 it only compiles."""

    @abstractmethod
    def tally(self, outcomes: Outcomes) -> Tally: ...

    @abstractmethod
    def standings(self, totals: Tally, predictions: Predictions, watched: bool) -> list[Standing]:
        """A row for each entrant, in the order given. `totals` is empty before the first batch."""

    def check_bots(self) -> None:  # noqa: B027
        """Refuse bots that cannot play this format. They are loaded by now."""

    def may_predict(self) -> bool:
        """Whether `predict` is worth a process. This must be quick."""
        return False

    def predict(self) -> Predictions:
        return {}

    def despite_faults(self, predictions: Predictions, faulty: set[int]) -> Predictions:
        """What is left of the predictions once these entrants have faults."""
        return {}

    def merit(self, standing: Standing) -> tuple[float, ...]:
        """What the standings are ordered by, the highest first."""
        return (standing.value,)

    def details(self, totals: Tally, predictions: Predictions, watched: bool) -> dict[str, Any]:
        """More keys for the result's JSON object."""
        return {}

    def notes(self, totals: Tally, predictions: Predictions) -> list[str]:
        """Sentences to show under the standings."""
        return []

    def is_settled(self, totals: Tally) -> bool:
        """Whether to stop before `games`. It is asked after each batch, in batch order."""
        return False

    def need_entries(self, low: int, high: int) -> None:
        if not low <= len(self.bot_of) <= high:
            wanted = f"{low}" if low == high else f"{low} to {high:,}"
            raise InputError(f"bots: {self.name} takes {wanted} entries, not {len(self.bot_of):,}.")
