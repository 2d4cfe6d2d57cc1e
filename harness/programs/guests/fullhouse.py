"""A Fullhouse bot: one function, `decide(state)`, and its memory in globals."""

import collections
import contextlib
import functools
from collections.abc import Callable
from typing import Any

from evaluator.cards import DECK, card_text
from evaluator.jit.masks import each
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, Action, Turn
from harness.bot.spot import Spot
from harness.bot.view import View
from harness.bot.wording import STREET_NAMES
from harness.engine.faults import SeatError
from harness.programs.guests.followed import FollowedHand
from harness.programs.guests.guest import Guest, fold, shown
from harness.programs.guests.needs import Needs

_BIG_BLIND = 100  # its engine plays no other, and its state never says so
_MATCH_LOG = 200
_WORDS = {FOLD: "fold", CHECK: "check", CALL: "call", RAISE: "raise"}
_CARDS = [card_text(card) for card in range(DECK)]


class _Logged(dict[str, Any]):
    """An entry of the match's log. States share these, until some guest changes one."""

    __slots__ = ("original",)
    any_changed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _change(self, method: Any, /, *arguments: Any, **keywords: Any) -> Any:
        _Logged.any_changed, self.original = True, getattr(self, "original", dict(self))
        return method(self, *arguments, **keywords)


for _name in "__setitem__ __delitem__ __ior__ clear pop popitem setdefault update".split():  # noqa: SIM905
    setattr(_Logged, _name, functools.partialmethod(_Logged._change, getattr(dict, _name)))


class FullhouseGuest(Guest):
    """Unless `scaled` is false, it is shown amounts in hundredths of the big blind."""

    scaled: bool = True

    def arrive(self) -> None:
        self._match_log: collections.deque[dict[str, Any]] = collections.deque(maxlen=_MATCH_LOG)
        self._hand_number = -1
        with contextlib.suppress(Exception):  # as in its engine: most bots do not expect the call
            self.visit.call(self.visit.module.decide, {"type": "warmup"})

    def hear_of_deal(self, hand: FollowedHand) -> None:
        self._hand_number += 1
        self._places = {seat: place for place, seat in enumerate(hand.ids)}  # none is empty
        self._unit = self._unit_at(hand.view)
        blinds = {"small_blind": hand.small_blind_seat, "big_blind": hand.view.big_blind_seat}
        self._log = [
            _entries(self._places[seat], 0, word, hand.bets[seat], self._unit)[0]
            for word, seat in blinds.items()
        ]

    def hear_of_turn(self, hand: FollowedHand, turn: Turn, view: View) -> None:
        _, seat, kind, amount, all_in = turn
        word = "all_in" if all_in and kind == RAISE else _WORDS[kind]
        if all_in and kind != RAISE:  # its log has what was owed, though less was paid
            amount = hand.high_bet - hand.bets[seat]
        hand.apply(turn)
        own, of_match = _entries(self._places[seat], hand.ids[seat], word, amount, self._unit)
        self._log.append(own)
        self._match_log.append(_Logged(of_match, hand_num=self._hand_number))

    def act(self, spot: Spot) -> Action:
        self._unit = unit = self._unit_at(spot)
        state = {key: value(self, spot) for key, value in _fields(self._needs)}
        reply = self.visit.call(self.visit.module.decide, state)
        word = str(reply.get("action")).lower().strip() if isinstance(reply, dict) else ""
        if word == "fold":
            return fold(spot)
        if word in ("check", "call"):
            return spot.call()
        whole_stack = _chips(spot.stack, unit) + _chips(spot.bet, unit)
        if word == "all_in" or (word == "raise" and _amount(reply) >= whole_stack):
            return spot.all_in()
        if word == "raise":
            chips = _rounded(_amount(reply) * unit, _BIG_BLIND)
            return spot.raise_to(max(chips, spot.min_raise_to))
        raise SeatError(
            "no action",
            f"decide returned {shown(reply)}, not a dict whose action is fold, check, call, raise "
            "or all_in",
        )

    def _unit_at(self, view: View) -> int:
        return view.big_blind if self.scaled else _BIG_BLIND

    def _hand_id(self, spot: Spot) -> str:
        self.catch_up(spot)
        return f"match_h{self._hand_number:04}"

    def _owed(self, spot: Spot) -> int:
        unit = self._unit
        return spot.to_call and max(_chips(spot.high_bet, unit) - _chips(spot.bet, unit), 1)

    def _players(self, spot: Spot) -> list[dict[str, Any]]:
        ids, stacks, bets, live = spot.ids, spot.stacks, spot.bets, spot._live
        return [
            _player(at, ids[it], stacks[it], bets[it], not live >> it & 1, self._unit).copy()
            for at, it in enumerate(_seats_in(spot._dealt))
        ]

    def _action_log(self, spot: Spot) -> list[dict[str, Any]]:
        self.catch_up(spot)
        return list(map(dict.copy, self._log))

    def _match_action_log(self, spot: Spot) -> list[dict[str, Any]]:
        self.catch_up(spot)
        if _Logged.any_changed:
            return [dict(getattr(it, "original", it)) for it in self._match_log]
        return list(self._match_log)


