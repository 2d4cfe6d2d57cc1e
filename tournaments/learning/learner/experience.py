"""The learner's seat. It plays in any format's loop, and notes each decision and how it turned out.

Amounts are in big blinds. A decision is judged against a guess of its worth that may look at the
rivals' cards, and an all-in by many run-outs. Both take luck out, and neither reaches the play.
"""

from typing import Annotated, Any

import numpy as np
from numpy import float32, float64, uint64

from evaluator.cards import hand_class
from evaluator.jit.intrinsics import count_bits, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, only, several
from evaluator.jit.records import Bytes, Floats, layout, new_record, reader, record_address
from evaluator.jit.streams import STEP
from evaluator.nets import INPUTS, OUTPUTS, WEIGHTS
from evaluator.preflop import CLASS_EQUITY, PREFLOP_EQUITY
from evaluator.prizes import showdown_worth, table_prizes
from evaluator.ranking import BEST_STRENGTH, CARDS, strength
from evaluator.rules.actions import unpack_turn
from evaluator.rules.chance import below, uniform
from evaluator.rules.hand import MAX_SEATS, PREFLOP, PUBLIC_AT, RIVER, Hand, PerSeat
from harness.bot.observation import numbered
from harness.compiler.views import as_spot
from harness.engine.asking import DONE
from harness.engine.calls import seat_address
from harness.engine.table import Player, player_at, table_at
from harness.strategy.choosing import board_of
from harness.strategy.net import ACTIONS, NET_BET_SIZES, think

CLUES = OUTPUTS - ACTIONS  # a guess of worth is these outputs of the net, times the clues
MOST_DECISIONS = 2**16  # in one game. Later ones are played, and teach nothing

_EXPLORATION = 0.01  # the share of actions that are random, so that it meets odd lines too
_TRUST_IN_OUTCOME = 0.7  # against the guess at its next decision: the lambda of GAE
_RUNOUTS = 12
_NONE = -1


class Transition:
    """One decision, and how it turned out."""

    features: Annotated[Any, float32, INPUTS]
    clues: Annotated[Any, float32, CLUES]
    allowed: Annotated[Bytes, 16]
    action: int
    chance: float  # with which it was played
    paid: float  # in this hand, before it
    scale: float  # about the pot. The rest are in this unit, and count from here on
    guess: float
    outcome: float
    earlier: int  # this seat's last decision in this hand


class Diary:
    """What a worker's learning seats share."""

    weights: Annotated[Any, float32, WEIGHTS]
    decisions: int  # an address
    count: int
    latest: PerSeat  # each seat's, in this hand
    valued_hand: int
    won: Annotated[Floats, MAX_SEATS]  # by seat, in that hand
    hands: int  # that they were dealt into,
    total_won: float  # and what they won there


decision_at, diary_at = reader(Transition), reader(Diary)
_DECISION_BYTES = layout(Transition).itemsize


@inline
def _decision(diary: Diary, number: int) -> Transition:
    return decision_at(diary.decisions + number * _DECISION_BYTES)


@kernel
def _renew(table: int, player: int) -> int:
    diary = diary_at(player_at(player).state)
    diary.latest[:], diary.valued_hand = _NONE, _NONE
    return DONE


@kernel
def _act(table: int, player_address: int) -> int:
    hand, player = table_at(table).hand, player_at(player_address)
    diary, spot = diary_at(player.state), as_spot(table + PUBLIC_AT)
    now, outputs = _decision(diary, diary.count), scratch().view(float32)
    chances = scratch().view(float64)[:ACTIONS]
    think(spot, diary.weights, now.features, now.allowed, outputs, chances)
    player.stream += STEP
    _draw_action(now, chances, uniform(player.stream))
    _find_clues(hand, now.clues)
    now.guess, now.scale = 0.0, hand.pot / hand.min_bet + 4
    for clue in range(CLUES):
        now.guess += outputs[ACTIONS + clue] * now.clues[clue]
    now.paid = (hand.starting_stack[hand.seat] - hand.stack[hand.seat]) / hand.min_bet
    now.outcome = now.guess  # which teaches nothing, if the hand is never seen to end
    if diary.count < MOST_DECISIONS:
        now.earlier, diary.latest[hand.seat] = diary.latest[hand.seat], diary.count
        diary.count += 1
    return numbered(spot, now.action, NET_BET_SIZES)


@inline
def _draw_action(now: Transition, chances: Any, left: float) -> None:
    choices = 0
    for action in range(ACTIONS):
        choices += now.allowed[action]
    for action in range(ACTIONS):
        if now.allowed[action] and left >= 0:
            now.action = action
            now.chance = (1 - _EXPLORATION) * chances[action] + _EXPLORATION / choices
            left -= now.chance


