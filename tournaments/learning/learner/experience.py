"""The learner's seat. It plays in any format's loop, and notes each decision and how it turned out.

Amounts are in big blinds. A decision is judged against a guess of its worth that may look at the
rivals' cards, and an all-in by many run-outs. Both take luck out, and neither reaches the play.
"""

from typing import Annotated, Any

import numpy as np
from numpy import float32, float64, uint64

from evaluator.arrays import aligned
from evaluator.cards import hand_class
from evaluator.jit.intrinsics import count_bits, prefetch, scratch
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import each, only, several
from evaluator.jit.records import Bytes, Floats, layout, new_record, reader, record_address
from evaluator.jit.streams import STEP
from evaluator.nets import OUTPUTS, OUTPUTS_AT, VALUES, WEIGHTS
from evaluator.preflop import CLASS_EQUITY, PREFLOP_EQUITY
from evaluator.prizes import showdown_worth, table_prizes
from evaluator.ranking import BEST_STRENGTH, CARDS, strength
from evaluator.rules.chance import below, uniform
from evaluator.rules.hand import MAX_SEATS, PREFLOP, PUBLIC_AT, RIVER, Hand, PerSeat
from harness.bot.observation import numbered
from harness.compiler.views import as_spot
from harness.engine.asking import DONE
from harness.engine.calls import seat_address
from harness.engine.table import Player, player_at, table_at
from harness.strategy.choosing import board_of
from harness.strategy.net import ACTIONS, NET_BET_SIZES, think
from tournaments.contests.luck.all_ins import last_street_played

CLUES = OUTPUTS - ACTIONS  # a guess of worth is these outputs of the net, times the clues
MOST_DECISIONS = 2**16  # in one game. Later ones are played, and teach nothing

_TRUST_IN_OUTCOME = 0.6  # against the guess at its next decision: the lambda of GAE
_RUNOUTS = 12
_VERY_SHORT, _SHORT, _DEEP = 12, 20, 40  # big blinds
_NONE = -1


class Transition:
    """One decision, and how it turned out."""

    clues: Annotated[Any, float32, CLUES]
    allowed: Annotated[Bytes, 16]
    action: int
    chance: float  # that the net gave it,
    weight: float  # and that over the chance with which it was played
    paid: float  # in this hand, before it
    scale: float  # about the pot. The rest are in this unit, and count from here on
    charge: float  # which counts against this decision alone
    curiosity: float  # its share of the usual. With a short stack, thin edges are all there is
    guess: float
    outcome: float  # partly by the later guesses, which is less noisy
    target: float  # for the guess. Guesses that learned from guesses could run away
    earlier: int  # this seat's last decision in this hand


class Diary:
    """What a worker's learning seats share."""

    weights: Annotated[Any, float32, WEIGHTS]
    exploration: float  # the share of actions that are random, so that it meets odd lines too
    short_charge: float  # for a short stack's limp, or a very short one's raise short of all in,
    fold_charge: float  # and for a deeper one's fold at its first turn
    decisions: int  # an address,
    values: int  # and that of the net's values at each
    count: int
    latest: PerSeat  # each seat's, in this hand
    valued_hand: int
    won: Annotated[Floats, MAX_SEATS]  # by seat, in that hand
    hands: int  # that they were dealt into,
    total_won: float  # and what they won there


class NetValues:
    values: Annotated[Any, float32, VALUES]


decision_at, diary_at, values_at = reader(Transition), reader(Diary), reader(NetValues)
_DECISION_BYTES, _VALUES_BYTES = layout(Transition).itemsize, layout(NetValues).itemsize


@inline
def _decision(diary: Diary, number: int) -> Transition:
    return decision_at(diary.decisions + number * _DECISION_BYTES)


@inline
def prefetch_values(address: int) -> None:
    """A game's values are too many for the processor's cache."""
    for line in range(0, _VALUES_BYTES, 64):
        prefetch(address + line)


@kernel
def _renew(table: int, player: int) -> int:
    diary = diary_at(player_at(player).state)
    diary.latest[:], diary.valued_hand = _NONE, _NONE
    return DONE


