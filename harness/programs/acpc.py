"""The text of the ACPC protocol, version 2.0.0: game definitions and match states.

Positions count from the button's left, so heads-up 0 is the big blind. A raise `rN` is to N chips
for the whole hand, where ours is a total for the street.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from evaluator.cards import cards_text, parse_cards
from evaluator.errors import InputError
from evaluator.inputs import read_text
from evaluator.rules.actions import FOLD, RAISE, Action
from evaluator.rules.hand import MAX_SEATS, PREFLOP
from evaluator.rules.stakes import Stakes
from evaluator.versions import version_in_force
from harness.bot.spot import Spot
from harness.bot.view import HandResult, View

VERSION = "VERSION:2.0.0"
COMMENTS = (b"#", b";")
MAX_STACK = 2**31 - 1

_BOARD_BY_STREET = (slice(0, 3), slice(3, 4), slice(4, 5))
_CARD = "[2-9TJQKA][cdhs]"
# As in the dealer's readAction: the first letter decides, a raise has a size, the rest is unread.
_ACTION = re.compile(r"(?P<fold>f)|(?P<call>[ck])|[rb]\s*(?P<to>[+-]?\d{1,18})", re.I | re.ASCII)
_ACTION_IN_VERSION_1 = re.compile(r"(?:(?P<fold>f)|(?P<call>c)|r(?P<to>-?\d{1,18}))\Z")
_STATE = re.compile(
    r"MATCHSTATE:(\d):(\d{1,10}):((?:[fc/]|r\d{1,10})*):"
    rf"((?:{_CARD}|\|)*)((?:{_CARD}|/)*)"
)


@dataclass(frozen=True)
class GameDefinition:
    """What both sides must know beforehand, since it is never sent."""

    seats: int
    stack: int
    small_blind: int
    big_blind: int

    def __post_init__(self) -> None:
        if not 0 < self.big_blind < self.stack <= MAX_STACK:
            raise InputError(
                f"An ACPC game needs a big blind, and a stack above it of up to {MAX_STACK:,}."
            )

    def _settings(self) -> dict[str, list[int]]:
        blinds = [self.small_blind, self.big_blind, *[0] * (self.seats - 2)]
        return {
            "numPlayers": [self.seats],
            "numRounds": [4],
            "stack": [self.stack] * self.seats,
            "blind": blinds[::-1] if self.seats == 2 else blinds,
            "firstPlayer": [min(self.seats, 3), 1, 1, 1],
            "numSuits": [4],
            "numRanks": [13],
            "numHoleCards": [2],
            "numBoardCards": [0, 3, 1, 1],
        }

    @property
    def definition(self) -> str:
        """The text of its .game file."""
        lines = [f"{key} = {_spaced(numbers)}" for key, numbers in self._settings().items()]
        return "\n".join(["GAMEDEF", "nolimit", *lines, "END GAMEDEF", ""])

    @classmethod
    def read(cls, file: str | Path) -> Self:
        """From a .game file, which must define a game that we play."""
        given = _read_settings(file)
        if "nolimit" not in given:
            raise InputError(f"{file} does not define a nolimit game, the only kind that we play.")
        for key in ("numPlayers", "stack", "blind"):
            if not given.get(key.lower()):
                raise InputError(f"{file} does not give {key}.")
        if not 2 <= (seats := given["numplayers"][0]) <= MAX_SEATS:
            raise InputError(f"{file}: numPlayers must be 2 to {MAX_SEATS}.")
        if min(given.get("maxraises") or [255]) < 255:
            raise InputError(f"{file} caps the raises with maxRaises, and our rules do not.")
        game = cls(seats, given["stack"][0], *sorted([0, *given["blind"]])[-2:])
        for key, wanted in game._settings().items():
            if given.get(key.lower(), [])[: len(wanted)] != wanted:
                raise InputError(
                    f"{file} needs {key} = {_spaced(wanted)}. We play hold'em with equal stacks "
                    "and two blinds, and heads-up the button posts the small one."
                )
        return game


def check_acpc_game(format_name: str, resets_stacks: bool, stack: int, stakes: Stakes) -> None:
    """Refuse a game that the protocol cannot describe."""
    if not resets_stacks:
        raise InputError(
            f"An ACPC client cannot play this {format_name}: the protocol never sends stacks or "
            "blinds, so they must be the same in every hand. Play cash without carry."
        )
    if stakes.ante:
        raise InputError("An ACPC client cannot play with an ante: the protocol has none.")
    GameDefinition(2, stack, stakes.small_blind, stakes.big_blind)


def _spaced(numbers: list[int]) -> str:
    return " ".join(map(str, numbers))


def _read_settings(file: str | Path) -> dict[str, list[int]]:
    settings = {}
    for line in read_text(file).lower().splitlines():
        if line.startswith("end gamedef"):
            break
        if setting := re.match(r"\s*([a-z]+)([^#]*)", line):
            if setting[1] in ("stack", "blind") and re.search(r"\d[a-z]|\d\.\d", setting[2]):
                raise InputError(f"{file}: {setting[1]} must be whole numbers, written in full.")
            settings[setting[1]] = list(map(int, re.findall(r"-?\d{1,18}", setting[2])))
    return settings


def match_states(view: View, first: int) -> list[str]:
    """The states after `first` actions of this hand and after each later one, as its seat sees."""
    seats, turns, board = view.seats, view.actions, view.board
    by_position = [(view.button + 1 + position) % seats for position in range(seats)]
    head = f"MATCHSTATE:{by_position.index(view.seat)}:{view.hand_number}"
    known = {view.seat: cards_text(view.hole)}
    states, betting, dealt = [], "", ""
    street, earlier_streets, high_bet = PREFLOP, 0, view.big_blind
    for count, turn in enumerate([*turns, None]):
        while street < (turn or view).street:
            betting, dealt = f"{betting}/", f"{dealt}/{cards_text(board[_BOARD_BY_STREET[street]])}"
            street, earlier_streets, high_bet = street + 1, earlier_streets + high_bet, 0
        if turn is None and isinstance(view, HandResult):
            known |= {it: cards_text(view.shown(it)) for it in by_position if view.showed(it)}
        if count >= first:
            holes = "|".join([known.get(seat, "") for seat in by_position])
            states.append(f"{head}:{betting}:{holes}{dealt}")
        if turn is not None:
            high_bet = turn.amount if turn.kind == RAISE else high_bet
            betting += _action_text(turn.kind, earlier_streets + high_bet)
    return states


def _action_text(kind: int, total: int) -> str:
    return f"r{total}" if kind == RAISE else "f" if kind == FOLD else "c"


def _earlier_streets(spot: Spot) -> int:
    return spot.paid[spot.seat] - spot.bet


def action_text(kind: int, amount: int, spot: Spot) -> str:
    return _action_text(kind, _earlier_streets(spot) + amount)


def read_action(text: str, spot: Spot) -> Action | None:
    action = (_ACTION if version_in_force() > 1 else _ACTION_IN_VERSION_1).match(text)
    if action is None:
        return None
    if action["to"]:
        return spot.raise_to(int(action["to"]) - _earlier_streets(spot))
    return spot.call() if action["call"] else spot.fold()


@dataclass(frozen=True)
class MatchState:
    position: int
    hand_number: int
    actions: list[str]
    holes: list[tuple[int, ...]]  # by position; empty where unknown
    board: tuple[int, ...]

    @classmethod
    def read(cls, line: str) -> Self:
        if not (parts := _STATE.fullmatch(line)):
            raise InputError("it is no MATCHSTATE")
        position, hand_number, betting, holes, board = parts.groups()
        return cls(
            int(position),
            int(hand_number),
            re.findall(r"[fc]|r\d+", betting),
            [parse_cards(hole) for hole in holes.split("|")],
            parse_cards(board),
        )
