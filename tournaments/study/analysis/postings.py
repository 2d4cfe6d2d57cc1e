"""The jitted pass over recorded hands that adds each seat's result to its bot's rows."""

from typing import Any

from evaluator.cards import CLASSES, hand_class
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, holds, only, several
from evaluator.rules.actions import FOLD, unpack_turn
from evaluator.rules.hand import NO_CARD, NO_SEAT, PREFLOP
from harness.histories.hand import POSITIONS, STAGES, position_of
from harness.histories.records import TURNS_AT, Recorded, recorded_at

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
