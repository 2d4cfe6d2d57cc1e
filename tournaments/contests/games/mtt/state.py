"""The state of a tournament between rounds. A round is one hand at every table."""

from typing import Annotated

from evaluator.jit.records import Ints
from evaluator.rules.hand import MAX_SEATS

MAX_ENTRANTS = 10_000
MAX_TABLES = MAX_ENTRANTS // 2

PerEntry = Annotated[Ints, MAX_ENTRANTS]
PerTable = Annotated[Ints, MAX_TABLES]


class Tournament:
    """Its tables are only seating plans, each loaded into the engine's one `Table` for a hand."""

    entrants: int
    seats: int
    first_level: int
    level_hands: int
    max_rounds: int

    rounds: int
    left: int
    total_chips: int
    capped: int  # 1 if the chips decided, at `max_rounds`

    player: PerEntry  # addresses
    first_chips: PerEntry
    chips: PerEntry
    starting_chips: PerEntry  # in the round in which it was placed
    big_blind_round: PerEntry  # the latest round, from 1, in which it had the big blind
    place: PerEntry  # 0 while it is in. Entries that tie all have the best of their places

    tables: int
    open: PerTable  # the numbers of the first `tables` tables that are still in play
    with_size: Annotated[Ints, MAX_SEATS + 1]  # how many of those have each number of players
    taken: PerTable  # masks of seats
    seated: Annotated[Ints, MAX_TABLES, MAX_SEATS]  # the entry in each taken seat
    last_small_blind: PerTable  # where the latest hand's blinds were due, alive or dead
    last_big_blind: PerTable

    standing_count: int
    standing: PerEntry  # entries that have left their seats, and wait for a place or a new seat
