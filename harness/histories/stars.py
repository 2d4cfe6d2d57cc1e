"""A run's hands in the text that PokerStars writes, which trackers and replayers read."""

import hashlib
import json
import re
import time
from collections.abc import Container, Iterable, Iterator
from typing import TextIO

from evaluator import describe, evaluate
from evaluator.rules.actions import FOLD
from harness.bot.prompts import bracketed, opening_lines, play_lines
from harness.histories.hand import HandHistory
from harness.histories.sites import OUR_CHAT, SUMMARY
from harness.histories.writing import own_fields

_FIRST_SECOND = 1_577_836_800  # of 2020: trackers order hands by their times
_FOLDED = ("before Flop", "on the Flop", "on the Turn", "on the River")
_ROLES = (" (button)", " (small blind)", " (big blind)")
_TIGHT = (",", ":")  # without spaces, no reader finds an action in our chat
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_TO_TENS = str.maketrans("IVX", "XLC")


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