@inline
def _find_clues(hand: Hand, clues: Any) -> None:
    """How the seat stands against the best of its rivals, as the cards lie."""
    seat, lead, best = hand.seat, 1.0, 0.0
    if hand.street == PREFLOP:
        own_class = hand_class(hand.first_card, hand.second_card)
        for rival in each(hand.live & ~only(seat)):
            their_class = hand_class(hand.hole[rival, 0], hand.hole[rival, 1])
            lead = min(lead, 4 * CLASS_EQUITY[own_class, their_class] - 2)
            best = max(best, 2 * PREFLOP_EQUITY[their_class] - 0.7)
    else:
        board, theirs = board_of(hand.board, hand.street), 0
        for rival in each(hand.live & ~only(seat)):
            theirs = max(theirs, strength(_hole(hand, rival) | board))
        lead, best = (
            float(np.sign(strength(_hole(hand, seat) | board) - theirs)),
            theirs / BEST_STRENGTH,
        )
    clues[0], clues[1], clues[2] = 1, lead, 2 * best - 1
    clues[3], clues[4], clues[5] = lead * clues[2], clues[2] * clues[2], best**6


@inline
def _hole(hand: Hand, seat: int) -> int:
    return int(CARDS[hand.hole[seat, 0]] | CARDS[hand.hole[seat, 1]])


@kernel
def _hand_ended(table_address: int, player: int) -> int:
    hand, diary = table_at(table_address).hand, diary_at(player_at(player).state)
    if diary.valued_hand != hand.hand_number:
        diary.valued_hand = hand.hand_number
        _value_hand(hand, as_spot(table_address + PUBLIC_AT), diary.won)
    number, ahead = diary.latest[hand.seat], diary.won[hand.seat]
    diary.latest[hand.seat], diary.hands = _NONE, diary.hands + 1
    diary.total_won += ahead
    while number != _NONE:
        then = _decision(diary, number)
        then.outcome = (ahead + then.paid) / then.scale
        guessed = then.guess * then.scale - then.paid
        number, ahead = then.earlier, guessed + _TRUST_IN_OUTCOME * (ahead - guessed)
    return DONE


@inline
def _value_hand(hand: Hand, spot: Any, won: Any) -> None:
    """Each seat's gain. In a tournament it is by ICM, at what a big blind is worth on average."""
    last_street = (
        unpack_turn(hand.actions[hand.action_count - 1]).street if hand.action_count else 0
    )
    runs_out = several(hand.live) and last_street < RIVER
    for seat in each(hand.dealt):
        won[seat] = (hand.stack[seat] - hand.starting_stack[seat]) / hand.min_bet
    if not runs_out and hand.players_left <= 2:
        return
    room, players = scratch().view(float64), count_bits(hand.dealt)
    stacks, most, paid = room[:players], room[16 : 16 + players], room[32 : 32 + players]
    ranks, worth, before = room[48 : 48 + players], room[64 : 64 + players], room[80 : 80 + players]
    prizes, place, per_prize = room[96 : 96 + players * (hand.players_left > 2)], 0, 1.0
    for seat in each(hand.dealt):
        stacks[place], paid[place], ranks[place] = hand.starting_stack[seat], 0.0, 1.0
        most[place], place = stacks[place], place + 1
    if len(prizes):
        table_prizes(spot.payouts, hand.players_left, prizes)
        per_prize = _total(stacks) / max(_total(prizes) - players * prizes[players - 1], 1e-12)
    showdown_worth(stacks, most, paid, ranks, prizes, before)
    for place, seat in enumerate(each(hand.dealt)):
        paid[place], won[seat] = hand.paid[seat], 0.0
        most[place] -= hand.dead_money * (seat == hand.big_blind_seat)
    runouts, stream = _RUNOUTS if runs_out else 1, hand.deal_stream
    for _ in range(runouts):
        stream, board = _run_out(hand, last_street if runs_out else hand.street, stream)
        for place, seat in enumerate(each(hand.dealt)):
            ranks[place] = strength(_hole(hand, seat) | board) * (hand.live >> seat & 1)
        showdown_worth(stacks, most, paid, ranks, prizes, worth)
        for place, seat in enumerate(each(hand.dealt)):
            won[seat] += (worth[place] - before[place]) * per_prize / hand.min_bet / runouts


@inline
def _total(amounts: Any) -> float:
    total = 0.0
    for amount in amounts:
        total += amount
    return total


@inline
def _run_out(hand: Hand, street: int, stream: Any) -> tuple[Any, int]:
    """(the stream moved on, a whole board that begins as the hand's did on this street)."""
    board = taken = board_of(hand.board, street)
    for seat in each(hand.dealt):
        taken |= _hole(hand, seat)
    while count_bits(board) < 5:
        stream, card = below(uint64(stream), 52)
        board, taken = board | CARDS[card] & ~taken, taken | CARDS[card]
    return stream, board


class Experience:
    """Takes over some entries of a lineup, which then play by `diary.weights`."""

    def __init__(self, players: list[Player]) -> None:
        self.diary = new_record(Diary)
        self._decisions = np.empty(MOST_DECISIONS + 1, layout(Transition))
        self.diary.decisions = self._decisions.ctypes.data
        for player in players:
            player.state, player.hooks = record_address(self.diary), 0
            player.renew, player.act = seat_address(_renew), seat_address(_act)
            player.hand_ended = seat_address(_hand_ended)

    def take(self) -> tuple[Any, int, float]:
        """(the decisions, the hands, the winnings) since the last time. The first is a view."""
        diary = self.diary
        taken = self._decisions[: diary.count], int(diary.hands), float(diary.total_won)
        diary.count, diary.hands, diary.total_won = 0, 0, 0.0
        return taken
