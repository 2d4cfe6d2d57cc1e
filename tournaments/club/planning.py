"""Which pairings or tables the next run plays."""

import itertools
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import psutil

from evaluator.rules.chance import seed_words
from tournaments.club.rules import ClubRules
from tournaments.club.store import ClubStore, Meeting, Sitting
from tournaments.contests.entrants.entrant import Entrant
from tournaments.contests.formats.league import takings, units_in
from tournaments.contests.formats.parts.league_table import MAX_LEAGUE
from tournaments.contests.games.drawing import draw_tables
from tournaments.contests.results.parts import Pairings
from tournaments.contests.results.standings import Standing
from tournaments.stats.sample import Sample, samples_of

Pair = tuple[int, int]  # of versions' ids, the lower first

_BYTES_AN_ENTRY = 200e6  # an idle interpreter takes 60 MB, and its bot needs room too
_MOST_TABLES = 5000  # of one run, whose spec lists them
_ROUNDING = 1e-6  # of a table


class Plan(NamedTuple):
    versions: list[int]
    pairs: Sequence[Sequence[int]]  # or tables
    length: int
    draw: dict[str, Any] = {}  # as a `NotedRun` has it


def lengths(players: Sequence[int], meetings: Iterable[Meeting]) -> dict[Pair, int]:
    """How much each pairing has played."""
    played = dict.fromkeys(itertools.combinations(players, 2), 0)
    for meeting in meetings:
        played[meeting.first, meeting.second] += meeting.length
    return played


def seats_for(workers: int) -> int:
    """How many bots one run may have. Every worker keeps a process for each."""
    room = psutil.virtual_memory().available / (workers * _BYTES_AN_ENTRY)
    return int(max(room, 4))


def next_plan(played: dict[Pair, int], length: int, seats: int) -> Plan | None:
    """As many pairings as fit, of those that lack the most."""
    if (least := min(played.values(), default=length)) >= length:
        return None
    pairs = [pair for pair, it in played.items() if it == least]
    rivals = defaultdict(set)
    for first, second in pairs:
        rivals[first].add(second)
        rivals[second].add(first)
    chosen, gains = set[int](), Counter[int]()
    while len(chosen) < min(seats, len(rivals), MAX_LEAGUE):
        best = max(sorted(rivals.keys() - chosen), key=lambda it: (gains[it], len(rivals[it])))
        chosen.add(best)
        gains.update(rivals[best])
    pairs = [pair for pair in pairs if chosen.issuperset(pair)]
    return Plan(sorted({it for pair in pairs for it in pair}), pairs, length - least)


class LadderTables:
    """A ladder at drawn tables: which it lacks, and what those that it has come to.

    Versions that joined together are an *intake*, known by the number of the next run. A table
    belongs to the latest intake at it, and each run draws among one intake's tables. A game counts
    only while all of its players stay, and weighs its part of all its intake's tables. So the
    standings are as if drawn afresh among today's players.
    """

    def __init__(
        self, store: ClubStore, rules: ClubRules, players: list[int], sittings: list[Sitting]
    ) -> None:
        self._game: Any = rules.contest
        last, seats = store.last_run(), self._game.table_size
        self._seed = last.draw.get("seed", rules.seed_of(0))
        known = dict(last.draw.get("joined", ()))
        self.joined = {it: known.get(it, last.number + 1) for it in players}
        self._sizes, so_far = dict[int, int](), 0  # how many tables each intake has
        for intake, count in sorted(Counter(self.joined.values()).items()):
            if size := math.comb(so_far + count, seats) - math.comb(so_far, seats):
                self._sizes[intake] = size
            so_far += count
        self._played, self.sittings = sittings, list[Sitting]()
        for it in sittings:
            stayed = (version for version, run in self.joined.items() if run <= it.run.number)
            if (kept := it.without(set(it.run.versions).difference(stayed))).games:
                self.sittings.append(kept)

    def lacking(self, length: int) -> dict[int, int]:
        """By intake. Games that no longer count are not replaced, as fewer tables are left."""
        games, done = -(-length // self._game.length_per_game), defaultdict[int, float](float)
        for it in self._played:
            done[it.run.draw["intake"]] += it.games / it.run.draw["size"]
        each = games / (math.comb(max(len(self.joined) - 1, 0), self._game.table_size - 1) or 1)
        short = {it: (each - done[it]) * size - _ROUNDING for it, size in self._sizes.items()}
        return {intake: math.ceil(it) for intake, it in short.items() if it > 0}

    def next_plan(self, length: int, most_bots: int) -> Plan | None:
        """As many of an intake's next tables as fit. One draw goes on from run to run."""
        if not (lacking := self.lacking(length)):
            return None
        intake, seats = min(lacking), self._game.table_size
        pool = np.array([version for version, it in self.joined.items() if it <= intake])
        first = sum(it.games for it in self._played if it.run.draw["intake"] == intake)
        end, size = first + min(lacking[intake], _MOST_TABLES), self._sizes[intake]
        ample = 2 * end * math.comb(len(pool), seats) // size + len(pool)
        drawn = pool[draw_tables(seed_words(self._seed + intake), len(pool), seats, 0, ample)]
        new = [version for version, it in self.joined.items() if it == intake]
        tables = drawn[np.isin(drawn, new).any(axis=1)][first:end].tolist()
        seated = itertools.accumulate(map(set, tables), operator.or_)
        fitting = list(itertools.takewhile(lambda it: len(it) <= max(most_bots, seats), seated))
        draw = {"seed": self._seed, "joined": [*self.joined.items()]}
        draw |= {"intake": intake, "size": size, "length": length}
        return Plan(sorted(fitting[-1]), tables[: len(fitting)], self._game.length_per_game, draw)

    def standings(self, entrants: list[Entrant], watched: bool) -> tuple[list[Standing], Pairings]:
        game, bots = self._game, np.arange(len(entrants))
        pairs = np.argwhere(bots[:, None] < bots)
        found = defaultdict[str, dict[int, Sample]](dict)
        units = units_in(self._weighted(), bots, pairs, game) if self.sittings else ()
        for key, _, (which, totals, weights) in units:
            places, starts = np.unique(which, return_index=True)
            found[key] = dict(zip(places, samples_of(totals, weights, starts), strict=True))
        rows, needed = [], game.seatings_among(len(entrants) - 1)
        for bot, entrant in enumerate(entrants):
            own = {key: found[key].get(bot, Sample()) for key in game.measures}
            rows += [game.standing(entrant, own, None, watched or own["scores"].count < needed)]
        names = [it.name for it in entrants]
        return rows, takings(names, pairs, found["taken"], game, watched)

    def _weighted(self) -> dict[str, Any]:
        """The games as one league's outcomes. The heaviest weigh their hands."""
        intakes = [it.run.draw["intake"] for it in self.sittings for _ in range(it.games)]
        games, outcomes = Counter(intakes), np.concatenate([it.outcomes for it in self.sittings])
        weights = np.array([self._sizes[it] / games[it] for it in intakes])
        keys = *self._game.measures, "taken", "weight"
        versions = np.concatenate([it.tables for it in self.sittings])
        columns = {key: (outcomes[key].T * weights / weights.max()).T for key in keys}
        return columns | {"entries": np.searchsorted(list(self.joined), versions)}
