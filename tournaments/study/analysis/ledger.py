"""Sums of recorded hands, by bot and by row. The game is the unit of every sample."""

import dataclasses
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from evaluator.jit.records import new_record, new_records
from evaluator.rules.hand import MAX_SEATS
from harness.histories.recorder import BulkRecorder
from harness.histories.records import TURNS_AT
from tournaments.contests.formats import Outcomes
from tournaments.running.batches import Batch
from tournaments.running.replayer import play_again
from tournaments.running.worker import Seated
from tournaments.stats.sample import Sample, samples_of
from tournaments.study.analysis.postings import (
    MOST_POSTINGS,
    OPPONENT,
    Book,
    Loss,
    Posting,
    post_hands,
)

_CANDIDATES = 25  # many hands may cost exactly a stack, and the equity then chooses among them
_HELD_POSTINGS = 200_000


class Costly(NamedTuple):
    """These sort with the largest loss first, and then the earliest."""

    won: float  # big blinds
    game: int
    number: int
    seat: int
    record: bytes


@dataclasses.dataclass
class Sums:
    """Of whole games. They take the same room however many there are."""

    hands: int = 0
    samples: dict[tuple[int, int], Sample] = dataclasses.field(default_factory=dict)  # (bot, row)
    costly: dict[int, list[Costly]] = dataclasses.field(default_factory=dict)
    at_stake: Any = dataclasses.field(default_factory=lambda: np.zeros((OPPONENT, 2)))  # by row

    def add(self, other: "Sums") -> None:
        self.hands += other.hands
        self.at_stake = np.maximum(self.at_stake, other.at_stake)
        for key, sample in other.samples.items():
            self.samples[key] = self.samples[key] + sample if key in self.samples else sample
        for bot, losses in other.costly.items():
            self.costly[bot] = sorted(self.costly.get(bot, []) + losses)[:_CANDIDATES]


class Ledger:
    """Takes the records of these games in order, in pieces that may end within a game."""

    def __init__(self, bot_of: Any, games: range, paid_places: int = 0) -> None:
        bots = int(bot_of.max()) + 1
        self._book = book = new_record(Book)
        book.first_game, book.end_game, book.game = games.start, games.stop, -1
        book.paid_places, book.rows_a_bot = paid_places, OPPONENT + bots
        book.first_kept = book.first_of_game = book.next_posting = 1
        self._bot_of, self._latest = bot_of, np.zeros(bots * book.rows_a_bot, np.int64)
        self._postings, self._least_losses = new_records(Posting, 0), np.zeros(bots)
        self._sums = Sums()

    @property
    def game(self) -> int:
        """The one that it has come to."""
        return max(int(self._book.game), 0)

    def add(self, records: bytes) -> None:
        book, most_hands = self._book, len(records) // TURNS_AT
        kept = book.next_posting - book.first_kept
        if len(self._postings) < (needed := kept + MOST_POSTINGS * most_hands):
            earlier, self._postings = self._postings[:kept], new_records(Posting, 2 * needed)
            self._postings[:kept] = earlier
        losses, words = new_records(Loss, MAX_SEATS * most_hands), np.frombuffer(records, np.uint8)
        found = self._postings, self._least_losses, losses, self._sums.at_stake
        post_hands(book, words, self._bot_of, self._latest, *found)
        self._keep_costliest(losses[: book.losses], records)
        if book.first_of_game - book.first_kept > _HELD_POSTINGS:
            self._sum_up(book.first_of_game)

    def close(self) -> Sums:
        self._sum_up(self._book.next_posting)
        self._sums.hands = int(self._book.hands)
        return self._sums

    def _keep_costliest(self, losses: np.recarray, records: bytes) -> None:
        found: dict[int, list[Costly]] = defaultdict(list)
        largest_first = np.asarray(losses)[np.argsort(-losses.big_blinds, kind="stable")]
        for bot, lost, seat, start, end in largest_first.tolist():
            if len(found[bot]) < _CANDIDATES:
                _, _, number, game = np.frombuffer(records, np.int64, 4, start).tolist()
                found[bot].append(Costly(-lost, game, number, seat, records[start:end]))
        self._sums.add(Sums(costly=found))
        for bot in found:
            if len(kept := self._sums.costly[bot]) == _CANDIDATES:
                self._least_losses[bot] = -kept[-1].won

    def _sum_up(self, end: int) -> None:
        """Fold in the postings before this one, which are of finished games."""
        book, postings = self._book, np.asarray(self._postings)
        done, kept = end - book.first_kept, book.next_posting - book.first_kept
        by_row = postings[np.argsort(postings["row"][:done], kind="stable")]
        rows, starts = np.unique(by_row["row"], return_index=True)
        bots, own_rows = (it.tolist() for it in np.divmod(rows, book.rows_a_bot))
        samples = samples_of(100 * by_row["won"], by_row["hands"], starts)
        keys = zip(bots, own_rows, strict=True)
        self._sums.add(Sums(samples=dict(zip(keys, samples, strict=True))))
        postings[: kept - done], book.first_kept = postings[done:kept].copy(), end


def play_and_sum(batch: Batch, seated: Seated) -> tuple[Outcomes, Sums]:
    """A task for the replayer."""
    format, games = seated.spec.format, range(batch.first, batch.first + batch.count)
    ledger = Ledger(format.bot_of, games, format.paid_places)
    with BulkRecorder(seated.lineup, ledger.add):
        outcomes = play_again(batch, seated)
    return outcomes, ledger.close()
