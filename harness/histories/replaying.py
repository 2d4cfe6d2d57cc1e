"""Putting a transcript before the judge, and its findings into words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluator.cards import quoted
from evaluator.errors import InputError
from harness.histories import judge
from harness.histories.notation import Transcript
from harness.histories.steps import UNKNOWN, read_step, unpack_step
from harness.masks import several
from harness.native.records import new_record, record_address
from harness.table import MAX_SEATS, NO_CARD, Table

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
class Replay:
    stacks: list[int]  # where the history ends
    stops_early: bool
    hides_cards: bool  # that decide the pot, so `stacks` mean nothing
    _script: Any
    _deck: bytes

    @property
    def posted(self) -> list[list[int]]:
        """Each player's starting stack, ante and blind."""
        columns = self._script[judge.HEAD : judge.steps_at(len(self.stacks))].reshape(3, -1)
        return list(columns.T.tolist())

    @property
    def turns(self) -> list[int]:
        """For each action, the word of the turn that it was, or 0."""
        return list(self._script[judge.steps_at(len(self.stacks)) :].tolist())

    @property
    def cards(self) -> list[tuple[int, ...]]:
        """Each player's two and then the board's five, with NO_CARD for any that is unknown."""
        known = tuple(NO_CARD if card == UNKNOWN else card for card in self._deck[judge.KNOWN :])
        holes = [known[2 * player : 2 * player + 2] for player in range(len(self.stacks))]
        return [*holes, known[2 * MAX_SEATS :][:5]]


class Replayer:
    """Holds the table on which one hand after another is played."""

    def __init__(self) -> None:
        table: Any = new_record(Table)
        self._table, self._address = table, record_address(table)
        self._stacks, self._deck = table.stack, table.deck

    def replay(self, hand: Transcript, scale: int = 1) -> Replay:
        """Raises Illegal at the first action that is. `scale` cuts each chip into so many."""
        players, antes = len(hand.stacks), hand.antes
        rule = judge.DEAD if hand.antes_are_dead else judge.MATCHED
        if antes.count(antes[0]) < players:
            if hand.antes_are_dead:
                rule = judge.DEAD_AFTER_BLINDS
            else:  # to trim an ante is to give back what nobody matches
                antes = [min(ante, sorted(antes)[-2]) for ante in antes]
        head = players, hand.min_bet, rule, last_blind(hand), scale
        script = np.array([*head, *hand.stacks, *antes, *hand.blinds, *hand.steps], np.int64)
        finding, place = judge.judge(self._address, script)
        if finding > judge.STOPS_EARLY:
            action = quoted(hand.fields["actions"][place])
            raise Illegal(f"action {place + 1}, {action}: {self._why(finding, hand, place)}")
        ending = finding == judge.STOPS_EARLY, finding == judge.HIDES_CARDS
        return Replay(self._stacks[:players].tolist(), *ending, script, self._deck.tobytes())

    def _why(self, finding: int, hand: Transcript, place: int) -> str:
        table = self._table
        due, street = f"p{table.seat + 1}", ("", "flop", "turn", "river")[table.street]
        if finding in _FLAWS:
            return _FLAWS[finding].format(due=due, street=street, players=len(hand.stacks))
        if finding == judge.NO_ACTION:
            try:
                read_step(hand.fields["actions"][place])
            except InputError as error:
                return str(error).rstrip(".")
        if finding == judge.TOO_LATE:
            return "the betting is over" if several(int(table.live)) else "the hand is over"
        if unpack_step(hand.steps[place])[2] > table.max_raise_to:
            return f"{due} has only {hand.text(int(table.max_raise_to))} to bet on this street"
        if table.can_raise:
            return f"the minimum is {hand.text(int(table.min_raise_to))}"
        if table.max_raise_to <= table.high_bet:
            return f"{due} has too few chips to raise"
        if several(int(table.active)):
            return f"{due} may only call or fold: a short all-in does not reopen the betting"
        return f"{due} may only call or fold: every opponent is all in"


def last_blind(hand: Transcript) -> int:
    """The player after whom the betting opens: the last of those who post the most."""
    highest, players = max(hand.blinds), len(hand.blinds)
    if highest <= 0:
        return players - 1
    if players == 2:
        return hand.blinds.index(highest)
    return players - 1 - hand.blinds[::-1].index(highest)
