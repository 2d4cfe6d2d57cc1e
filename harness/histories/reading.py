"""Files of PHH and of sites' text as hand histories."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from evaluator.errors import InputError, on_one_line
from evaluator.rules.actions import unpack_turn
from evaluator.rules.hand import MAX_SEATS, NO_CARD, NO_SEAT
from harness.histories.files import sections
from harness.histories.hand import HandHistory, Move, Seat
from harness.histories.notation import Transcript
from harness.histories.rulings import Judge, last_blind
from harness.histories.sites import SiteTranscript
from harness.histories.verifying import DIFFER, Examined, examine
from harness.histories.writing import FAULT_MARK


def read_histories(
    path: str | Path, on_error: Callable[[InputError], object] | None = None
) -> Iterator[HandHistory]:
    """The hands of a file of PHH or of a site's text, one at a time, as the rules play them out.

    Finishing stacks are after any rake, and None where the history leaves them in doubt. A hand
    that is illegal, unreadable or of another variant is an InputError, which is raised, or given
    to `on_error` if that is to pass over it.
    """
    judge, place = Judge(), -1
    for place, section in enumerate(sections(path)):
        finding = examine(section, judge)
        if hand := history_in(finding, place):
            yield hand
        elif on_error:
            on_error(InputError(str(finding.verdict)))
        else:
            raise InputError(str(finding.verdict))
    if place < 0:
        raise InputError(f"{path} holds no hands.")


def history_in(finding: Examined, place: int) -> HandHistory | None:
    """None if the hand could not be played. `place` is its number unless it gives one."""
    if not finding.judged:
        return None
    (hand, ruling), verdict = finding.judged, finding.verdict
    fields, players, numbers = hand.fields, len(hand.stacks), _seat_numbers(hand)
    from_site = isinstance(hand, SiteTranscript)
    names = _by_player(hand, "_names", str) or _by_player(hand, "players", str) or [""] * players
    ids = _by_player(hand, "_ids", int) or numbers
    faults = _by_player(hand, "_faults", str) or [""] * players
    holes, board = ruling.read("hole", 2 * players), tuple(ruling.read("board", 5))
    posted = zip(ruling.read("ante", players), ruling.read("blind", players), strict=True)
    seats = {}
    for player, (ante, blind) in enumerate(posted):
        hole = holes[2 * player], holes[2 * player + 1]
        name = on_one_line(names[player]) or f"p{player + 1}"
        seats[numbers[player]] = Seat(
            *(numbers[player], name, ids[player], hand.stacks[player]),
            ruling.ending[player] if ruling.ending else None,
            () if NO_CARD in hole else hole,
            *(ante, blind, on_one_line(faults[player])),
        )
    turns = []
    for action, word in zip(fields["actions"], ruling.turns.tolist(), strict=True):
        if word:
            street, player, kind, amount, all_in = unpack_turn(word)
            comment = "" if from_site else on_one_line(action.partition("#")[2])
            note, _, fault = comment.partition(FAULT_MARK)
            remarks = note.strip(), fault.removesuffix("]")
            turns.append(Move(street, numbers[player], kind, amount, all_in, *remarks))
    small, big = _blind_players(hand)
    button = _whole(fields, "_button", 0) - 1
    number, ante = _whole(fields, "hand", place), _whole(fields, "_ante", max(hand.antes))
    return HandHistory(
        game=_whole(fields, "_game", 0),
        number=number,
        seats=seats,
        table_size=min(max(_whole(fields, "seat_count", 0), max(numbers) + 1), MAX_SEATS),
        button=button if 0 <= button < MAX_SEATS and button not in seats else numbers[-1],
        small_blind_seat=NO_SEAT if small is None else numbers[small],
        big_blind_seat=NO_SEAT if big is None else numbers[big],
        small_blind=_whole(fields, "_small_blind", 0) if small is None else hand.blinds[small],
        big_blind=0 if big is None else hand.blinds[big],
        ante=ante,
        big_blind_ante=hand.antes_are_dead and max(ante, *hand.antes) > 0,
        board=board[: (*board, NO_CARD).index(NO_CARD)],
        turns=turns,
        deal=_whole(fields, "_deal", number),
        level=max(_whole(fields, "level", 1) - 1, 0),
        players_left=_whole(fields, "_players_left", 0),
        decimals=hand.decimals,
        caveat=verdict.reason if from_site or verdict.kind == DIFFER else "",
    )


def _blind_players(hand: Transcript) -> tuple[int | None, int | None]:
    """(small, big). Any later blind is a straddle, and a single one is the big blind."""
    posting = [player for player, blind in enumerate(hand.blinds) if blind > 0]
    if len(posting) < 2 or "_small_blind" in hand.fields:
        return None, posting[0] if posting else None
    if len(hand.blinds) == 2:
        return 1 - last_blind(hand), last_blind(hand)
    return posting[0], posting[1]


def _seat_numbers(hand: Transcript) -> list[int]:
    """The file's own, if they fit a table of ours and run clockwise."""
    given = [seat - 1 for seat in _by_player(hand, "seats", int) or ()]
    falls = sum(seat <= given[place - 1] for place, seat in enumerate(given))
    if falls == 1 and min(given) >= 0 and max(given) < MAX_SEATS:
        return given
    return list(range(len(hand.stacks)))


def _by_player(hand: Transcript, key: str, kind: type) -> list[Any] | None:
    given = hand.fields.get(key)
    fits = isinstance(given, list) and list(map(type, given)) == [kind] * len(hand.stacks)
    return given if fits else None


def _whole(fields: dict[str, Any], key: str, default: int) -> int:
    given = fields.get(key)
    return given if type(given) is int and 0 <= given < 2**60 else default
