"""Asking from a kernel what a bot would do with some hands, at any turn of the hand in play.

The questions go to a *copy*: the same bot loaded a second time, with seeds of its own. It is asked
at the real table, so that its calls are timed and blamed as any bot's are. Meanwhile the real hand
is put aside, and the table holds one without the bot's cards or the deck.
"""

import contextlib
import ctypes
import pickle
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy import uint64

from evaluator.cards import COMBINATIONS
from evaluator.jit.kernels import inline, kernel
from evaluator.jit.masks import only
from evaluator.jit.records import Ints
from evaluator.rules.actions import MIX, RAISE, amount_of, kind_of
from evaluator.rules.betting import nearest_legal
from evaluator.rules.hand import NO_CARD, Hand, copy_hand
from evaluator.rules.replay import next_turn, play_turn, rewind
from evaluator.rules.streets import advance
from harness.bot.base import ACTION_SEEN, HAND_START, Bot, is_compiled
from harness.bot.modelling import hold, start_answers
from harness.compiler.state import State
from harness.engine.asking import add_reply, ask_to_act, places_of
from harness.engine.objects import call_python, python_int
from harness.engine.play import tell_followers, tell_listeners
from harness.engine.table import Table, player_at
from harness.seats.lineup import Lineup

MAX_TURNS = 128  # of a longer hand the copy is asked and told nothing more
IMAGINED_TURNS = 8
_OTHER_SIZE = 0.02  # the most that a raise of another size counts as the raise that was seen

# What a kernel asks of `CopyMemory.serve`.
NEW_GAME, LEND, TAKE_BACK, SAVE, RESTORE, HAS_CHANGED = range(6)
_GENERATORS = random.Random, np.random.Generator, np.random.RandomState


class BotCopy:
    player: int  # its address
    memory: int  # id() of `CopyMemory.serve`
    seat: int  # the bot's
    has_hand_state: bool  # it remembers a hand's turns, so each question replays them to it
    was_asked: bool  # in this hand

    turns: int  # how many the real hand has had
    line: Annotated[Ints, MAX_TURNS + IMAGINED_TURNS]  # those, and then any that the asker imagines
    start: Hand
    real: Hand
    real_player: int


@inline
def start_game(copy: BotCopy, player: int, seat: int) -> None:
    """From now on the entered player at this address answers for the bot in this seat."""
    copy.player, copy.seat, copy.was_asked = player, seat, False
    copy.has_hand_state = player_at(player).hooks & (HAND_START | ACTION_SEEN) != 0
    _request(copy, NEW_GAME)
    _request(copy, SAVE)


@inline
def lend_table(table: Table, copy: BotCopy) -> None:
    hand, start = table.hand, copy.start
    _request(copy, LEND)
    copy_hand(copy.real, hand)
    rewind(start, hand)
    start.hole[copy.seat, :], start.deal_stream = NO_CARD, uint64(0)
    for card in range(len(start.deck)):
        if not 0 <= card - hand.first_board_card < hand.board_size:
            start.deck[card] = 0
    copy.turns = hand.action_count
    for turn in range(copy.turns):
        copy.line[turn] = hand.actions[turn]
    copy.real_player, table.player[copy.seat] = table.player[copy.seat], copy.player


@inline
def take_table_back(table: Table, copy: BotCopy) -> None:
    copy_hand(table.hand, copy.real)
    table.player[copy.seat] = copy.real_player
    _request(copy, TAKE_BACK)


@kernel
def ask_copy(
    table: Table,
    copy: BotCopy,
    turn: int,
    action: int,
    hands: Any,
    weights: Any,
    least: float,
    chances: Any,
) -> None:
    """Fill in the chance of this action's code with each of `hands`, at this turn of the line.

    Only hands that weigh more than `least` are asked. A bot that draws its own random numbers gives
    0 or 1, which is right on average.
    """
    hand, player, is_at_turn = table.hand, player_at(copy.player), False
    for place in range(len(hands)):
        chances[place] = 0.0
        if weights[place] <= least:
            continue
        reply, is_at_turn = _reply_with(table, copy, turn, hands[place], is_at_turn), True
        if kind_of(reply) != MIX or player.sitting_out:
            chances[place] = _likeness(hand, reply, action)
            continue
        start, end = places_of(reply)
        for choice in range(start, end):
            likeness = _likeness(hand, table.offered_action[choice], action)
            chances[place] += table.offered_chance[choice] * likeness


@kernel
def ask_copy_for_all(
    table: Table,
    copy: BotCopy,
    at: Hand,
    hands: Any,
    weights: Any,
    least: float,
    actions: Any,
    mixes: Any,
) -> int:
    """As `ask_copy`, but fill in its answers as a model's, at the end of the line of this hand."""
    count, is_at_turn = start_answers(at, actions, mixes), False
    for place in range(len(hands)):
        if weights[place] > least:
            reply = _reply_with(table, copy, at.action_count, hands[place], is_at_turn)
            count, is_at_turn = add_reply(table, reply, actions, mixes, count, place), True
    return count


@inline
def _reply_with(table: Table, copy: BotCopy, turn: int, hole: int, is_at_turn: bool) -> int:
    if copy.has_hand_state or not is_at_turn:
        _replay(table, copy, hole, turn)
        next_turn(table.hand, copy.line)
        copy.was_asked = True
    hold(table.hand, hole)
    return ask_to_act(table, player_at(copy.player))


