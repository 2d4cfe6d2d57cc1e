"""Which pairings the next run plays."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import psutil

from tournaments.club.store import Meeting
from tournaments.contests.formats.parts.league_table import MAX_LEAGUE

Pair = tuple[int, int]  # of versions' ids, the lower first

_BYTES_AN_ENTRY = 200e6  # an idle interpreter takes 60 MB, and its bot needs room too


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
