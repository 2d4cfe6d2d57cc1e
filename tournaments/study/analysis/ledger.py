"""Sums of recorded hands, by bot and by row. The game is the unit of every sample.

A jitted pass over the records posts each seat's result to its bot's rows.
"""

import dataclasses
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from evaluator.cards import CLASSES, hand_class
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, only, several
from evaluator.jit.records import new_record, new_records
from evaluator.rules.actions import FOLD, unpack_turn
from evaluator.rules.hand import MAX_SEATS, NO_CARD, NO_SEAT, PREFLOP
from harness.histories.hand import POSITIONS, STAGES, position_of
from harness.histories.records import TURNS_AT, Recorded, recorded_at
from tournaments.stats.sample import Sample, samples_of

DEPTHS = (5, 10, 20, 40)  # in big blinds: where each band of stacks ends
EARLY, BUBBLE, PAID = range(3)

# A bot's rows: where those of each kind begin. There is one for each bot as an opponent.
OVERALL, POSITION = 0, 1
STREET = POSITION + len(POSITIONS)
STARTING_HAND = STREET + len(STAGES)
DEPTH = STARTING_HAND + CLASSES + 1  # the last is for cards that a file does not give
STAGE = DEPTH + len(DEPTHS) + 1
OPPONENT = STAGE + 3

MOST_POSTINGS = 150  # new ones, from one hand
_SHOWDOWN = STAGES.index("showdown")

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


class Posting:
    """What one game has added to one row."""

    row: int  # counted through all the bots' rows
    won: float  # big blinds
    hands: int


class Loss:
    bot: int
    big_blinds: float
    seat: int
    start: int  # of its record
    end: int


class Book:
    """Postings are numbered from 1 through all the games, though only the latest are kept."""

    first_game: int  # hands of other games are passed over
    end_game: int
    paid_places: int  # 0 where a game has no stages
    rows_a_bot: int

    game: int
    hands: int
    first_kept: int
    first_of_game: int
    next_posting: int
    losses: int


@kernel
def post_hands(
    book: Book,
    records: Any,
    bot_of: Any,
    latest: Any,
    postings: Any,
    least_losses: Any,
    losses: Any,
    at_stake: Any,
) -> None:
    """`latest` has each row's last posting. Only losses over `least_losses[bot]` are listed.

    `at_stake` has the most big blinds that one hand could lose and win: overall, and in each row
    of depth or stage.
    """
    start = book.losses = 0
    while start < len(records):
        hand = recorded_at(records.ctypes.data + start)
        end = start + TURNS_AT + 8 * hand.turn_count + hand.remark_bytes
        if book.first_game <= hand.game < book.end_game:
            if hand.game != book.game:
                book.game, book.first_of_game = hand.game, book.next_posting
            book.hands += 1
            _post_seats(book, hand, bot_of, latest, postings, at_stake)
            _post_opponents(book, hand, bot_of, latest, postings)
            for seat in each(hand.dealt):
                bot, lost = bot_of[hand.id[seat]], -_won(hand, seat) / _unit(hand)
                if lost > least_losses[bot]:
                    loss = losses[book.losses]
                    loss.bot, loss.big_blinds, loss.seat = bot, lost, seat
                    loss.start, loss.end = start, end
                    book.losses += 1
        start = end


@inline
def _won(hand: Recorded, seat: int) -> int:
    return int(hand.stack[seat] - hand.starting_stack[seat])


@inline
def _unit(hand: Recorded) -> int:
    return hand.big_blind or hand.ante


@inline
def _post(book: Book, latest: Any, postings: Any, row: int, won: float, hands: int) -> None:
    if latest[row] < book.first_of_game:
        latest[row] = book.next_posting
        book.next_posting += 1
        fresh = postings[latest[row] - book.first_kept]
        fresh.row, fresh.won, fresh.hands = row, 0.0, 0
    posting = postings[latest[row] - book.first_kept]
    posting.won += won
    posting.hands += hands


