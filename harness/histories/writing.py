"""Hand histories as PHH, and in PokerStars' text, which trackers and replayers read."""

import hashlib
import json
import re
import time
from collections.abc import Container, Iterable, Iterator
from typing import Any, TextIO

from evaluator import describe, evaluate
from evaluator.cards import DECK, card_text
from evaluator.rules.actions import FOLD, RAISE
from evaluator.rules.hand import NO_SEAT
from harness.bot.prompts import bracketed, opening_lines, play_lines
from harness.histories.hand import HandHistory, Move
from harness.histories.notation import amount_text
from harness.histories.sites import OUR_CHAT, SUMMARY

FAULT_MARK = "[fault: "

_CARD_TEXTS = [card_text(card) for card in range(DECK)]
_BOARD_SIZES = (0, 3, 4, 5)

_FIRST_SECOND = 1_577_836_800  # of 2020: trackers order hands by their times
_FOLDED = ("before Flop", "on the Flop", "on the Turn", "on the River")
_ROLES = (" (button)", " (small blind)", " (big blind)")
_TIGHT = (",", ":")  # without spaces, no reader finds an action in our chat
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_TO_TENS = str.maketrans("IVX", "XLC")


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


def write_stars(hands: Iterable[HandHistory], file: TextIO, crowds: Container[str] = ()) -> int:
    """Returns how many there were. `crowds` are the bots with several entries."""
    count = 0
    for count, hand in enumerate(hands, 1):
        text = "\n".join(_lines(hand, crowds))
        # Trackers drop a hand whose number they have seen, even from another run.
        number = int.from_bytes(hashlib.blake2b(text.encode()).digest()[:8]) % 10**15
        when = time.strftime("%Y/%m/%d %H:%M:%S", time.gmtime(_FIRST_SECOND + count))
        file.write(f"PokerStars Hand #{number}: {_game(hand)} - {when} ET\n{text}\n\n\n\n")
    return count


def _game(hand: HandHistory) -> str:
    blinds, level = f"({hand.small_blind}/{hand.big_blind})", hand.level + 1
    if not hand.players_left:
        return f" Hold'em No Limit {blinds}"
    roman = "C" * (level // 100) + _ONES[level // 10 % 10].translate(_TO_TENS) + _ONES[level % 10]
    return f"Tournament #{hand.game + 1}, Freeroll  Hold'em No Limit - Level {roman} {blinds}"


def _lines(hand: HandHistory, crowds: Container[str]) -> Iterator[str]:
    """No name can be taken for more of the text: each is made one word, unique at its table."""
    seats, given = hand.seats, [seat.name for seat in hand.seats.values()]
    words = [re.sub(r"[^\w.-]", "_", name) for name in given]
    names = {
        number: f"{word}[{seat.id}]" if seat.name in crowds or words.count(word) > 1 else word
        for word, (number, seat) in zip(words, seats.items(), strict=True)
    }
    table = f"{hand.game + 1} 1" if hand.players_left else f"Railbird {hand.game}"
    yield f"Table '{table}' {hand.table_size}-max Seat #{hand.button + 1} is the button"
    stacks = {number: seat.starting_stack for number, seat in seats.items()}
    posted = {number: (seat.ante, seat.blind) for number, seat in seats.items()}
    yield from opening_lines(hand, names, stacks, posted)
    yield from (f"Dealt to {names[n]} {bracketed(seat.hole)}" for n, seat in seats.items())
    ours = own_fields(hand) | {"_ante": hand.ante or None}
    ours["_names"] = given if given != list(names.values()) else None
    chat = json.dumps({key: it for key, it in ours.items() if it is not None}, separators=_TIGHT)
    yield OUR_CHAT + '"' + chat.replace(" ", "\\u0020") + '"'
    yield from _ending(hand, names, list(play_lines(hand, names, hand.turns, hand.big_blind)))


def _ending(hand: HandHistory, names: dict[int, str], play: list[str]) -> Iterator[str]:
    """A bet that nobody called goes back before the rest of the board is dealt."""
    paid, pot, seats = hand.paid, hand.pot, hand.seats
    if uncalled := sum(paid.values()) - pot:
        top = max(paid, key=lambda seat: paid[seat] - seats[seat].ante * hand.big_blind_ante)
        paid[top] -= uncalled
        place = len(hand.turns) + (hand.turns[-1].street if hand.turns else 0)
        play.insert(place, f"Uncalled bet ({uncalled}) returned to {names[top]}")
    yield from play
    won = {number: seat.won + paid[number] for number, seat in seats.items()}
    fates = {seat: f"collected ({chips})" for seat, chips in won.items()}
    fates |= {it.seat: f"folded {_FOLDED[it.street]}" for it in hand.turns if it.kind == FOLD}
    if hand.showdown:
        yield "*** SHOW DOWN ***"
        for seat in hand.live:
            hole, result = seats[seat].hole, f"won ({won[seat]})" if won[seat] else "lost"
            made = describe(evaluate(hole + hand.board))
            fates[seat] = f"showed {bracketed(hole)} and {result} with {made}"
            yield f"{names[seat]}: shows {bracketed(hole)} ({made})"
    yield from (f"{names[seat]} collected {chips} from pot" for seat, chips in won.items() if chips)
    yield from (SUMMARY, f"Total pot {pot} | Rake 0")
    if hand.board:
        yield f"Board {bracketed(hand.board)}"
    places = hand.button, hand.small_blind_seat, hand.big_blind_seat
    for seat in sorted(seats):
        held = "".join(role for role, at in zip(_ROLES, places, strict=True) if at == seat)
        yield f"Seat {seat + 1}: {names[seat]}{held} {fates[seat]}"
