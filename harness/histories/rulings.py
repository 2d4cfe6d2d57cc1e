"""Putting a transcript before the judge, and its findings into words."""

import operator
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluator.cards import quoted
from evaluator.errors import InputError
from evaluator.jit.masks import holds, several
from evaluator.jit.records import layout, new_record, offset, record_address
from evaluator.rules.hand import MAX_SEATS, Hand
from harness.bot.wording import STREET_NAMES
from harness.histories import judge
from harness.histories.judge import Script
from harness.histories.notation import (
    DEAL_BOARD,
    OutOfScope,
    Transcript,
    count_cards,
    read_action_text,
    unpack_action,
)

_WRITTEN = struct.Struct(f"={offset(Script, 'hole') // 8}q")  # the script's first fields
_PLACES = {name: offset(Script, name) // 8 for name in Script.__annotations__}
_FLAWS = {
    judge.OUT_OF_TURN: "it is {due}'s turn",
    judge.TOO_SOON: "{due} has yet to act",
    judge.BOARD_MISSING: "the {street} has not been dealt",
    judge.NO_PLAYER: "there are only {players} players",
    judge.MISDEAL: "a player gets two cards, before the betting, and the board five",
    judge.DEALT_TWICE: "a card is dealt twice",
    judge.NOT_HELD: "those are not the cards that were dealt",
}


class Illegal(InputError):
    """An action that the rules, or the deck, do not allow."""


@dataclass(slots=True)
class Ruling:
    stacks: list[int]  # where the history ends
    stops_early: bool
    hides_cards: bool  # that decide the pot, so `stacks` mean nothing
    ending: list[int] | None  # the finishing stacks if they are known, which verifying amends
    turns: Any  # for each action, the word of the turn that it was, or 0
    _script: bytes

    def read(self, field: str, count: int = 1) -> list[int]:
        """So many words of the script as it was judged. Far quicker than making the record."""
        return memoryview(self._script).cast("q")[_PLACES[field] : _PLACES[field] + count].tolist()

    def stacks_behind(self) -> list[list[int]]:
        """The stacks before the payout: with any bet that nobody called given back, and without."""
        players = len(self.stacks)
        behind, uncalled = self.read("behind", players), self.read("uncalled", players)
        return [list(map(operator.add, behind, uncalled)), behind]


class Judge:
    """Holds the records in which one hand after another is played."""

    def __init__(self) -> None:
        self._hand, self._script = new_record(Hand), bytearray(layout(Script).itemsize)
        record = new_record(Script, self._script)
        self._addresses = record_address(self._hand), record_address(record)
        self._stacks = self._hand.stack

    def rule_on(self, hand: Transcript, scale: int = 1) -> Ruling:
        """Raises Illegal at the first action that is, or OutOfScope for a second board.

        Every amount is multiplied by `scale`.
        """
        players, antes = len(hand.stacks), hand.antes
        rule = judge.DEAD if hand.antes_are_dead else judge.MATCHED
        if antes.count(antes[0]) < players:
            if hand.antes_are_dead:
                rule = judge.DEAD_AFTER_BLINDS
            else:  # to trim an ante is to give back what nobody matches
                antes = [min(ante, sorted(antes)[-2]) for ante in antes]
        empty = [0] * (MAX_SEATS - players)
        seats = *hand.stacks, *empty, *antes, *empty, *hand.blinds, *empty
        _WRITTEN.pack_into(
            self._script, 0, players, hand.min_bet, rule, last_blind(hand), scale, *seats
        )
        words = np.array(hand.words, np.int64)
        finding, place = judge.play(*self._addresses, words)
        if finding == judge.MISDEAL and _is_run_again(hand, words[:place].tolist()):
            raise OutOfScope("the board is run more than once")
        if finding > judge.STOPS_EARLY:
            action = quoted(hand.fields["actions"][place])
            raise Illegal(f"action {place + 1}, {action}: {self._why(finding, hand, place)}")
        stacks = self._stacks[:players].tolist()
        doubts = finding == judge.STOPS_EARLY, finding == judge.HIDES_CARDS
        return Ruling(stacks, *doubts, None if finding else stacks, words, bytes(self._script))

    def _why(self, finding: int, hand: Transcript, place: int) -> str:
        state = self._hand
        due, street = hand.player(state.seat), STREET_NAMES[state.street]
        verb, player, amount = unpack_action(hand.words[place])
        is_late = verb != DEAL_BOARD and finding in (judge.OUT_OF_TURN, judge.TOO_LATE)
        if is_late and (why := self._why_out_of_the_betting(player, len(hand.stacks))):
            return f"{hand.player(player)} {why}"
        if finding in _FLAWS:
            return _FLAWS[finding].format(due=due, street=street, players=len(hand.stacks))
        if finding == judge.NO_ACTION:
            try:
                read_action_text(hand.fields["actions"][place])
            except InputError as error:
                return str(error).rstrip(".")
        if finding == judge.TOO_LATE:
            return "the betting is over" if several(int(state.live)) else "the hand is over"
        if amount > state.max_raise_to:
            return f"{due} has only {hand.text(int(state.max_raise_to))} to bet on this street"
        if state.can_raise:
            return f"the minimum is {hand.text(int(state.min_raise_to))}"
        if state.max_raise_to <= state.high_bet:
            return f"{due} has too few chips to raise"
        if several(int(state.active)):
            return f"{due} may only call or fold: a short all-in does not reopen the betting"
        return f"{due} may only call or fold: every opponent is all in"

    def _why_out_of_the_betting(self, player: int, players: int) -> str:
        if not holds(int(self._hand.live), player):
            return "has folded"
        paid = self._hand.paid[:players].tolist()
        is_called = paid.pop(player) <= max(paid)
        return "is all in" if is_called and not self._stacks[player] else ""


def _is_run_again(hand: Transcript, turns: list[int]) -> bool:
    """Whether the cards that were to come after the last turn are dealt twice or more.

    `turns` has a word for each action before the one that the judge took for a misdeal.
    """
    actions = map(unpack_action, hand.words)
    dealt = [count_cards(it) if verb == DEAL_BOARD else 0 for verb, _, it in actions]
    last_turn = max((place for place, turn in enumerate(turns) if turn), default=0)
    to_come, after = 5 - sum(dealt[:last_turn]), sum(dealt[last_turn:])
    return dealt[len(turns)] > 0 and 0 < to_come < after and after % to_come == 0


def last_blind(hand: Transcript) -> int:
    """The player after whom the betting opens: the last of those who post the most."""
    highest, players = max(hand.blinds), len(hand.blinds)
    if highest <= 0:
        return players - 1
    if players == 2:
        return hand.blinds.index(highest)
    return players - 1 - hand.blinds[::-1].index(highest)
