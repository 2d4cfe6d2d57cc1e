"""`Spot` and `HandState`, which make each other: a spot imagines a whole hand, and a hand that is
stepped has a spot at each turn. All Python that steps a hand does so through `HandState`.

As in `view`, their public members are written in the Python that numba compiles. The functions
between the classes differ in a compiled bot, and `compiler/states.py` has their other form.
"""

import ctypes
import random
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluator.cards import DECK, card_text, cards_text, parse_cards
from evaluator.errors import InputError
from evaluator.holdings import HANDS
from evaluator.inputs import parse_blinds, parse_count
from evaluator.jit.records import layout, new_record, offset
from evaluator.rules.actions import CALL, MIX, RAISE, Action, Kind, Turn, action_of, encode
from evaluator.rules.chance import seed_words
from evaluator.rules.hand import HEADER_BYTES, NO_SEAT, PUBLIC_AT, Hand
from evaluator.rules.stakes import Stakes
from harness.bot import stepping
from harness.bot.decision import Decision, checked_sizes
from harness.bot.fields import Extras
from harness.bot.modelling import MAX_ANSWERS, ask_model, go_back, narrow_by, start_ranges
from harness.bot.payouts import payouts_address, payouts_at, use_payouts
from harness.bot.ranges import rows_of
from harness.bot.seating import Chips, prize_shares, seat_players, starting_stacks
from harness.bot.solving import solve_here
from harness.bot.view import ALL_IN, hand_address

Cards = str | Iterable[int | str]