@inline
def _at_stake(hand: Recorded, seat: int) -> tuple[float, float]:
    """What the seat could lose and win, allowing for an ante that nobody has to match."""
    own, largest, matched = hand.starting_stack[seat], 0, 0
    for other in each(hand.dealt & ~only(seat)):
        largest = max(largest, hand.starting_stack[other])
        matched += min(own, hand.starting_stack[other])
    return min(own, largest + hand.ante) / _unit(hand), (matched + hand.ante) / _unit(hand)


@inline
def _widen(at_stake: Any, row: int, stake: tuple[float, float]) -> None:
    at_stake[row, 0] = max(at_stake[row, 0], stake[0])
    at_stake[row, 1] = max(at_stake[row, 1], stake[1])


@inline
def _post_seats(
    book: Book, hand: Recorded, bot_of: Any, latest: Any, postings: Any, at_stake: Any
) -> None:
    folded = streets = 0  # a mask, and the street of each fold in two bits a seat
    for place in range(hand.turn_count):
        turn = unpack_turn(hand.turns[place])
        if turn.kind == FOLD:
            folded, streets = folded | only(turn.seat), streets | turn.street << 2 * turn.seat
    ending = _SHOWDOWN if several(hand.dealt & ~folded) else max(hand.board_size - 2, PREFLOP)
    small, big = (
        (hand.small_blind_seat, hand.big_blind_seat) if hand.big_blind else (NO_SEAT, NO_SEAT)
    )
    for seat in each(hand.dealt):
        first, won = bot_of[hand.id[seat]] * book.rows_a_bot, _won(hand, seat) / _unit(hand)
        card, other = hand.hole[seat, 0], hand.hole[seat, 1]
        for row in (
            OVERALL,
            POSITION + position_of(seat, hand.dealt, hand.button, small, big),
            STREET + (streets >> 2 * seat & 3 if holds(folded, seat) else ending),
            STARTING_HAND + (CLASSES if card == NO_CARD else hand_class(card, other)),
        ):
            _post(book, latest, postings, first + row, won, 1)
        stake = _at_stake(hand, seat)
        _widen(at_stake, OVERALL, stake)
        if hand.players_left:
            depth = DEPTH + _depth(hand, seat)
            _post(book, latest, postings, first + depth, won, 1)
            _widen(at_stake, depth, stake)
        if book.paid_places:
            stage = STAGE + _stage(hand.players_left, book.paid_places)
            _post(book, latest, postings, first + stage, won, 1)
            _widen(at_stake, stage, stake)


@inline
def _depth(hand: Recorded, seat: int) -> int:
    band = 0
    for big_blinds in DEPTHS:
        band += hand.starting_stack[seat] >= big_blinds * _unit(hand)
    return band


@inline
def _stage(players_left: int, paid_places: int) -> int:
    if players_left <= paid_places:
        return PAID
    return BUBBLE if players_left <= paid_places + max(paid_places // 10, 1) else EARLY


@inline
def _post_opponents(book: Book, hand: Recorded, bot_of: Any, latest: Any, postings: Any) -> None:
    """Each loss goes to the hand's winners in proportion to their gains, less any rake."""
    gains = losses = 0.0
    for seat in each(hand.dealt):
        gains, losses = gains + max(_won(hand, seat), 0), losses - min(_won(hand, seat), 0)
    for other in each(hand.dealt):
        opponent, theirs, is_first = bot_of[hand.id[other]], float(_won(hand, other)), 1
        for earlier in each(hand.dealt & only(other) - 1):
            is_first &= bot_of[hand.id[earlier]] != opponent
        for seat in each(hand.dealt):
            bot, own = bot_of[hand.id[seat]], float(_won(hand, seat))
            if bot != opponent:
                whole = gains if own < 0 else losses
                won = own * abs(theirs) / (whole * _unit(hand)) if own * theirs < 0 else 0.0
                row = bot * book.rows_a_bot + OPPONENT + opponent
                _post(book, latest, postings, row, won, is_first)
