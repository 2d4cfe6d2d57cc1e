"""Programs that speak our JSON Lines protocol on their standard input and output.

Messages are the hot path, so they are put together from cached pieces of text.
"""

import functools
import math
import operator
import os
from collections.abc import Iterable
from typing import Any

from evaluator.cards import card_text, hand_class, rank_of
from evaluator.errors import masked
from evaluator.preflop import PREFLOP_EQUITY
from evaluator.ranking import category_of, hand_of, strength
from evaluator.rules.actions import CHECK, Action, Kind, action_of, unpack_turn
from harness.bot.clock import off_the_clock
from harness.bot.spot import Spot
from harness.bot.view import HandResult, View
from harness.engine.faults import SeatError, Strike
from harness.processes.process import on_failure
from harness.programs.lines import Conversation, members, rubbish
from harness.programs.program import Program, Remote, RemoteDriver
from harness.seats.driver import Context, Driver

PROTOCOL = 1

_STATUSES = ('"empty"', '"folded"', '"all_in"', '"active"')
_TRUTHS = ("false", "true")
_CARDS = [f'"{card_text(card)}"' for card in range(52)]
_AS_HANDS = [hand_of([card]) for card in range(52)]
_MAX_NOTE = 1_000

# The fields that stay the same throughout a hand, which are read in one step.
_FLAGS = ("has_blinds", "big_blind_ante")
_SETTING = (
    *("button", "small_blind_seat", "big_blind_seat", "small_blind", "big_blind", "ante"),
    *(*_FLAGS, "level", "entrants", "players_left", "total_chips"),
)
_SETTING_WORDS = operator.itemgetter(*(vars(View)[name].place.offset // 8 for name in _SETTING))


class JsonProgram(Program):
    def greeted(self, errors: int | None = None) -> tuple[Conversation, dict[str, Any]]:
        """A new process, still on the `startup` clock, and its answer to the greeting."""
        (their_input, writing), (reading, their_output) = os.pipe(), os.pipe()
        process = self.launch(
            links=[writing, reading],
            given=[their_input, their_output],
            stdin=their_input,
            stdout=their_output,
            stderr=errors,
        )
        conversation = Conversation(process, reading, writing)
        conversation.limit_to(self.startup)
        with on_failure(process.end):
            return conversation, _greet(conversation)

    def try_out(self, errors: int) -> bool:
        conversation, answer = self.greeted(errors)
        try:
            conversation.ask(members(type="ping"))
        except Strike as strike:
            raise SeatError(strike.kind, f"after hello it was sent a ping, and {strike}") from None
        finally:
            conversation.process.end()
        self.concurrent = self.concurrent or answer.get("concurrent") is True
        return bool(answer.get("hand_ended"))

    def driver(self, context: Context, plain: bool) -> Driver:
        return RemoteDriver(self, context, _JsonRemote)


def _greet(conversation: Conversation) -> dict[str, Any]:
    conversation.request(members(type="hello", protocol=PROTOCOL))
    try:
        line = conversation.receive()
    except Strike as strike:
        if strike.kind != "time limit":
            raise
        hint = "Does it flush each line? If it is slow to start, give it more, as in startup=60"
        raise Strike(strike.kind, f"{strike}. {hint}") from None
    if (answer := conversation.reply_in(line)) is None or "protocol" not in answer:
        raise rubbish(line, f'{{"id":1,"protocol":{PROTOCOL}}}')
    if answer["protocol"] != PROTOCOL:
        theirs = answer["protocol"]
        raise SeatError("rubbish", f"it speaks protocol {theirs!r:.20}, and we speak {PROTOCOL}")
    return answer


class _JsonRemote(Remote[Conversation]):
    """A process that lasts from game to game, and is told of each new one."""

    _program: JsonProgram

    def begin(self, key: int, payouts: tuple[float, ...]) -> None:
        self._new_game = members(type="new_game", seed=key >> 32, payouts=payouts)
        if self.link:
            try:
                self.link.catch_up(self._new_game)
            except Strike:
                # It died between games. That is no fault, or results would depend on the workers.
                self.close()
        self.running()

    def running(self) -> Conversation:
        if self.link is None:
            with off_the_clock():
                self.link, _ = self._program.greeted()
            self.link.limit_to(None)
            self.link.catch_up(self._new_game)
        return self.link

    def act(self, spot: Spot) -> Action:
        return action_in(self.running().ask(act_message(spot)), spot)

    def hand_ended(self, result: HandResult) -> None:
        self.running().ask(hand_ended_message(result))


def act_message(spot: Spot) -> str:
    return (
        f'"type":"act",{_table(spot)},"to_call":{spot.to_call},'
        f'"can_raise":{_TRUTHS[spot.can_raise]},"min_raise_to":{spot.min_raise_to},'
        f'"max_raise_to":{spot.max_raise_to},"bets":{_numbers(spot.bets)},{_history(spot)}'
    )


def hand_ended_message(result: HandResult) -> str:
    shown = (
        _cards(result.shown(seat)) if result.showed(seat) else "null"
        for seat in range(result.seats)
    )
    return (
        f'"type":"hand_ended",{_table(result)},"won":{result.won},'
        f'"winnings":{_numbers(tuple(result.winnings))},"shown":[{",".join(shown)}],'
        f"{_history(result)}"
    )


def _table(view: View) -> str:
    setting = _SETTING_WORDS(memoryview(view._public).cast("q"))
    return (
        f'"hand_number":{view.hand_number},"seat":{view.seat},"street":{view.street},'
        f'{_hand(view.hole, view.board)},"pot":{view.pot},"stack":{view.stack},'
        f'{_setting(setting)},"ids":{_numbers(view.ids)},'
        f'"stacks":{_numbers(view.stacks)},"starting_stacks":{_numbers(view.starting_stacks)},'
        f'"paid":{_numbers(view.paid)},'
        f'"statuses":{_statuses(view.seats, view._dealt, view._live, view._active)}'
    )


@functools.lru_cache(maxsize=256)
def _setting(values: tuple[int, ...]) -> str:
    return ",".join(
        f'"{name}":{_TRUTHS[value != 0] if name in _FLAGS else value}'
        for name, value in zip(_SETTING, values, strict=True)
    )


@functools.lru_cache(maxsize=2048)
def _hand(hole: tuple[int, int], board: tuple[int, ...]) -> str:
    paired = rank_of(hole[0]) == rank_of(hole[1])
    cards = sum([_AS_HANDS[card] for card in hole + board])
    category = category_of(strength(cards)) if board else int(paired)
    return f'"hole":{_hole(hole)},"board":{_cards(board)},"category":{category}'


def _history(view: View) -> str:
    """Last in a message, so that a plain search for a key finds the message's own first."""
    return f'"actions":[{",".join(map(_turn, view._turns))}]'


@functools.lru_cache(maxsize=4096)
def _numbers(numbers: Iterable[int]) -> str:
    return f"[{','.join(map(str, numbers))}]"


def _cards(cards: Iterable[int]) -> str:
    return f"[{','.join([_CARDS[card] for card in cards])}]"


@functools.cache
def _hole(hole: tuple[int, int]) -> str:
    return f'{_cards(hole)},"preflop_equity":{float(PREFLOP_EQUITY[hand_class(*hole)])}'


@functools.lru_cache(maxsize=4096)
def _statuses(seats: int, *masks: int) -> str:
    statuses = (sum(mask >> seat & 1 for mask in masks) for seat in range(seats))
    return f"[{','.join(_STATUSES[status] for status in statuses)}]"


@functools.lru_cache(maxsize=4096)
def _turn(word: int) -> str:
    turn = unpack_turn(word)
    return (
        f'{{"street":{turn.street},"seat":{turn.seat},"action":"{Kind(turn.kind).name.lower()}",'
        f'"amount":{turn.amount},"all_in":{_TRUTHS[turn.all_in]}}}'
    )


def action_in(reply: dict[str, Any], spot: Spot) -> Action:
    action = _mix(reply["mix"], spot) if "mix" in reply else _single(reply, spot)
    note = reply.get("note")
    return action.with_note(masked(note)[:_MAX_NOTE]) if note and isinstance(note, str) else action


def _single(reply: dict[str, Any], spot: Spot) -> Action:
    match reply.get("action"):
        case "call":
            return spot.call()
        case "fold":
            return spot.fold()
        case "raise":
            return spot.raise_to(_number(reply, "amount"))
        case "all_in":
            return spot.all_in()
        case "check":
            return action_of(CHECK)
        case other:
            raise SeatError(
                "no action", f'"action" is {other!r:.60}, not fold, check, call, raise or all_in'
            )


def _mix(choices: Any, spot: Spot) -> Action:
    if not (isinstance(choices, list) and all(isinstance(it, dict) for it in choices)):
        raise SeatError("no action", '"mix" is not a list of objects')
    actions = [_single(choice, spot) for choice in choices]
    try:
        return spot.mix(actions, [_number(choice, "chance") for choice in choices])
    except (ValueError, OverflowError) as error:
        raise SeatError("no action", str(error)) from None


def _number(reply: dict[str, Any], key: str) -> float:
    number: Any = reply.get(key)
    if type(number) not in (int, float) or not -math.inf < number < math.inf:
        raise SeatError("no action", f'"{key}" is {number!r:.60}, not a number')
    return number  # type: ignore[no-any-return]