WORDS = layout(Hand).itemsize // 8
_Block = ctypes.c_int64 * WORDS
_WAITING, _SEAT, _SEATS, _DEALT, _STREET, _POT, _STACK, _STARTING_STACK, _HOLE = (
    offset(Hand, name) // 8
    for name in "waiting seat seats dealt street pot stack starting_stack hole".split()  # noqa: SIM905
)
ACTION_COUNT, PAYOUTS, DICE = (offset(Hand, it) // 8 for it in ("action_count", "payouts", "dice"))


class IllegalAction(InputError):
    """An action that the rules do not allow in this spot."""


class Spot(Decision):
    """One decision. It never changes, holds no hidden card, and cannot alter the game."""

    __slots__ = ()

    def imagine(self, ranges: Any = None) -> "HandState":
        """This hand, with every unseen card dealt afresh by one number from `random`.

        The opponents still in get hands from `ranges`, which are as for `equity_against`.
        """
        rows, state = None if ranges is None else rows_of(ranges, self.seats), new_state()
        payouts = payouts_address(self.payouts)
        stepping.imagine(state._address, hand_address(self), payouts, self.random(), rows)
        return state

    def ranges(self, model: Any, doubt: float = 0.0) -> NDArray[np.float64]:
        """A range for each seat: the hands with which the bot `model` would have played as it has.

        `doubt` is how much to allow, at each turn, for a player who acts so with any hand.
        """
        if not 0 <= doubt <= 1:
            raise ValueError("doubt runs from 0 to 1")
        whole, rows = new_state(), np.zeros((self.seats, HANDS))
        actions, mixes = np.empty(MAX_ANSWERS, np.int64), np.empty((MAX_ANSWERS, HANDS))
        payouts = payouts_address(self.payouts)
        stepping.imagine(whole._address, hand_address(self), payouts, 0.5, None)
        start_ranges(hand_address(self), rows)
        for number, turn in enumerate(self.actions):
            if self.status(turn.seat) >= ALL_IN:
                past = whole.copy()
                go_back(past._address, hand_address(self), number)
                count = ask_model(model, past, rows[turn.seat], actions, mixes)
                seen = encode(turn.kind, turn.amount)
                narrow_by(actions[:count], mixes, seen, float(doubt), rows[turn.seat])
        return rows

    def solve(
        self,
        ranges: Any,
        iterations: int = 100,
        bets: Sequence[float] = (0.5, 1.0),
        raises: Sequence[float] = (1.0,),
    ) -> Action:
        """Your mix in a solution from here to the showdown, against one opponent after the flop.

        `ranges` has one for both of you, or one for each seat. All in is always on offer.
        """
        rows, first = rows_of(ranges, self.seats), np.array(checked_sizes(bets), np.float64)
        later = np.array(checked_sizes(raises), np.float64)
        codes, chances = solve_here(hand_address(self), rows, int(iterations), first, later)
        return self.mix([action_of(int(code)) for code in codes], chances)


def new_state() -> "HandState":
    """One that is still to be filled."""
    state = HandState.__new__(HandState)
    state._block = block = _Block()
    state._address = ctypes.addressof(block)
    return state


def view_of(state: "HandState") -> Spot:
    """The public part as it is now, whether or not the hand is over."""
    block = state._block
    size = HEADER_BYTES + 8 * block[ACTION_COUNT]
    public = memoryview(block).cast("B")[PUBLIC_AT : PUBLIC_AT + size].tobytes()
    return Spot._of(public, Extras(_Dice(block), payouts_at(block[PAYOUTS]), True))


def code_of(action: Action) -> int:
    if not isinstance(action, Action):
        raise TypeError(f"Expected an Action, such as state.spot.call(), not {action!r}.")
    return action._code


def reply_of(bots: Any, state: "HandState") -> int:
    spot = view_of(state)
    if isinstance(bots, Sequence):
        if len(bots) != spot.seats:
            raise ValueError("play_out takes one bot, or one for each seat")
        bots = bots[spot.seat]
    return code_of(bots.act(spot))


def refuse(state: "HandState", action: Action) -> None:
    if action.kind == MIX:
        raise IllegalAction("That is a mix from another hand. Call mix on state.spot.")
    spot = state.spot
    if action.kind != RAISE:
        why = f"cannot {action.kind.name.lower()} with {spot.to_call} to call"
    elif spot.can_raise:
        why = f"may raise only to between {spot.min_raise_to} and {spot.max_raise_to}"
    else:
        why = "may only call or fold: raising is closed"
    raise IllegalAction(f"Seat {spot.seat} {why}.")


class _Dice(Iterator[float]):
    """A state's own stream, which it keeps alive."""

    __slots__ = ("block",)

    def __init__(self, block: Any) -> None:
        self.block = block

    def __next__(self) -> float:
        return stepping.roll(self.block[DICE])


class HandState:
    """`stacks` are by seat, before posting, with 0 for an empty seat. The button is the last seat
    unless given, and `blind_seats` places the blinds, with -1 for a dead small blind.

    `holes` gives some seats' cards, as a dict by seat or a list with None for the others, and
    `board` the first of the board's. `seed` decides all other cards and `spot.random()`; without
    one they differ each time. `payouts` makes it a tournament's last table.
    """

    __slots__ = ("_address", "_block")
    _address: int
    _block: Any  # the hand's words

    def __init__(
        self,
        stacks: Sequence[Chips],
        blinds: str | tuple[int, int] = "1/2",
        *,
        ante: int = 0,
        big_blind_ante: bool = False,
        button: int | None = None,
        blind_seats: tuple[int, int] | None = None,
        holes: Mapping[int, Cards] | Sequence[Cards | None] = (),
        board: Cards = (),
        payouts: Sequence[float] = (),
        seed: int | None = None,
    ) -> None:
        stakes = Stakes(*parse_blinds(blinds), parse_count(ante, "ante"), big_blind_ante)
        chips = starting_stacks(None, 0, stacks, stakes.unit)
        self._block = _Block()
        self._address = ctypes.addressof(self._block)
        seat_players(hand := record_of(self), chips, stakes, button, blind_seats)
        seed = secrets.randbits(63) if seed is None else parse_count(seed, "seed", high=2**64)
        deal_key, hand.own_stream = seed_words(seed)
        if any(len(it) for it in (holes, parse_cards(board))):
            hand.stacked, hand.deck[:DECK] = True, _deck(chips, holes, parse_cards(board), seed)
        if len(payouts):
            use_payouts(hand, prize_shares(payouts))
            hand.players_left = sum(each > 0 for each in chips)
            hand.entrants = max(hand.players_left, len(payouts))
        hand.dice = self._address + offset(Hand, "own_stream")
        stepping.start(self._address, int(deal_key >> 1))

    @property
    def over(self) -> bool:
        return bool(self._block[_WAITING] == 0)

    @property
    def seat(self) -> int:
        """The seat to act, or -1 once the hand is over."""
        return NO_SEAT if self.over else int(self._block[_SEAT])

    @property
    def spot(self) -> Spot:
        """The view of the seat to act. Its `mix` draws at once, and gives the action drawn."""
        if self.over:
            raise IllegalAction("The hand is over.")
        return view_of(self)

    def apply(self, action: Action) -> None:
        """Play exactly this action, or raise IllegalAction and change nothing."""
        if not stepping.step(self._address, code_of(action)):
            refuse(self, action)

    def copy(self) -> "HandState":
        """Another hand, with the same cards to come and the same random numbers."""
        other = new_state()
        stepping.copy(other._address, self._address)
        return other

    def play_out(self, bots: Any = None) -> None:
        """Finish the hand with one bot in every seat, or a tuple with one for each seat.

        With none, all check and call. Only `act` is called, and a reply that is not legal
        becomes what it would in a game.
        """
        while not self.over:
            stepping.step_nearest(self._address, CALL if bots is None else reply_of(bots, self))

    def won(self, seat: int) -> int:
        """One seat's net gain over the whole hand, once that is over."""
        if not self.over:
            raise ValueError("the hand is not over, so it has no winnings yet")
        if not 0 <= seat < self._block[_SEATS]:
            raise IndexError("no such seat")
        return int(self._block[_STACK + seat] - self._block[_STARTING_STACK + seat])

    @property
    def winnings(self) -> list[int]:
        """Each seat's net gain over the whole hand, once that is over."""
        gains = [0] * int(self._block[_SEATS])
        for seat in range(len(gains)):
            gains[seat] = self.won(seat)
        return gains

    def hole(self, seat: int) -> tuple[int, int]:
        """Any seat's cards."""
        if not (0 <= seat < self._block[_SEATS] and self._block[_DEALT] >> seat & 1):
            raise IndexError("nobody is dealt in at that seat")
        return self._block[_HOLE + 2 * seat], self._block[_HOLE + 2 * seat + 1]

    @property
    def street(self) -> int:
        return int(self._block[_STREET])

    @property
    def pot(self) -> int:
        return int(self._block[_POT])

    @property
    def board(self) -> Sequence[int]:
        return view_of(self).board

    @property
    def stacks(self) -> Sequence[int]:
        """Each seat's chips behind, and at the end as paid out."""
        return view_of(self).stacks

    @property
    def actions(self) -> list[Turn]:
        return view_of(self).actions

    def __copy__(self) -> "HandState":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "HandState":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        view = view_of(self)
        return _restored, (bytes(self._block)[:PUBLIC_AT] + view._public, view.payouts)

    def __repr__(self) -> str:
        view = view_of(self)
        turn = "over" if self.over else f"seat {self.seat} to act"
        lines = [f"HandState: {turn}, pot {self.pot:,}, board [{cards_text(self.board)}]"]
        for seat, before in enumerate(view.starting_stacks):
            streets: dict[int, list[str]] = {}
            for street, _, kind, amount, _ in (it for it in self.actions if it.seat == seat):
                words = f"{Kind(kind).name.lower()} {amount:,}".removesuffix(" 0")
                streets.setdefault(street, []).append(words)
            if before:
                won = f" ({self.won(seat):+,})" if self.over else ""
                line = f"  seat {seat}{'*' if seat == view.button else ' '} "
                line += f"{cards_text(self.hole(seat))}  stack {view.stacks[seat]:,}{won}  "
                lines.append((line + " / ".join(map(", ".join, streets.values()))).rstrip())
        return "\n".join(lines)


def state_with(stacks: Sequence[Chips], stakes: Stakes, **options: Any) -> HandState:
    """A `HandState` at these stakes, with any of its other options."""
    blinds, by_big_blind = (stakes.small_blind, stakes.big_blind), stakes.big_blind_ante
    return HandState(stacks, blinds, ante=stakes.ante, big_blind_ante=by_big_blind, **options)


def record_of(state: HandState) -> Hand:
    """From Python: the state's own record, to read or change what `HandState` does not offer."""
    return new_record(Hand, state._block)


def _restored(used: bytes, payouts: tuple[float, ...]) -> HandState:
    state = new_state()
    memoryview(state._block).cast("B")[: len(used)] = used
    use_payouts(record_of(state), payouts)
    return state.copy()


def _deck(chips: list[int], holes: Any, board: tuple[int, ...], seed: int) -> list[int]:
    """In the order of dealing, with the given cards in their places."""
    if isinstance(holes, str):
        raise InputError("holes is a list or a dict by seat, as in ['AhKd', None].")
    by_seat = holes.items() if isinstance(holes, Mapping) else enumerate(holes)
    given = {seat: parse_cards(cards) for seat, cards in by_seat if cards is not None}
    seats = [seat for seat, each in enumerate(chips) if each]
    for seat, cards in given.items():
        if seat not in seats or len(cards) != 2:
            raise InputError(f"holes: seat {seat!r} must have chips, and be given two cards.")
    if len(board) > 5:
        raise InputError(f"board has {len(board)} cards, and the most is 5.")
    used = [*(card for cards in given.values() for card in cards), *board]
    for card in {card for card in used if used.count(card) > 1}:
        raise InputError(f"The card {card_text(card)} is given twice.")
    draws = random.Random(seed)  # only `random` is promised to repeat in every Python
    rest = sorted(sorted({*range(DECK)} - {*used}), key=lambda _: draws.random())
    dealt = [card for seat in seats for card in given.get(seat) or (rest.pop(), rest.pop())]
    return [*dealt, *board, *rest]