@functools.cache
def _seats_in(mask: int) -> list[int]:
    return list(each(mask))


@functools.lru_cache(4096)
def _player(place: int, id: int, stack: int, bet: int, folded: bool, unit: int) -> dict[str, Any]:
    return {
        "seat": place,
        "bot_id": f"player_{id}",
        "stack": _chips(stack, unit),
        "state": "folded" if folded else "active" if stack else "all_in",
        "is_folded": folded,
        "is_all_in": not (folded or stack),
        "bet_this_street": _chips(bet, unit),
        "hole_cards": None,
    }


@functools.lru_cache(4096)
def _entries(place: int, id: int, word: str, chips: int, unit: int) -> Any:
    """For the hand's log, and for the match's."""
    amount = _chips(chips, unit)
    of_match = {"hand_num": 0, "seat": place, "bot_id": f"player_{id}", "action": word}
    of_match["amount"] = amount if word == "raise" else None
    return {"seat": place, "action": word, "amount": amount}, of_match


@functools.lru_cache(4096)
def _chips(chips: int, unit: int) -> int:
    """As the guest is shown them. An amount above 0 never rounds to 0."""
    return chips and max(_rounded(chips * _BIG_BLIND, unit), 1)


def _rounded(number: int, divisor: int) -> int:
    return (2 * number + divisor) // (2 * divisor)


def _amount(reply: dict[str, Any]) -> int:
    """One that cannot be read asks for the smallest raise, as in its engine."""
    try:
        return int(reply.get("amount") or 0)
    except (TypeError, ValueError):
        return 0


_STATE: dict[str, Callable[[FullhouseGuest, Spot], Any]] = {
    "type": lambda guest, spot: "action_request",
    "hand_id": FullhouseGuest._hand_id,
    "street": lambda guest, spot: STREET_NAMES[spot.street],
    "seat_to_act": lambda guest, spot: _seats_in(spot._dealt).index(spot.seat),
    "pot": lambda guest, spot: _chips(spot.pot, guest._unit),
    "community_cards": lambda guest, spot: [_CARDS[card] for card in spot.board],
    "current_bet": lambda guest, spot: _chips(spot.high_bet, guest._unit),
    "min_raise_to": lambda guest, spot: _chips(spot.high_bet + spot._full_raise, guest._unit),
    "amount_owed": FullhouseGuest._owed,
    "can_check": lambda guest, spot: not spot.to_call,
    "your_cards": lambda guest, spot: [_CARDS[spot._first_card], _CARDS[spot._second_card]],
    "your_stack": lambda guest, spot: _chips(spot.stack, guest._unit),
    "your_bet_this_street": lambda guest, spot: _chips(spot.bet, guest._unit),
    "players": FullhouseGuest._players,
    "action_log": FullhouseGuest._action_log,
    "match_action_log": FullhouseGuest._match_action_log,
}


@functools.cache
def _fields(needs: Needs | None) -> list[tuple[str, Any]]:
    return [it for it in _STATE.items() if not needs or needs.reads(it[0])]
