"""What a seat sees of a hand, whether it is still being played or over.

Every property and method here is written in the Python that numba compiles, and serves plain and
compiled bots alike. That is why both kinds decide the same.
"""

from array import array
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evaluator.ahead import share_beaten
from evaluator.cards import COMBINATION_CLASSES, COMBINATIONS, DECK, card_text, rank_of
from evaluator.holdings import HANDS, fill_strengths
from evaluator.jit.intrinsics import count_bits
from evaluator.jit.masks import between, each, holds
from evaluator.jit.records import offset
from evaluator.preflop import PREFLOP_EQUITY, TOP_SHARE
from evaluator.ranking import category_of, hand_of, strength
from evaluator.rules.actions import Turn, unpack_turns
from evaluator.rules.hand import FLOP, MAX_SEATS, NO_CARD, PUBLIC_AT, Public
from harness.bot import fields
from harness.bot.wording import STREET_NAMES, in_words

EMPTY, FOLDED, ALL_IN, ACTIVE = range(4)

_grid = np.zeros((DECK, DECK), np.int64)
_grid[*COMBINATIONS.T] = COMBINATION_CLASSES
_CLASSES: list[list[int]] = (_grid + _grid.T).tolist()
BYTES_START = bytes.__basicsize__ - 1

_SUIT_COLOURS = {"c": "#128a3a", "d": "#2a6bd4", "h": "#d02828", "s": "inherit"}
_STATUSES = ("", "folded", "all in", "")


def class_of(first: int, second: int) -> int:
    """`hand_class` by a look-up, which in Python is twenty times as fast."""
    return _CLASSES[first][second]


def hand_address(view: "View") -> int:
    """For a kernel that reads only the public part. It holds for as long as the view is kept."""
    return id(view._public) + BYTES_START - PUBLIC_AT


