"""A hand as plain data, whether it was played here or read from a file."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import numpy as np

from evaluator.errors import InputError
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.kernels import inline
from evaluator.jit.masks import between, each, only
from evaluator.rules.actions import FOLD, RAISE, Action, Kind, unpack_turn
from evaluator.rules.hand import MAX_ACTIONS, NO_SEAT, PREFLOP, Hand
from harness.bot.seating import posted, posted_in
from harness.bot.spot import HandState, IllegalAction, record_of, view_of
from harness.bot.wording import STREET_NAMES
from harness.histories.records import BOARD, HOLE, ID, PLACES, STACK, STARTING_STACK

STAGES = (*STREET_NAMES, "showdown")  # how far a hand can go
POSITIONS = ("UTG", *(f"UTG+{place}" for place in range(1, 7)), "LJ", "HJ", "CO", "BTN", "SB", "BB")
_CUTOFF, _BUTTON, _SMALL_BLIND, _BIG_BLIND = map(POSITIONS.index, ("CO", "BTN", "SB", "BB"))


class Move(NamedTuple):
    """One turn. `amount` is what a call cost, or the total for the street that a raise made."""

    street: int
    seat: int
    kind: int  # FOLD, CHECK, CALL or RAISE
    amount: int
    all_in: bool
    note: str = ""
    fault: str = ""  # "kind: message", if the move was made for a bot at fault


@dataclass(slots=True)
class Seat:
    """A player who was dealt in."""

    number: int  # from 0, clockwise
    name: str  # the bot's name in the standings, which all of its entries share
    id: int  # the entry, which keeps its id from table to table
    starting_stack: int
    finishing_stack: int | None  # None if a file stops early, or hides the cards that decide
    hole: tuple[int, ...]  # empty if unknown
    ante: int = 0  # as posted, so a short stack's is less than the stakes ask
    blind: int = 0  # likewise; a straddle too
    fault: str = ""  # one outside its turns: on being built, or on hearing how the hand ended

    @property
    def won(self) -> int:
        """Net chips: negative for a loss, and 0 if the finishing stack is unknown."""
        return 0 if self.finishing_stack is None else self.finishing_stack - self.starting_stack


@dataclass(slots=True)
class HandHistory:
    """Amounts are whole chips. Those of a file with cents are in cents, and `decimals` is 2."""

    game: int  # 0 in a file that does not say
    number: int  # from 0, in the order of play within the game, over all tables and duplicates
    seats: dict[int, Seat]  # by seat number, in order from the button's left
    table_size: int
    button: int  # an empty seat when the button is dead
    small_blind_seat: int  # NO_SEAT when there is none
    big_blind_seat: int
    small_blind: int
    big_blind: int
    ante: int
    big_blind_ante: bool  # the antes are dead money, which any stack can win whole
    board: tuple[int, ...]  # as far as it was dealt
    turns: list[Move] = field(default_factory=list)
    deal: int = 0  # the engine's hand number: duplicates of a hand share it, and the log uses it
    level: int = 0
    players_left: int = 0  # 0 in cash
    decimals: int = 0
    caveat: str = ""  # why a file's hand does not end as the rules would have it

    @property
    def min_bet(self) -> int:
        """The big blind, or the ante that stands for it."""
        return self.big_blind or self.ante

    @property
    def street(self) -> int:
        """The last street that was dealt."""
        return max(len(self.board) - 2, PREFLOP)

    @property
    def live(self) -> list[int]:
        """The seats that did not fold."""
        folded = {turn.seat for turn in self.turns if turn.kind == FOLD}
        return [seat for seat in self.seats if seat not in folded]

    @property
    def showdown(self) -> bool:
        return len(self.board) == 5 and len(self.live) > 1

    @property
    def paid(self) -> dict[int, int]:
        """What each seat put in, with any bet that nobody called."""
        *_, last = walk(self)
        return last.paid

    @property
    def pot(self) -> int:
        """The chips that were played for: a bet that nobody called is left out."""
        paid = self.paid
        dead = {seat.number: seat.ante * self.big_blind_ante for seat in self.seats.values()}
        *_, second, most = sorted(paid[seat] - dead[seat] for seat in paid)
        return sum(paid.values()) - (most - second)

    @property
    def faults(self) -> list[tuple[int, str]]:
        """(seat, "kind: message") for each fault in this hand."""
        outside = [(seat.number, seat.fault) for seat in self.seats.values() if seat.fault]
        return [(turn.seat, turn.fault) for turn in self.turns if turn.fault] + outside

    @classmethod
    def from_state(cls, state: HandState, names: Sequence[str] | None = None) -> "HandHistory":
        """The hand so far, with every seat's cards. `names` are by seat."""
        hand = record_of(state.copy())
        if names is not None and len(names) != hand.seats:
            raise InputError(f"names has {len(names)}, and the hand has {hand.seats} seats.")
        ids, hand.id[: hand.seats] = hand.id.tolist(), range(hand.seats)
        history = history_of(hand, names or [f"seat {seat}" for seat in range(hand.seats)])
        for number, seat in history.seats.items():
            seat.id = ids[number]
            if not state.over:
                seat.finishing_stack = None
        return history

    def to_state(self, turns: int | None = None, seed: int | None = None) -> HandState:
        """The hand after so many of its turns, or all. `seed` deals the cards that are unknown."""
        seats, blind_seats = self.seats, (self.small_blind_seat, self.big_blind_seat)
        if self.big_blind_seat == NO_SEAT:  # any will do, but a dead button needs some
            blind_seats = NO_SEAT, next(iter(seats))
        size = max(self.table_size, max(seats) + 1)
        state = HandState(
            [seats[seat].starting_stack if seat in seats else 0 for seat in range(size)],
            (self.small_blind, self.big_blind),
            ante=self.ante,
            big_blind_ante=self.big_blind_ante and self.ante > 0,
            button=self.button,
            blind_seats=blind_seats,
            holes={number: seat.hole for number, seat in seats.items() if len(seat.hole) == 2},
            board=self.board,
            seed=seed,
        )
        hand = record_of(state)
        hand.hand_number, hand.level, hand.players_left = self.deal, self.level, self.players_left
        hand.id[list(seats)] = [seat.id for seat in seats.values()]
        by_the_rules = posted_in(view_of(state))
        for number, seat in seats.items():
            if (seat.ante, seat.blind) != by_the_rules[number]:
                raise InputError(
                    f"Seat {number} posted a straddle or another bet that our games lack."
                )
        if turns is not None and not 0 <= turns <= len(self.turns):
            raise InputError(f"turns must be from 0 to {len(self.turns)}, not {turns}.")
        for number, turn in enumerate(self.turns[:turns]):
            if turn.seat != state.seat:
                raise IllegalAction(f"Turn {number} is seat {turn.seat}'s, which is not to act.")
            state.apply(Action(Kind(turn.kind), turn.amount))
        return state

    def position(self, seat: int) -> str:
        """BTN, SB, BB, CO, HJ, LJ, UTG, UTG+1 and so on.

        Heads-up there are BTN and BB, or with antes alone BTN and UTG.
        """
        dealt, blinds = sum(map(only, self.seats)), (self.small_blind_seat, self.big_blind_seat)
        return POSITIONS[position_of(seat, dealt, self.button, *blinds)]


