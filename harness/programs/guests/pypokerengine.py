"""A PyPokerEngine player: the messages that its dealer would send, and its replies."""

import dis
import numbers
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from evaluator.hands import evaluate
from evaluator.rules.actions import FOLD, RAISE, Action, Turn
from evaluator.rules.hand import RIVER, TURN
from evaluator.versions import version_in_force
from harness.bot.spot import Spot
from harness.bot.view import HandResult, HandView, View
from harness.engine.faults import SeatError
from harness.programs.guests.followed import FollowedHand
from harness.programs.guests.guest import Guest, fold, shown
from harness.programs.guests.round_state import made_hand, pots, seat_entry, suit_first, uuid_of

Message = dict[str, Any]

_STREETS = ("preflop", "flop", "turn", "river", "showdown")
_COSTLY = {"street_start": 3, "game_update": 3, "round_result": 4}  # with its method's arguments
_IDLE = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
_BARE_WORDS = "fold", "call", "raise"
_LIMIT_CAP = 4  # bets on a street, and one player's raises on the streets before it


class PyPokerEngineGuest(Guest):
    """Its arguments go to the player's own constructor."""

    # What no view tells: `max_round`, and `blind_structure` as (round, small blind, ante) rows.
    terms: ClassVar[dict[str, Any]] = {}

    def __init__(self, **arguments: Any) -> None:
        self._arguments_for_player = arguments

    @staticmethod
    @abstractmethod
    def maker(module: Any) -> Any:
        """The player's class, or `setup_ai`."""

    def arrive(self) -> None:
        visit = self.visit
        self._player = visit.call(self.maker(visit.module), **self._arguments_for_player)
        if not hasattr(self._player, "respond_to_ask"):
            raise TypeError(f"{shown(self._player)} is not a BasePokerPlayer")
        self._unheard = unheard_by(self._player)
        self._ids: dict[int, int] = {}  # by seat, with those who have left
        self._round = 0
        self._error: Exception | None = None

    def hear_of_deal(self, hand: FollowedHand) -> None:
        view, self._round = hand.view, self._round + 1
        if not hand.ids.items() <= self._ids.items():  # its engine has no way to seat a newcomer
            self._start_game(hand)
        order = hand.left_of(hand.small_blind_seat - 1)
        self._histories: list[list[Message]] = [[]]
        for seat in filter(hand.antes.get, order):
            self._note(seat, "ANTE", amount=hand.antes[seat])
        below = 0
        for word, seat in ("SMALLBLIND", order[0]), ("BIGBLIND", view.big_blind_seat):
            if chips := hand.bets[seat]:
                self._note(seat, word, amount=chips, add_amount=max(chips - below, 0))
                below = chips
        self._last_raise = view.small_blind or view.big_blind
        places = hand.left_of(view.button)[-1], hand.small_blind_seat, view.big_blind_seat
        self._button, self._small, self._big = map(self._place, places)
        hole, seats = suit_first(view.hole), self._seats(hand)
        self._tell("round_start", round_count=self._round, hole_card=hole, seats=seats)
        self._tell_of_street(hand, view)

    def hear_of_street(self, hand: FollowedHand, view: View) -> None:
        self._open_history()
        self._last_raise = view.big_blind
        self._tell_of_street(hand, view)

    def _tell_of_street(self, hand: FollowedHand, view: View) -> None:
        if "street_start" not in self._unheard:
            board = view.board[: hand.street and hand.street + 2]
            state = self._state(hand, board, self._first_to_act(hand))
            self._tell("street_start", round_state=state, street=state["street"])

    def hear_of_turn(self, hand: FollowedHand, turn: Turn, view: View) -> None:
        added, rise = hand.added_by(turn), turn.amount - hand.high_bet
        hand.apply(turn)
        word, total = "call", hand.bets[turn.seat]
        if turn.kind == FOLD:
            word, total = "fold", 0
            self._note(turn.seat, "FOLD")
        elif turn.kind == RAISE:
            word, self._last_raise = "raise", rise
            self._note(turn.seat, "RAISE", amount=total, paid=added, add_amount=rise)
        else:
            self._note(turn.seat, "CALL", amount=total, paid=added)
            total = hand.high_bet if turn.all_in else total  # as offered, though less was paid
        if "game_update" in self._unheard:
            return
        action = {"player_uuid": uuid_of(hand.ids[turn.seat]), "action": word, "amount": total}
        board = view.board[: hand.street and hand.street + 2]
        state = self._state(hand, board, self._place(turn.seat))
        self._tell("game_update", action=action, **_with_histories(state))

    def on_hand_start(self, view: HandView) -> None:
        super().on_hand_start(view)
        self._raise_any_error()

    def on_action_seen(self, view: HandView, turn: Turn) -> None:
        super().on_action_seen(view, turn)
        self._raise_any_error()

    def hand_ended(self, result: HandResult) -> None:
        hand = self.catch_up(result)
        if "round_result" not in self._unheard:
            self._tell_of_result(hand, result)
        self._raise_any_error()

    def _tell_of_result(self, hand: FollowedHand, result: HandResult) -> None:
        self._open_history()
        state = self._state(hand, result.board, self._first_to_act(hand, result.button))
        state["street"] = _STREETS[-1]
        for seat in hand.ids:
            state["seats"][self._place(seat)]["stack"] = result.stacks[seat]
        best = live = [seat for seat in hand.ids if seat not in hand.folded]
        holes = {seat: result.shown(seat) for seat in live if result.showdown}
        if strengths := {seat: evaluate([*holes[seat], *result.board]) for seat in holes}:
            best = [seat for seat in live if strengths[seat] == max(strengths.values())]
        info = [
            {"uuid": uuid_of(hand.ids[seat]), "hand": made_hand(hole, result.board)}
            for seat, hole in holes.items()
        ]
        winners = [state["seats"][self._place(seat)].copy() for seat in best]
        told = {"hand_info": info, "round_state": state, "winners": winners}
        self._tell("round_result", round_count=self._round, **told)

    def act(self, spot: Spot) -> Action:
        hand = self.catch_up(spot)
        least, most = spot.high_bet + spot._full_raise, spot.max_raise_to
        # Its engine lets a deeper stack raise an all-in, which comes to a call.
        unopposed = sum(map(hand.can_act, hand.ids)) == 1
        if least > most or not (spot.can_raise or unopposed):
            least = most = -1
        message = {
            "message_type": "ask_message",
            "hole_card": suit_first(spot.hole),
            "valid_actions": [
                {"action": "fold", "amount": 0},
                {"action": "call", "amount": spot.high_bet},
                {"action": "raise", "amount": {"min": least, "max": most}},
            ],
            **_with_histories(self._state(hand, spot.board, self._place(spot.seat))),
        }
        reply = self.visit.call(self._player.respond_to_ask, message)
        if isinstance(reply, str) and reply in _BARE_WORDS and version_in_force() >= 3:
            return _limit_action(reply, spot)
        return _action(reply, spot, spot.high_bet + self._last_raise, (least, most))

    def _start_game(self, hand: FollowedHand) -> None:
        view, self._ids = hand.view, hand.ids
        self.visit.call(self._player.set_uuid, uuid_of(view.id))
        levels = self.terms.get("blind_structure", ())
        rule = {
            "initial_stack": view.starting_stack,
            "max_round": self.terms.get("max_round", 1000),
            "small_blind_amount": _small_blind(view),
            "ante": view.ante,
            "blind_structure": {at: {"ante": it, "small_blind": sb} for at, sb, it in levels},
        }
        stacks = view.starting_stacks
        seats = [seat_entry(id, stacks[seat], "participating") for seat, id in hand.ids.items()]
        information = {"player_num": len(seats), "rule": rule, "seats": seats}
        self._tell("game_start", game_information=information)

    def _state(self, hand: FollowedHand, board: Sequence[int], next_player: int | str) -> Message:
        histories = [list(map(dict.copy, street)) for street in self._histories]
        return {
            "street": _STREETS[hand.street],
            "pot": pots(hand),
            "community_card": suit_first(board),
            "dealer_btn": self._button,
            "next_player": next_player,
            "small_blind_pos": self._small,
            "big_blind_pos": self._big,
            "round_count": self._round,
            "small_blind_amount": _small_blind(hand.view),
            "seats": self._seats(hand),
            "action_histories": dict(zip(_STREETS, histories, strict=False)),
        }

    def _seats(self, hand: FollowedHand) -> list[Message]:
        return [
            seat_entry(id, hand.stacks[seat], "participating" if hand.stacks[seat] else "allin")
            if seat in hand.ids and seat not in hand.folded
            else seat_entry(id, hand.stacks.get(seat, 0), "folded")
            for seat, id in self._ids.items()
        ]

    def _place(self, seat: int) -> int:
        return list(self._ids).index(seat)

    def _first_to_act(self, hand: FollowedHand, after: int | None = None) -> int | str:
        view = hand.view
        if after is None:
            after = view.button if hand.street or not view.has_blinds else view.big_blind_seat
        return next(map(self._place, filter(hand.can_act, hand.left_of(after))), "not_found")

    def _open_history(self) -> None:
        """Its engine opens one after each street that had betting, and for no other."""
        if self._histories[-1] and len(self._histories) <= RIVER:
            self._histories.append([])

    def _note(self, seat: int, word: str, **amounts: int) -> None:
        self._histories[-1].append({"action": word, **amounts, "uuid": uuid_of(self._ids[seat])})

    def _tell(self, kind: str, **parts: Any) -> None:
        """An error waits for the end of a hook, so that it costs no message and no decision."""
        try:
            message = {"message_type": f"{kind}_message", **parts}
            self.visit.call(self._player.receive_notification, message)
        except Exception as error:
            self._error = self._error or error

    def _raise_any_error(self) -> None:
        error, self._error = self._error, None
        if error:
            raise error