class View:
    """Seats are numbered clockwise from 0. At a tournament table some may be empty."""

    __slots__ = ("_extras", "_public")
    _public: bytes
    _extras: fields.Extras

    seat = fields.number("seat", "Your seat.")
    seats = fields.number("seats", "How many seats the table has, empty ones too.")
    button = fields.number("button", "The button's seat, which is empty if the button is dead.")
    small_blind_seat = fields.number("small_blind_seat", "-1 when the small blind is dead.")
    big_blind_seat = fields.number("big_blind_seat")
    small_blind = fields.number("small_blind")
    big_blind = fields.number("min_bet", "The big blind; without blinds the ante stands for it.")
    has_blinds = fields.flag("big_blind", "False in a game of antes alone.")
    ante = fields.number("ante")
    big_blind_ante = fields.flag("big_blind_ante", "Whether the big blind alone pays the ante.")

    street = fields.number("street", "PREFLOP, FLOP, TURN or RIVER: 0 to 3.")
    board = fields.numbers("board", "board_size", "The board so far.")
    pot = fields.number("pot", "With the bets on the table.")
    aggressor = fields.number("aggressor", "The last seat to bet or raise in this hand, or -1.")
    stack = fields.own("stack", "Your chips behind.")
    starting_stack = fields.own("starting_stack", "Your chips at the hand's start, before posting.")
    id = fields.own("id", "Your id.")

    stacks = fields.numbers("stack", "seats", "Each seat's chips behind.")
    starting_stacks = fields.numbers("starting_stack", "seats", "Each seat's, before posting.")
    paid = fields.numbers("paid", "seats", "What each seat has put in, a big-blind ante aside.")
    ids = fields.numbers("id", "seats", "Who is in each seat, or -1. Ids outlast table moves.")

    hand_number = fields.number("hand_number", "From 0 in each game, over all of its tables.")
    level = fields.number("level", "The blind level, from 0.")
    entrants = fields.number("entrants", "How many entries the game began with.")
    players_left = fields.number("players_left", "At all tables; 0 in a cash game.")
    total_chips = fields.number("total_chips", "At all tables.")
    payouts = fields.payouts("Each paid place's share of the prize pool, first place first.")

    _dealt = fields.number("dealt")
    _live = fields.number("live")
    _active = fields.number("active")
    _first_card = fields.number("first_card")
    _second_card = fields.number("second_card")
    _turns = fields.numbers("actions", "action_count")
    _full_raise = fields.number("full_raise")
    _dropped = fields.number("actions_dropped")

    @classmethod
    def _of(cls, public: bytes, extras: fields.Extras) -> Self:
        view = cls()
        view._public, view._extras = public, extras
        return view

    def _but(self, **changes: int) -> Self:
        """From Python: this view with other values in these fields of `Public`."""
        words = array("q", self._public)
        for name, value in changes.items():
            words[offset(Public, name) // 8] = value
        return self._of(words.tobytes(), self._extras)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._public, self._extras.for_pickling(self._public))

    def _repr_html_(self) -> str:
        return _as_html(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def hole(self) -> tuple[int, int]:
        """Your two cards."""
        return self._first_card, self._second_card

    @property
    def hand_class(self) -> int:
        """Your cards' index among the 169 starting hands: AA is 0, AKs 1, AKo 13, 22 is 168."""
        return class_of(self._first_card, self._second_card)

    @property
    def preflop_equity(self) -> float:
        """Your cards' equity before the flop against one random hand."""
        return float(PREFLOP_EQUITY[self.hand_class])

    @property
    def top_share(self) -> float:
        """The share of starting hands as good as yours or better: 0.005 for AA, 1 for the worst."""
        return float(TOP_SHARE[self.hand_class])

    @property
    def ahead(self) -> float:
        """The exact share of other hands that yours beats on the board so far, ties as halves.

        Before the flop it is the share of starting hands that are worse.
        """
        if self.street == 0:
            return 1 - self.top_share
        return share_beaten(hand_of(self.hole), hand_of(self.board))

    @property
    def strength(self) -> int:
        """Your made hand, from 1 to 7,462, higher being better; 0 before the flop."""
        return strength(hand_of(self.hole) | hand_of(self.board)) if self.street else 0

    @property
    def strengths(self) -> NDArray[np.int32]:
        """What `strength` would be for each of `evaluator.COMBOS`; 0 if it has a board card."""
        strengths = np.zeros(HANDS, np.int32)
        if self.street:
            fill_strengths(hand_of(self.board), strengths)
        return strengths

    @property
    def category(self) -> int:
        """Your made hand's `Category`. Before the flop that is a pair or a high card."""
        if self.street == 0:
            return int(rank_of(self._first_card) == rank_of(self._second_card))
        return category_of(self.strength)

    @property
    def players(self) -> int:
        """How many were dealt in."""
        return count_bits(self._dealt)

    @property
    def opponents(self) -> int:
        """How many others have not folded."""
        return count_bits(self._live & ~(1 << self.seat))

    @property
    def position(self) -> int:
        """How many of those dealt in act after you from the flop on: 0 is the button."""
        return count_bits(self._dealt & between(self.seat, self.button))

    @property
    def on_button(self) -> bool:
        return self.seat == self.button

    @property
    def opponent_starting_stack(self) -> int:
        """The largest starting stack among the opponents who have not folded."""
        largest, stacks = 0, self.starting_stacks
        for seat in each(self._live & ~(1 << self.seat)):
            largest = max(largest, stacks[seat])
        return largest

    @property
    def effective_stack(self) -> int:
        """The most that you can lose to the opponents still in, as at the hand's start."""
        return min(self.starting_stack, self.opponent_starting_stack)

    def status(self, seat: int) -> int:
        """EMPTY, FOLDED, ALL_IN or ACTIVE."""
        if not 0 <= seat < self.seats:
            raise IndexError("no such seat")
        return holds(self._dealt, seat) + holds(self._live, seat) + holds(self._active, seat)

    @property
    def statuses(self) -> list[int]:
        return [self.status(seat) for seat in range(self.seats)]

    @property
    def actions(self) -> list[Turn]:
        """This hand's actions in order, without the blinds and antes."""
        return unpack_turns(self._turns)


class HandView(View):
    """A hand in play, as the hooks are shown it. Only a `Spot` can act."""

    __slots__ = ()

    bet = fields.own("bet", "What you have put in on this street.")
    bets = fields.numbers("bet", "seats", "What each seat has put in on this street.")
    high_bet = fields.number("high_bet", "The bet to match on this street.")
    raises = fields.number("raises", "On this street. A first bet counts; the blinds do not.")


class HandResult(View):
    """How a hand ended. Stacks are as paid out, and every hand at a showdown is shown."""

    __slots__ = ()

    _shown = fields.numbers("shown", 2 * MAX_SEATS)

    @property
    def won(self) -> int:
        """Your net gain in chips; negative for a loss."""
        return self.stack - self.starting_stack

    @property
    def winnings(self) -> list[int]:
        """Each seat's net gain."""
        after, before = self.stacks, self.starting_stacks
        return [after[seat] - before[seat] for seat in range(self.seats)]

    @property
    def showdown(self) -> bool:
        return count_bits(self._live) > 1

    def showed(self, seat: int) -> bool:
        return self.status(seat) >= ALL_IN and self.showdown

    def shown(self, seat: int) -> tuple[int, int]:
        """The cards that a seat showed, or (-1, -1)."""
        if not self.showed(seat):
            return NO_CARD, NO_CARD
        return self._shown[2 * seat], self._shown[2 * seat + 1]

    def shown_ahead(self, seat: int, street: int) -> float:
        """What `ahead` was for a hand that was shown, on the flop, turn or river."""
        if not (self.showed(seat) and FLOP <= street <= len(self.board) - 2):
            raise ValueError("shown_ahead needs a seat that showed, and FLOP, TURN or RIVER")
        return share_beaten(hand_of(self.shown(seat)), hand_of(self.board[: street + 2]))


def _as_html(view: Any) -> str:
    """A `Spot`, a `HandView` or a `HandResult`, as a table in a notebook."""
    over, streets = hasattr(view, "winnings"), range(view.street + 1)
    headings = "seat", "cards", "stack", "won" if over else "bet", "", *STREET_NAMES[: len(streets)]
    rows = [_row("th", headings)]
    for seat in filter(view.status, range(view.seats)):
        own, shown = seat == view.seat, view.shown(seat) if over and view.showed(seat) else ()
        turns = [it for it in view.actions if it.seat == seat]
        cells = (
            f"{seat}{' (you)' * own}{' button' * (seat == view.button)}",
            _cards(view.hole if own else shown),
            f"{view.stacks[seat]:,}",
            f"{view.winnings[seat]:+,}" if over else f"{view.bets[seat]:,}",
            _STATUSES[view.status(seat)],
            *(", ".join(in_words(it) for it in turns if it.street == street) for street in streets),
        )
        rows.append(_row("td", cells))
    facts = [f"Board {_cards(view.board)}"] * bool(view.board) + [f"Pot {view.pot:,}"]
    if hasattr(view, "to_call"):
        facts.append(f"To call {view.to_call:,}")
        facts += [f"Raise to {view.min_raise_to:,}–{view.max_raise_to:,}"] * view.can_raise
    return f"<p>{'. '.join(facts)}.</p><table>{''.join(rows)}</table>"


def _row(tag: str, cells: Any) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _cards(cards: Any) -> str:
    texts = map(card_text, cards)
    return " ".join(f'<b style="color: {_SUIT_COLOURS[it[1]]}">{it}</b>' for it in texts)
