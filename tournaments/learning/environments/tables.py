"""Many hands in flight, each of which takes its turn on the engine's one `Table`.

The learner sits in seat 0, or in self-play in every seat.
"""

from typing import Any, NamedTuple

from evaluator.jit.intrinsics import scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.records import Bits64, layout, reader
from evaluator.rules.actions import amount_of, kind_of
from evaluator.rules.betting import give_turn
from evaluator.rules.hand import PUBLIC_AT, Hand, PerSeat, copy_hand
from evaluator.rules.posting import place_button
from evaluator.rules.streets import advance
from harness.bot.observation import OBSERVATION_SIZE, fill_mask, numbered, observe
from harness.compiler.views import as_spot
from harness.engine import play
from harness.engine.asking import decide
from harness.engine.table import Table, player_at, table_at

LEARNER = 0
NO_ACTION = -1  # which leaves an environment at its turn


class EnvTerms:
    players: int
    stack: int
    game_hands: int
    self_play: int
    first_game: int  # of the first environment, at a reset


class Parked:
    """What a `Table` holds of one environment between its steps."""

    entries: PerSeat  # the addresses of its players, the learner's first
    game: int
    deal_key: Bits64
    player: PerSeat
    listeners: int
    followers: int
    unplayed: int  # chips won, since the last step, in hands in which the learner had no turn
    hands: int  # how many those were
    hand: Hand


class Steps(NamedTuple):
    """What a step gives, with a row for each environment. All but the first two must be zeroed."""

    observations: Any
    masks: Any
    rewards: Any
    terminated: Any
    seats: Any
    unplayed: Any
    hands: Any
    winnings: Any


_terms_at, _parked_at = reader(EnvTerms), reader(Parked)
_PARKED_BYTES = layout(Parked).itemsize


@kernel
def play_on(addresses: tuple[int, int, int], bet_sizes: Any, actions: Any, *arrays: Any) -> None:
    """Play each environment's action, and on to the learner's next turn. With no actions, reset.

    `addresses` are of the table, the terms and the parked hands, and `arrays` are the `Steps`.
    numba is slow to take either records or named tuples from Python.
    """
    table, terms, steps = table_at(addresses[0]), _terms_at(addresses[1]), Steps(*arrays)
    hand, spot, envs = table.hand, as_spot(addresses[0] + PUBLIC_AT), len(steps.rewards)
    for index in range(envs):
        env = _parked_at(addresses[2] + index * _PARKED_BYTES)
        if len(actions):
            _take_up(table, env, terms)
            if actions[index] != NO_ACTION:
                _act(table, terms, numbered(spot, actions[index], bet_sizes), steps, index)
        else:
            env.game, env.unplayed, env.hands = index - envs, 0, 0
        while not len(actions) or steps.terminated[index]:
            _deal(table, terms, env, envs)
            if _reach_learner(table, terms):
                break
            env.unplayed += hand.stack[LEARNER] - terms.stack
            env.hands += 1
        if len(actions) and env.hands:
            steps.unplayed[index] = env.unplayed / hand.min_bet
            steps.rewards[index] += steps.unplayed[index]
            steps.hands[index] += env.hands
            env.unplayed = env.hands = 0
        steps.seats[index], observation = hand.seat, steps.observations[index]
        for cell in range(OBSERVATION_SIZE):
            observation[cell] = 0
        observe(spot, observation)
        fill_mask(spot, bet_sizes, steps.masks[index])
        copy_hand(env.hand, hand)


@inline
def _take_up(table: Table, env: Parked, terms: EnvTerms) -> None:
    copy_hand(table.hand, env.hand)
    table.game, table.deal_key = env.game, env.deal_key
    table.listeners, table.followers = env.listeners, env.followers
    for seat in range(terms.players):
        table.player[seat] = env.player[seat]


@inline
def _act(table: Table, terms: EnvTerms, code: int, steps: Steps, index: int) -> None:
    hand, actor = table.hand, table.hand.seat
    play.take_turn(table, actor, kind_of(code), amount_of(code))
    if not _reach_learner(table, terms):
        for seat in range(terms.players):
            steps.winnings[index, seat] = (hand.stack[seat] - terms.stack) / hand.min_bet
        steps.rewards[index] = steps.winnings[index, actor]
        steps.terminated[index], steps.hands[index] = True, 1


@kernel
def _reach_learner(table: Table, terms: EnvTerms) -> bool:
    """Let the bots play. False if the hand ends first."""
    while advance(table.hand):
        seat = give_turn(table.hand)
        if terms.self_play or seat == LEARNER:
            return True
        kind, amount = decide(table, player_at(table.player[seat]))
        play.take_turn(table, seat, kind, amount)
    play.end_hand(table)
    return False


@kernel
def _deal(table: Table, terms: EnvTerms, env: Parked, envs: int) -> None:
    hand = table.hand
    if env.game < 0 or hand.hand_number == terms.game_hands:
        _next_game(table, terms, env, envs)
    for seat in range(terms.players):
        hand.stack[seat] = terms.stack
    place_button(hand, hand.button + 1 if hand.button + 1 < terms.players else 0)
    play.begin_hand(table)


@inline
def _next_game(table: Table, terms: EnvTerms, env: Parked, envs: int) -> None:
    """As in cash: fresh instances of the bots, with their seats and the first button drawn."""
    hand, bots = table.hand, range(1, 1 if terms.self_play else terms.players)
    if env.game >= 0:
        for place in bots:
            play.leave(table, player_at(env.entries[place]))
    env.game += envs + terms.first_game * (env.game < 0)
    play.begin_game(table, env.game)
    play.clear_seats(table, terms.players)
    places = scratch()
    for place in range(terms.players):
        seat = 1 + play.draw_below(table, place) if place else 0
        places[place] = places[seat]
        places[seat] = place
    for place in bots:
        play.enter(table, player_at(env.entries[place]), place)
    for seat in range(terms.players):
        play.sit(table, seat, player_at(env.entries[places[seat]]), terms.stack)
        env.player[seat], hand.id[seat] = table.player[seat], places[seat]
    hand.button = play.draw_below(table, terms.players)
    env.deal_key, env.listeners, env.followers = table.deal_key, table.listeners, table.followers
