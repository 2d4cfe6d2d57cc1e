"""The shortstack game's hands, played by the engine and followed along the game's tree."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evaluator.cards import CLASSES, hand_class
from evaluator.errors import InputError
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import holds
from evaluator.rules.actions import CALL, FOLD, RAISE, encode, unpack_turn
from evaluator.rules.hand import Hand
from evaluator.rules.posting import use_stakes
from evaluator.rules.stakes import Stakes
from evaluator.solvers import Shortstack
from harness.engine.calls import call_seat, seat_address
from harness.engine.faults import EXCEPTION, failure
from harness.engine.games import play_cash_hand
from harness.engine.play import begin_game, clear_seats, enter, leave, sit
from harness.engine.table import Table, player_at, table_at
from harness.seats.lineup import Lineup
from tournaments.contests.options import declared
from tournaments.contests.options.reading import Options

SEATS = 4
CUTOFF, BUTTON = range(2)  # the blinds have the other two seats

# Whose the game's three decisions are: to raise, to shove over it, and to call. Each may be a fold.
DECISIONS = CUTOFF, BUTTON, CUTOFF

OUTCOME = np.dtype(
    [
        ("hands", np.uint32),
        ("won", np.int64, (2,)),
        ("strays", np.uint32, (2,)),  # the hands in which each seat left the game's tree
        ("seen", np.uint8, (CLASSES,)),  # bit 2d: the class folded at decision d; 2d + 1: it played
    ]
)
SMALL_BLIND, BIG_BLIND = BUTTON + 1, BUTTON + 2
_DECISION_COUNT = len(DECISIONS)


@dataclass(frozen=True)
class ShortstackTable:
    """Every seat has `stack` chips before posting."""

    stack: int
    raise_to: int
    stakes: Stakes

    @classmethod
    def read(cls, options: Options) -> Self:
        stakes = options.stakes()
        stack = options.stack(stakes.unit, SEATS, declared.STACK.but(default="20bb"))
        return cls(stack, options.chips(declared.RAISE_TO, stakes.unit), stakes)

    def __post_init__(self) -> None:
        stakes = self.stakes
        if not stakes.big_blind:
            raise InputError("blinds: the shortstack game needs a big blind.")
        if self.raise_to < 2 * stakes.big_blind:
            raise InputError(f"raise_to must be at least two big blinds, not {self.raise_to:,}.")
        if self.stack <= (least := max(self.raise_to + self.own_ante, stakes.posted(False))):
            raise InputError(
                f"stack must be more than {least:,} chips, to cover the raise and the forced bets, "
                f"not {self.stack:,}. For big blinds, write 20bb."
            )

    @property
    def own_ante(self) -> int:
        """What the cutoff and the button each pay before the deal."""
        return 0 if self.stakes.big_blind_ante else self.stakes.ante

    @property
    def all_in(self) -> int:
        return self.stack - self.own_ante

    @property
    def dead(self) -> int:
        antes = self.stakes.ante * (1 if self.stakes.big_blind_ante else SEATS)
        return self.stakes.small_blind + self.stakes.big_blind + antes

    @property
    def game(self) -> Shortstack:
        """The solver's game, in big blinds."""
        chips = self.all_in, self.raise_to, self.dead
        return Shortstack(*(amount / self.stakes.big_blind for amount in chips))

    def play(self, lineup: Lineup, first: int, hands: Any) -> NDArray[np.void]:
        """An OUTCOME for each of the games numbered from `first`, which have so many `hands`."""
        table, players = lineup.table, lineup.players
        table.hand.entrants, table.hand.total_chips = SEATS, SEATS * self.stack
        use_stakes(table.hand, self.stakes)
        outcomes = np.zeros(len(hands), OUTCOME)
        outcomes["hands"] = hands
        # The blinds sit out and are never asked, so one of them can hold the button's own `act`.
        own_acts = players.act.copy()
        players.act[[SMALL_BLIND, BUTTON]] = own_acts[BUTTON], seat_address(_steal_or_ask)
        try:
            _play(table, players, first, self.stack, self.raise_to, self.all_in, outcomes)
        finally:
            players.act[:] = own_acts
        return outcomes


@kernel
def _steal_or_ask(table_address: int, player_address: int) -> int:
    """The button's seat function: its bot is asked only if the cutoff has come in."""
    table = table_at(table_address)
    if not holds(table.hand.live, CUTOFF):
        return encode(RAISE, table.hand.max_raise_to)
    own_act = player_at(table.player[SMALL_BLIND]).act
    reply, error = call_seat(own_act, table_address, player_address)
    if error:
        table.fault_error = error
        return failure(EXCEPTION)
    return reply


@kernel
def _play(
    table: Table, players: Any, first: int, stack: int, raise_to: int, all_in: int, outcomes: Any
) -> None:
    for place in range(len(outcomes)):
        outcome = outcomes[place]
        begin_game(table, first + place)
        clear_seats(table, SEATS)
        for seat in range(SEATS):
            enter(table, players[seat], seat)
            sit(table, seat, players[seat], stack)
        players[SMALL_BLIND].sitting_out = players[BIG_BLIND].sitting_out = True
        for _ in range(outcome.hands):
            play_cash_hand(table, stack, BUTTON)
            _follow(table.hand, raise_to, all_in, outcome)
            for seat in (CUTOFF, BUTTON):
                outcome.won[seat] += table.hand.stack[seat] - stack
        for seat in (CUTOFF, BUTTON):
            leave(table, players[seat])


@inline
def _follow(hand: Hand, raise_to: int, all_in: int, outcome: Any) -> None:
    """Note the decisions of the hand just played, up to a fold or a step outside the tree."""
    plays = (RAISE, raise_to), (RAISE, all_in), (CALL, all_in - raise_to)
    for decision in range(_DECISION_COUNT):
        turn = unpack_turn(hand.actions[decision if decision < 2 else SEATS])
        played = turn.kind != FOLD
        if played and (turn.kind, turn.amount) != plays[decision]:
            outcome.strays[turn.seat] += 1
            return
        held = hand_class(hand.hole[turn.seat, 0], hand.hole[turn.seat, 1])
        outcome.seen[held] |= 1 << 2 * decision + played
        if not played:
            return