def unheard_by(player: object) -> set[str]:
    """The kinds of message that need not be made, as this player's or class's methods are empty."""
    passes_on = getattr(getattr(player, "receive_notification", None), "__qualname__", "")
    unheard = set[str]()
    for kind in _COSTLY if passes_on == "BasePokerPlayer.receive_notification" else ():
        code = getattr(getattr(player, f"receive_{kind}_message", None), "__code__", None)
        fits = code and code.co_argcount == _COSTLY[kind]
        if code and fits and {it.opname for it in dis.get_instructions(code)} <= _IDLE:
            unheard.add(kind)
    return unheard


def _with_histories(state: Message) -> Message:
    histories = {"action_histories": state["action_histories"]}
    return {"round_state": state, "action_histories": histories}


def _small_blind(view: View) -> int:
    """Players double it for the big blind and divide by it, so it is never 0."""
    return view.small_blind or max(view.big_blind // 2, 1)


def _limit_action(word: str, spot: Spot) -> Action:
    """A version of its engine that courses use plays limit, and takes a word with no amount.

    It offers no raise past its caps, and its players then call.
    """
    if word == "fold":
        return fold(spot)
    size = spot.big_blind * (2 if spot.street >= TURN else 1)
    earlier = [it for it in spot.actions if it.street < spot.street and it.seat == spot.seat]
    raises = sum(it.kind == RAISE for it in earlier)
    if word == "call" or spot.high_bet >= _LIMIT_CAP * size or raises >= _LIMIT_CAP:
        return spot.call()
    return spot.raise_to(max(spot.high_bet + size, spot.min_raise_to))


def _action(reply: Any, spot: Spot, lowest: int, offered: tuple[int, int]) -> Action:
    """`lowest` is the smallest raise that its engine takes, which may be short by our rules."""
    paired = isinstance(reply, tuple | list) and len(reply) == 2
    word, amount = reply if paired else (None, None)
    if word == "fold":
        return fold(spot)
    if word not in ("call", "raise") or not isinstance(amount, numbers.Real):
        raise SeatError(
            "no action", f"declare_action returned {shown(reply)}, not an action and an amount"
        )
    chips, all_in = float(amount), spot.max_raise_to
    if word == "call" and (chips == spot.high_bet or chips >= all_in):
        return spot.call()
    if word == "raise" and min(lowest, all_in) <= chips <= all_in:
        return spot.raise_to(chips)
    raising = "raising is closed" if offered[0] < 0 else "a raise is to {} to {}".format(*offered)
    raise SeatError(
        "illegal action",
        f"declare_action returned {shown(reply)}, when a call is {spot.high_bet} and {raising}",
    )
