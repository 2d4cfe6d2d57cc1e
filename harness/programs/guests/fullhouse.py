"""A Fullhouse bot: one function, `decide(state)`, and its memory in globals."""

import collections
import contextlib
from typing import Any

from evaluator.cards import card_text
from evaluator.rules.actions import CALL, CHECK, FOLD, RAISE, Action, Turn
from harness.bot.spot import Spot
from harness.bot.view import View
from harness.bot.wording import STREET_NAMES
from harness.engine.faults import SeatError
from harness.programs.guests.followed import FollowedHand
from harness.programs.guests.guest import Guest, fold, shown

_BIG_BLIND = 100  # its engine plays no other, and its state never says so
_MATCH_LOG = 200
_WORDS = {FOLD: "fold", CHECK: "check", CALL: "call", RAISE: "raise"}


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
        self._unit = hand.view.big_blind if self.scaled else _BIG_BLIND
        blinds = {"small_blind": hand.small_blind_seat, "big_blind": hand.view.big_blind_seat}
        self._log = [self._entry(seat, word, hand.bets[seat]) for word, seat in blinds.items()]

    def hear_of_turn(self, hand: FollowedHand, turn: Turn, view: View) -> None:
        word, amount = _WORDS[turn.kind], turn.amount
        if turn.all_in and turn.kind == RAISE:
            word = "all_in"
        elif turn.all_in:  # its log has what was owed, though less was paid
            amount = hand.high_bet - hand.bets[turn.seat]
        hand.apply(turn)
        self._log.append(entry := self._entry(turn.seat, word, amount))
        self._match_log.append(
            {
                "hand_num": self._hand_number,
                "seat": entry["seat"],
                "bot_id": f"player_{hand.ids[turn.seat]}",
                "action": word,
                "amount": entry["amount"] if word == "raise" else None,
            }
        )

    def act(self, spot: Spot) -> Action:
        state = self._state(self.catch_up(spot), spot)
        whole_stack = state["your_stack"] + state["your_bet_this_street"]
        reply = self.visit.call(self.visit.module.decide, state)
        word = str(reply.get("action")).lower().strip() if isinstance(reply, dict) else ""
        if word == "fold":
            return fold(spot)
        if word in ("check", "call"):
            return spot.call()
        if word == "all_in" or (word == "raise" and _amount(reply) >= whole_stack):
            return spot.all_in()
        if word == "raise":
            chips = _rounded(_amount(reply) * self._unit, _BIG_BLIND)
            return spot.raise_to(max(chips, spot.min_raise_to))
        raise SeatError(
            "no action",
            f"decide returned {shown(reply)}, not a dict whose action is fold, check, call, raise "
            "or all_in",
        )

    def _state(self, hand: FollowedHand, spot: Spot) -> dict[str, Any]:
        high_bet, own_bet = self._chips(spot.high_bet), self._chips(spot.bet)
        owed = max(high_bet - own_bet, 1) if spot.to_call else 0
        return {
            "type": "action_request",
            "hand_id": f"match_h{self._hand_number:04}",
            "street": STREET_NAMES[spot.street],
            "seat_to_act": self._places[spot.seat],
            "pot": self._chips(spot.pot),
            "community_cards": list(map(card_text, spot.board)),
            "current_bet": high_bet,
            "min_raise_to": self._chips(spot.high_bet + hand.full_raise),
            "amount_owed": owed,
            "can_check": not owed,
            "your_cards": list(map(card_text, spot.hole)),
            "your_stack": self._chips(spot.stack),
            "your_bet_this_street": own_bet,
            "players": [self._player(hand, seat) for seat in hand.ids],
            "action_log": list(map(dict.copy, self._log)),
            "match_action_log": list(map(dict.copy, self._match_log)),
        }

    def _player(self, hand: FollowedHand, seat: int) -> dict[str, Any]:
        folded, all_in = seat in hand.folded, hand.is_all_in(seat)
        return {
            "seat": self._places[seat],
            "bot_id": f"player_{hand.ids[seat]}",
            "stack": self._chips(hand.stacks[seat]),
            "state": "folded" if folded else "all_in" if all_in else "active",
            "is_folded": folded,
            "is_all_in": all_in,
            "bet_this_street": self._chips(hand.bets[seat]),
            "hole_cards": None,
        }

    def _entry(self, seat: int, word: str, amount: int) -> dict[str, Any]:
        return {"seat": self._places[seat], "action": word, "amount": self._chips(amount)}

    def _chips(self, chips: int) -> int:
        """In the unit that the guest is shown. An amount above 0 never rounds to 0."""
        return chips and max(_rounded(chips * _BIG_BLIND, self._unit), 1)


def _rounded(number: int, divisor: int) -> int:
    return (2 * number + divisor) // (2 * divisor)


def _amount(reply: dict[str, Any]) -> int:
    """One that cannot be read asks for the smallest raise, as in its engine."""
    try:
        return int(reply.get("amount") or 0)
    except (TypeError, ValueError):
        return 0