@kernel
def _act(table: int, player_address: int) -> int:
    hand, player = table_at(table).hand, player_at(player_address)
    diary, spot = diary_at(player.state), as_spot(table + PUBLIC_AT)
    now, chances = _decision(diary, diary.count), scratch().view(float64)[:ACTIONS]
    values = values_at(diary.values + diary.count * _VALUES_BYTES).values
    prefetch_values(diary.values + (diary.count + 1) * _VALUES_BYTES)
    think(spot, diary.weights, values, now.allowed, chances)
    player.stream += STEP
    _draw_action(now, chances, diary.exploration, uniform(player.stream))
    _find_clues(hand, now.clues)
    now.guess, now.scale = 0.0, hand.pot / hand.min_bet + 4
    for clue in range(CLUES):
        now.guess += values[OUTPUTS_AT + ACTIONS + clue] * now.clues[clue]
    now.paid = (hand.starting_stack[hand.seat] - hand.stack[hand.seat]) / hand.min_bet
    depth = spot.effective_stack / hand.min_bet
    now.charge, now.curiosity = _charge(diary, hand, now.action, depth), min(depth / _DEEP, 1.0)
    now.outcome = now.target = now.guess  # which teaches nothing, if the hand is never seen to end
    if diary.count < MOST_DECISIONS:
        now.earlier, diary.latest[hand.seat] = diary.latest[hand.seat], diary.count
        diary.count += 1
    return numbered(spot, now.action, NET_BET_SIZES)


@inline
def _charge(diary: Diary, hand: Hand, action: int, depth: float) -> float:
    if hand.street or not hand.to_call:
        return 0.0
    if depth > _SHORT:
        return diary.fold_charge * (action == 0 and diary.latest[hand.seat] == _NONE)
    limps, raises_small = action == 1 and not hand.raises, 1 < action < ACTIONS - 1
    return diary.short_charge * (limps or (raises_small and depth <= _VERY_SHORT))


@inline
def _draw_action(now: Transition, chances: Any, exploration: float, left: float) -> None:
    choices = 0
    for action in range(ACTIONS):
        choices += now.allowed[action]
    for action in range(ACTIONS):
        if now.allowed[action] and left >= 0:
            played = (1 - exploration) * chances[action] + exploration / choices
            now.action, now.chance, now.weight = action, chances[action], chances[action] / played
            left -= played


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
    number, outcome = diary.latest[hand.seat], diary.won[hand.seat]
    diary.latest[hand.seat], diary.hands = _NONE, diary.hands + 1
    diary.total_won, target = diary.total_won + outcome, outcome
    while number != _NONE:
        then = _decision(diary, number)
        then.outcome = (outcome + then.paid - then.charge) / then.scale
        then.target = (target + then.paid) / then.scale
        guessed = then.guess * then.scale - then.paid
        outcome = guessed + _TRUST_IN_OUTCOME * then.weight * (outcome - guessed)
        number, target = then.earlier, guessed + then.weight * (target - guessed)
    return DONE


@inline
def _value_hand(hand: Hand, spot: Any, won: Any) -> None:
    """Each seat's gain. In a tournament it is by ICM, at what a big blind is worth on average."""
    last_street = last_street_played(hand)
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
        per_prize = sum(stacks) / max(sum(prizes) - players * prizes[players - 1], 1e-12)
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

    def __init__(self) -> None:
        self.diary = new_record(Diary, aligned((layout(Diary).itemsize,), np.uint8))
        self._decisions = np.empty(MOST_DECISIONS + 1, layout(Transition))
        self._values = aligned((MOST_DECISIONS + 1, VALUES))
        self.diary.decisions = self._decisions.ctypes.data
        self.diary.values = self._values.ctypes.data
        self._calls = [seat_address(it) for it in (_renew, _act, _hand_ended)]

    def take_over(self, player: Player) -> None:
        player.state, player.hooks = record_address(self.diary), 0
        player.renew, player.act, player.hand_ended = self._calls

    def take(self) -> tuple[Any, Any, int, float]:
        """(the decisions, the net's values at each, the hands, the winnings) since the last time.

        The first two are views.
        """
        diary, part = self.diary, slice(self.diary.count)
        taken = self._decisions[part], self._values[part], int(diary.hands), float(diary.total_won)
        diary.count, diary.hands, diary.total_won = 0, 0, 0.0
        return taken
