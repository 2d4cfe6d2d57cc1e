"""What a push/fold bot may know beside its cards. This is the one list of it."""

from types import SimpleNamespace
from typing import Annotated, Any

from numpy import int64, uint64

from evaluator.jit.kernels import inline
from evaluator.jit.masks import holds, next_seat
from evaluator.jit.records import Ints, reader
from evaluator.rules.hand import MAX_SEATS, NO_SEAT
from harness.bot.odds import last_to_act
from harness.bot.payouts import payouts_address
from harness.bot.spot import Spot

DEEPEST_M = 100
ODDS_SCALE = 2.0**62


class Facts:
    """A record in kernels. Most of its fields mean what they do on a `Spot`."""

    __slots__ = ()

    stack: int
    starting_stack: int
    opponent_starting_stack: int
    effective_stack: int
    small_blind: int
    big_blind: int
    has_blinds: bool  # False when the ante stands for the big blind
    ante: int
    big_blind_ante: bool
    position: int
    players: int
    players_behind: int
    opponents: int

    # These are not on a `Spot`. They take few values, and so keep a bot's table small.
    facing_shove: bool  # any raise counts as a shove
    m_ratio: int  # effective stack // the hand's forced bets, up to DEEPEST_M
    in_cash: bool
    in_freezeout: bool  # a game that began with two players


class TableFacts(Facts):
    """The rest of a row costs more to gather and keep, so only a bot that reads it pays for it.

    Places count from 0 in the order of action before the flop.
    """

    players_left: int
    payouts: int  # their `payouts_address`
    icm_odds: int  # times ODDS_SCALE
    small_blind_dead: bool
    table_place: int
    all_in: int  # masks of places
    folded: int
    table_stacks: Annotated[Ints, MAX_SEATS]  # by place, before posting; then zeros


# A name for each whole number in a row.
PLAIN_FACTS = tuple(Facts.__annotations__)
FACTS = (
    *PLAIN_FACTS,
    *(name for name in TableFacts.__annotations__ if name != "table_stacks"),
    *(f"table_stacks[{place}]" for place in range(MAX_SEATS)),
)
facts_at = reader(TableFacts)


@inline
def gather_facts(spot: Spot, facts: Any) -> None:
    gather_plain_facts(spot, facts)
    gather_table_facts(spot, facts)


@inline
def gather_plain_facts(spot: Spot, facts: Any) -> None:
    facts.stack, facts.starting_stack = spot.stack, spot.starting_stack
    facts.opponent_starting_stack = spot.opponent_starting_stack
    facts.effective_stack = depth = min(facts.starting_stack, facts.opponent_starting_stack)
    facts.small_blind, facts.big_blind = spot.small_blind, spot.big_blind
    facts.has_blinds = spot.has_blinds
    facts.ante, facts.big_blind_ante = spot.ante, spot.big_blind_ante
    facts.position, facts.players = spot.position, spot.players
    facts.players_behind, facts.opponents = spot.players_behind, spot.opponents
    facts.facing_shove = spot.raises > 0
    antes = spot.ante if spot.big_blind_ante else spot.ante * facts.players
    forced = spot.small_blind + spot.big_blind * spot.has_blinds + antes
    # Unsigned division is much the shorter in machine code.
    facts.m_ratio = (
        DEEPEST_M if depth >= DEEPEST_M * forced else int64(uint64(depth) // uint64(forced))
    )
    facts.in_cash = spot.players_left == 0
    facts.in_freezeout = spot.players_left == 2 and spot.entrants == 2


@inline
def gather_table_facts(spot: Spot, facts: Any) -> None:
    facts.players_left, facts.payouts = spot.players_left, payouts_address(spot.payouts)
    facts.icm_odds = int(spot.icm_odds * ODDS_SCALE)
    facts.small_blind_dead = spot.small_blind_seat == NO_SEAT
    facts.all_in = facts.folded = 0
    seat, stacks = last_to_act(spot), spot.starting_stacks
    for place in range(spot.players):
        seat = next_seat(spot._dealt, seat)
        facts.table_stacks[place] = stacks[seat]
        facts.all_in |= holds(spot._live & ~spot._active, seat) << place
        facts.folded |= holds(~spot._live, seat) << place
        if seat == spot.seat:
            facts.table_place = place
    for place in range(spot.players, MAX_SEATS):
        facts.table_stacks[place] = 0


def facts_of(spot: Spot) -> tuple[int, ...]:
    """From Python, in the order of FACTS."""
    gather_facts(spot, facts := SimpleNamespace(table_stacks=[0] * MAX_SEATS))
    return (*(int(getattr(facts, name)) for name in FACTS[:-MAX_SEATS]), *facts.table_stacks)


def plain_facts_of(spot: Spot) -> tuple[int, ...]:
    gather_plain_facts(spot, facts := SimpleNamespace())
    return tuple(int(getattr(facts, name)) for name in PLAIN_FACTS)