@inline
def must_hear_of_hand(copy: BotCopy) -> bool:
    """Call this once at the end of each hand. It is true of a bot that has any memory."""
    if copy.was_asked and _request(copy, HAS_CHANGED):
        copy.has_hand_state = True
    copy.was_asked = False
    return bool(copy.has_hand_state or player_at(copy.player).hand_ended)


@kernel
def tell_of_hand(table: Table, copy: BotCopy, hole: int) -> None:
    """Let the copy learn from the finished hand, as if it had held these cards."""
    _replay(table, copy, hole, copy.turns)
    advance(table.hand)
    table.hand.waiting = 0
    if player_at(copy.player).hand_ended:
        tell_listeners(table, only(copy.seat))
    _request(copy, SAVE)


@kernel
def _replay(table: Table, copy: BotCopy, hole: int, turns: int) -> None:
    hand = table.hand
    copy_hand(hand, copy.start)
    hand.hole[copy.seat, 0], hand.hole[copy.seat, 1] = COMBINATIONS[hole, 0], COMBINATIONS[hole, 1]
    if copy.has_hand_state:
        _request(copy, RESTORE)
        tell_followers(table, only(copy.seat), HAND_START)
    for _ in range(turns):
        turn = next_turn(hand, copy.line)
        if copy.has_hand_state and turn.seat == copy.seat:
            ask_to_act(table, player_at(copy.player))
        play_turn(hand, turn)
        if copy.has_hand_state:
            tell_followers(table, only(copy.seat), ACTION_SEEN)


@inline
def _request(copy: BotCopy, request: int) -> int:
    return call_python(copy.memory, python_int(request))


@inline
def _likeness(hand: Hand, reply: int, action: int) -> float:
    """A bot may draw its sizes at random, so a raise of another size is a little alike."""
    (kind, chips), amount = nearest_legal(hand, reply), amount_of(action)
    if kind != kind_of(action):
        return 0.0
    if kind != RAISE or chips == amount:
        return 1.0
    return _OTHER_SIZE * min(chips, amount) / max(chips, amount)


@dataclass
class _Bytes:
    """The memory of a compiled bot. One in another process has none that we can reach."""

    _read: Callable[[], bytes] = bytes
    _write: Callable[[bytes], object] = lambda saved: None
    _saved: bytes = b""

    def save(self) -> None:
        self._saved = self._read()

    def restore(self) -> None:
        self._write(self._saved)

    def has_changed(self) -> bool:
        return self._read() != self._saved


class _Attributes:
    """The memory of a plain bot. Only attributes that have been seen to change are put back, since
    another may be a large model. Its generators run on, so that each answer has a new draw."""

    def __init__(self, bot: Bot) -> None:
        self._own, self._saved, self._changing = vars(bot), dict[str, bytes](), set[str]()

    def _pickled(self) -> dict[str, bytes]:
        found = {}
        for name, value in list(self._own.items()):
            with contextlib.suppress(Exception):  # such as a file or a connection
                if not isinstance(value, _GENERATORS):
                    found[name] = pickle.dumps(value)
        return found

    def save(self) -> None:
        self._saved = self._pickled()

    def restore(self) -> None:
        for name in self._changing:
            with contextlib.suppress(Exception):
                if name in self._saved:
                    self._own[name] = pickle.loads(self._saved[name])
                else:
                    del self._own[name]

    def has_changed(self) -> bool:
        changed = {name for name, it in self._pickled().items() if it != self._saved.get(name)}
        self._changing |= changed
        return bool(changed)


class CopyMemory:
    """Keeps the copy, the lineup's `entry`, from remembering hands that it was only asked about."""

    def __init__(self, lineup: Lineup, entry: int) -> None:
        self._lineup, self._entry, self._bot = lineup, entry, int(lineup.bot_of[entry])
        self._memory: _Bytes | _Attributes = _Bytes()
        self._recording: tuple[Any, Any] = None, None

    def serve(self, request: int) -> int:
        lineup, context, memory = self._lineup, self._lineup.context, self._memory
        if request == NEW_GAME:
            self._memory = self._new_memory()
        elif request == LEND:  # the copy's notes and faults are no part of the real hand
            self._recording = context.notes, lineup.on_every_fault
            context.notes = lineup.on_every_fault = None
        elif request == TAKE_BACK:
            context.notes, lineup.on_every_fault = self._recording
        else:
            job = (memory.save, memory.restore, memory.has_changed)[request - SAVE]
            if not isinstance(memory, _Attributes):
                return bool(job())
            with context.blamed(self._bot):  # pickling runs the bot's own code
                return bool(context.shared.call(self._bot, job))
        return 0

    def _new_memory(self) -> _Bytes | _Attributes:
        bot = self._lineup.bots[self._bot]
        instance = self._lineup.context.instances.get(self._entry)
        if bot is None or not is_compiled(type(bot)):
            return _Bytes() if instance is None else _Attributes(instance)
        state, address = State.of(bot), int(self._lineup.players[self._entry].state)
        if instance is not None:  # a compiled bot that plays as plain Python, as in a replay
            return _Bytes(
                lambda: state.changed_in(instance), lambda saved: state.copy_into(instance, saved)
            )
        return _Bytes(
            lambda: ctypes.string_at(address, state.changing),
            lambda saved: ctypes.memmove(address, saved, len(saved)),
        )