@inline
def position_of(seat: int, dealt: int, button: int, small_blind: int, big_blind: int) -> int:
    """Its place in POSITIONS. The blinds' seats may be NO_SEAT."""
    if seat == button:
        return _BUTTON
    if seat in (small_blind, big_blind):
        return _BIG_BLIND if seat == big_blind else _SMALL_BLIND
    others = dealt & ~only(button)
    for blind in (small_blind, big_blind):
        if blind != NO_SEAT:
            others &= ~only(blind)
    place = count_bits(others & between(button, seat)) - 1
    behind = count_bits(others) - 1 - place
    if behind < 3 and (place > 0 or behind < 2) and count_bits(dealt) > 2:
        return _CUTOFF - behind
    return place


def history_of(hand: Hand, names: Sequence[str], game: int = 0) -> HandHistory:
    """Of a hand as it stands, with every seat's cards. `names` has one for each id."""
    if hand.actions_dropped:
        raise ValueError(f"the hand has over {MAX_ACTIONS:,} actions, and has dropped the first")
    words = np.frombuffer(cast(Any, hand).data, np.int64)[PLACES[1:]].tolist()
    history = history_from((game, *words), int(hand.hand_number), names)
    history.turns += map(move_of, hand.actions[: hand.action_count].tolist())
    return history


def history_from(words: tuple[int, ...], number: int, names: Sequence[str]) -> HandHistory:
    """Of a record's words from `game` on, and so without its turns."""
    game, deal, level, players_left, size, dealt, button, small_seat, big_seat = words[:9]
    small_blind, big_blind, ante, big_blind_ante, board_size = words[9:BOARD]
    stakes, seats = (small_blind, big_blind, ante, bool(big_blind_ante)), {}
    stacks = {seat: words[STARTING_STACK + seat] for seat in _from_the_left(dealt, button)}
    for seat, forced in posted(stakes, stacks, small_seat, big_seat).items():
        entry, hole = words[ID + seat], words[HOLE + 2 * seat : HOLE + 2 * seat + 2]
        finish = words[STACK + seat]
        seats[seat] = Seat(seat, names[entry], entry, stacks[seat], finish, hole, *forced)
    if not big_blind:
        small_seat = big_seat = NO_SEAT
    places, board = (size, button, small_seat, big_seat), words[BOARD : BOARD + board_size]
    return HandHistory(game, number, seats, *places, *stakes, board, [], deal, level, players_left)


@functools.cache
def _from_the_left(dealt: int, button: int) -> tuple[int, ...]:
    return tuple(sorted(each(dealt), key=lambda seat: seat <= button))


@functools.lru_cache(maxsize=1 << 14)
def move_of(word: int) -> Move:
    return Move(*unpack_turn(word))


class Chips(NamedTuple):
    """The chips after a turn, or as a street begins. The dicts are by seat, and are reused."""

    street: int
    turn: Move | None
    paid: dict[int, int]
    bets: dict[int, int]  # on this street


def walk(hand: HandHistory) -> Iterator[Chips]:
    """The one way through a finished hand's chips, from the forced bets to the last street."""
    paid = {number: seat.ante + seat.blind for number, seat in hand.seats.items()}
    bets, street = {number: seat.blind for number, seat in hand.seats.items()}, PREFLOP
    yield Chips(street, None, paid, bets)
    for turn in (*hand.turns, None):
        while street < (turn or hand).street:
            bets, street = dict.fromkeys(bets, 0), street + 1
            yield Chips(street, None, paid, bets)
        if turn:
            added = turn.amount - bets[turn.seat] if turn.kind == RAISE else turn.amount
            bets[turn.seat] += added
            paid[turn.seat] += added
            yield Chips(street, turn, paid, bets)
