"""Games, hands and seats as rows, and rows as CSV and JSON Lines."""

import csv
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO, TypeAlias

from evaluator.cards import cards_text
from evaluator.rules.actions import Kind
from harness.bot.wording import STREET_NAMES
from harness.histories import HandHistory, Seat
from harness.histories.hand import Move
from tournaments.contests.formats import Outcomes

Row: TypeAlias = dict[str, Any]

_KINDS = {kind.value: kind.name.lower() for kind in Kind}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def game_rows(batches: Iterable[Outcomes]) -> Iterator[Row]:
    for batch in batches:
        for values in batch:
            yield dict(zip(batch.dtype.names or (), values.item(), strict=True))


def hand_row(hand: HandHistory, bots: Sequence[str]) -> Row:
    """What a bot won is the sum over its entries, and None if it was not dealt in."""
    won: dict[str, Any] = dict.fromkeys(bots)
    for seat in hand.seats.values():
        won[seat.name] = (won[seat.name] or 0) + seat.won
    row = _about(hand) | {"faults": len(hand.faults)}
    return row | {f"won_{bot}": chips for bot, chips in won.items()}


def whole_hand(hand: HandHistory, bots: Sequence[str]) -> Row:
    """A hand's row with its seats and turns inside it."""
    seats = [_seat(hand, seat) for seat in hand.seats.values()]
    return hand_row(hand, bots) | {"seats": seats, "turns": list(map(_turn, hand.turns))}


def seat_rows(hand: HandHistory) -> Iterator[Row]:
    about = _about(hand)
    return (about | _seat(hand, seat) for seat in hand.seats.values())


def write_csv(rows: Iterable[Row], file: TextIO) -> int:
    """Text is quoted, and any that a spreadsheet would run as a formula is led by an apostrophe."""
    writer, count = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"), 0
    for count, row in enumerate(rows, 1):
        if count == 1:
            writer.writerow(map(_cell, row))
        writer.writerow(map(_cell, row.values()))
    return count


def write_json_lines(rows: Iterable[Row], file: TextIO) -> int:
    count = 0
    for row in rows:
        file.write(json.dumps({key: _finite(value) for key, value in row.items()}) + "\n")
        count += 1
    return count


def _cell(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _about(hand: HandHistory) -> Row:
    return {
        "game": hand.game,
        "hand": hand.number,
        "players": len(hand.seats),
        "small_blind": hand.small_blind,
        "big_blind": hand.big_blind,
        "ante": hand.ante,
        "street": STREET_NAMES[hand.street],
        "showdown": hand.showdown,
        "board": cards_text(hand.board),
        "pot": hand.pot,
    }


def _seat(hand: HandHistory, seat: Seat) -> Row:
    return {
        "seat": seat.number,
        "bot": seat.name,
        "entry": seat.id,
        "position": hand.position(seat.number),
        "hole": cards_text(seat.hole),
        "stack": seat.starting_stack,
        "won": seat.won,
        "folded": seat.number not in hand.live,
        "fault": next((fault for number, fault in hand.faults if number == seat.number), ""),
    }


def _turn(turn: Move) -> Row:
    return turn._asdict() | {"street": STREET_NAMES[turn.street], "kind": _KINDS[turn.kind]}
