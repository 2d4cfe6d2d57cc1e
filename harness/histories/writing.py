"""Hand histories as PHH."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from evaluator.cards import DECK, card_text
from evaluator.rules.actions import FOLD, RAISE
from evaluator.rules.hand import NO_SEAT
from harness.histories.hand import HandHistory, Move
from harness.histories.notation import amount_text

FAULT_MARK = "[fault: "

_CARD_TEXTS = [card_text(card) for card in range(DECK)]
_BOARD_SIZES = (0, 3, 4, 5)


def write_phhs(hands: Iterable[HandHistory], file: TextIO) -> int:
    """Write hands as the tables [1], [2] and so on, and return how many there were."""
    count = 0
    for count, hand in enumerate(hands, 1):
        file.write(f"[{count}]\n{phh_text(hand)}\n")
    return count


def phh_text(hand: HandHistory) -> str:
    """One hand as a .phh file. Notes and faults are the commentary of their actions."""
    seats = list(hand.seats.values())

    def amounts(chips: Iterable[int]) -> str:
        return f"[{', '.join([amount_text(each, hand.decimals) for each in chips])}]"

    # A short stack is written with the whole of what it owed. But PHH readers take a big-blind
    # ante before the blind, and we after, so that ante is written as it was posted.
    owed = {hand.small_blind_seat: hand.small_blind, hand.big_blind_seat: hand.big_blind}
    blinds = [owed.get(seat.number, seat.blind) for seat in seats]
    antes = [seat.ante if hand.big_blind_ante else hand.ante for seat in seats]
    order = -1 if len(seats) == 2 else 1
    finishing = [seat.finishing_stack for seat in seats if seat.finishing_stack is not None]
    faults = [seat.fault for seat in seats]
    fields = {
        "variant": "'NT'",
        "ante_trimming_status": "false" if hand.big_blind_ante else "true",
        "antes": amounts(antes[::order]),
        "blinds_or_straddles": amounts(blinds[::order]),
        "min_bet": amount_text(hand.min_bet, hand.decimals),
        "starting_stacks": amounts(seat.starting_stack for seat in seats),
        "actions": _texts(_actions(hand)),
        "seats": [seat.number + 1 for seat in seats],
        "seat_count": hand.table_size,
        "players": _texts(seat.name for seat in seats),
        "finishing_stacks": amounts(finishing) if finishing else None,
        **own_fields(hand),
        "_button": hand.button + 1 if hand.button not in hand.seats else None,
        "_ante": hand.ante if max(antes) < hand.ante else None,
        "_faults": _texts(faults) if any(faults) else None,
    }
    return "".join([f"{key} = {value}\n" for key, value in fields.items() if value is not None])


def own_fields(hand: HandHistory) -> dict[str, Any]:
    """Where the hand stands in its run. A field that is None is not written."""
    dead_small_blind = hand.small_blind_seat == NO_SEAT and hand.small_blind
    return {
        "hand": hand.number,
        "level": hand.level + 1 if hand.players_left else None,
        "_game": hand.game,
        "_ids": [seat.id for seat in hand.seats.values()],
        "_deal": hand.deal if hand.deal != hand.number else None,
        "_players_left": hand.players_left or None,
        "_small_blind": hand.small_blind if dead_small_blind else None,
    }


def _actions(hand: HandHistory) -> Iterator[str]:
    players = {seat: f"p{place}" for place, seat in enumerate(hand.seats, 1)}
    holes = {number: _cards(seat.hole) or "????" for number, seat in hand.seats.items()}
    for seat, player in players.items():
        yield f"d dh {player} {holes[seat]}"
    street = 0
    for turn in hand.turns:
        if turn.street > street:
            street = turn.street
            yield _deal(hand, street)
        verb = "f" if turn.kind == FOLD else "cc"
        if turn.kind == RAISE:
            verb = f"cbr {amount_text(turn.amount, hand.decimals)}"
        yield f"{players[turn.seat]} {verb}{_commentary(turn)}"
    if hand.showdown:
        # A hand that is unknown in a pot that was settled must have been mucked.
        for seat in sorted(hand.live, key=lambda seat: not hand.seats[seat].hole):
            mucked = not hand.seats[seat].hole and hand.seats[seat].finishing_stack is not None
            yield f"{players[seat]} sm" if mucked else f"{players[seat]} sm {holes[seat]}"
    for later in range(street + 1, hand.street + 1):
        yield _deal(hand, later)


def _deal(hand: HandHistory, street: int) -> str:
    first, last = _BOARD_SIZES[street - 1], _BOARD_SIZES[street]
    return f"d db {_cards(hand.board[first:last]).ljust(2 * (last - first), '?')}"


def _commentary(turn: Move) -> str:
    if not (turn.note or turn.fault):
        return ""
    return " # " + f"{turn.note} {f'{FAULT_MARK}{turn.fault}]' if turn.fault else ''}".strip()


def _cards(cards: Iterable[int]) -> str:
    return "".join([_CARD_TEXTS[card] for card in cards])


def _texts(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_text, texts))}]"


def _text(text: str) -> str:
    if text.isprintable() and "'" not in text:
        return f"'{text}'"
    return json.dumps("".join(it if it.isprintable() else " " for it in text), ensure_ascii=False)
