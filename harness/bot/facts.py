"""What a push/fold bot may know beside its cards. This is the one list of it."""

from types import SimpleNamespace
from typing import Any

from numpy import int64, uint64

from evaluator.support.jit import inline
from evaluator.support.records import reader
from harness.bot.spot import Spot

DEEPEST_M = 100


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


FACTS = tuple(Facts.__annotations__)
facts_at = reader(Facts)


@inline
def gather_facts(spot: Spot, facts: Any) -> None:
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


def facts_of(spot: Spot) -> tuple[int, ...]:
    """From Python, in the order of FACTS."""
    gather_facts(spot, facts := SimpleNamespace())
    return tuple(int(getattr(facts, name)) for name in FACTS)
