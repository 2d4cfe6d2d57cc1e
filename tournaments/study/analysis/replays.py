"""Choosing the hands of a replay, from a run or from hand histories."""

import collections
import heapq
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from evaluator.errors import InputError
from evaluator.inputs import parse_count
from harness.histories import HandHistory, Seat
from harness.histories.files import sections_in
from harness.histories.reading import history_in
from harness.histories.rulings import Judge
from harness.histories.verifying import examine
from tournaments.running.store import Store
from tournaments.study.analysis.breakdowns import COSTLIEST
from tournaments.study.analysis.report import is_history, report
from tournaments.study.analysis.review.leaks import reviews_of, with_worths
from tournaments.study.analysis.selection import bot_named, hands

Titled = tuple[str, HandHistory]
Numbered = tuple[int, str, HandHistory]

_MOST_BEHIND = 10_000  # hands that one can step back to, from the one that a replay opens at


@dataclass(frozen=True)
class Replay:
    """Hands with their titles, read as they are needed. It opens at the one in place `start`.

    `single` says that just that one was asked for, and the others are there to step on to.
    """

    hands: Iterator[Titled]
    start: int = 0
    single: bool = False
    passed_over: list[str] = field(default_factory=list)  # a file's bad hands so far, and why

    def asked_for(self) -> Iterator[Titled]:
        return itertools.islice(self.hands, self.start, self.start + 1 if self.single else None)


def replay(
    source: str | Path,
    *,
    game: int | str | None = None,
    hand: int | str | None = None,
    bot: str | None = None,
    worst: bool = False,
    sample: int | str | None = None,
    all_games: bool = False,
) -> Replay:
    """One game of a run (the first, unless named), or those of a file or a folder of histories.

    hand:   open at this one: from 0 in a run's game, from 1 in a file, or by a site's number
    bot:    only the hands that this bot or player was dealt into
    worst:  the bot's costliest hands instead, as `report` finds them with `sample` or `all_games`
    """
    path = Path(source)
    if not worst and (all_games or sample is not None):
        raise InputError("--sample and --all say where to look for the worst hand: add --worst.")
    if worst and (game is not None or hand is not None):
        raise InputError("--worst chooses the game and the hand itself.")
    if is_history(path):
        if game is not None:
            raise InputError("--game is for a run. Choose among a file's hands with --hand.")
        return _of_file(path, hand, bot, worst)
    if worst:
        found = Replay(_costliest(path, bot, sample, all_games), single=True)
    else:
        game = 0 if game is None else parse_count(game, "game")
        played = ((it.number, _title(it), it) for it in hands(path, game, bot=bot, notes=True))
        wanted = None if hand is None else parse_count(hand, "hand")
        found = _opened_at(played, wanted, f"Game {game}", bot)
    reviews = reviews_of(path.parent if path.is_file() else path)
    return replace(found, hands=((title, with_worths(it, reviews)) for title, it in found.hands))


def _title(hand: HandHistory) -> str:
    return f"Game {hand.game}, hand {hand.number}"


def _opened_at(
    numbered: Iterator[Numbered], wanted: int | None, where: str, bot: str | None
) -> Replay:
    passed, first = collections.deque[Numbered](maxlen=_MOST_BEHIND), None
    for each in numbered:
        passed.append(each)
        first = first or each
        if wanted in (None, each[0]):
            titled = ((title, hand) for _, title, hand in itertools.chain(passed, numbered))
            return Replay(titled, len(passed) - 1, single=wanted is not None)
    whose = f" that '{bot}' was dealt into" if bot else ""
    if not first:
        raise InputError(f"{where} has no hand{whose}.")
    span = f"The first is {first[0]} and the last is {passed[-1][0]}."
    raise InputError(f"{where} has no hand {wanted}{whose}. {span}")


def _costliest(
    run: Path, bot: str | None, sample: int | str | None, all_games: bool
) -> Iterator[Titled]:
    with Store.open(run) as store:
        spec = store.spec()
    name = spec.entrants[0].name if bot is None else bot_named(spec, bot)
    made = report(run, bot=name, sample=sample, all_games=all_games)
    if name not in made.breakdowns or not made.breakdowns[name].costliest:
        raise InputError(" ".join(made.remarks) or f"{name} lost no hand in {made.source}.")
    for place, costly in enumerate(made.breakdowns[name].costliest, 1):
        # The report plays compiled bots at speed, which leaves out their notes.
        again = hands(run, costly.hand.game, notes=True)
        hand = next(each for each in again if each.number == costly.hand.number)
        yield f"{_title(hand)}, loss no. {place} of {name}", hand


def _of_file(path: Path, wanted: int | str | None, player: str | None, worst: bool) -> Replay:
    passed_over, judge, number = list[str](), Judge(), None
    if wanted is not None:
        every = enumerate(sections_in(path, []), 1) if len(str(wanted)) > 7 else ()
        found = (place for place, it in every if it.from_site and it.label == str(wanted))
        number = next(found, 0) or parse_count(wanted, "hand")

    def numbered() -> Iterator[Numbered]:
        is_any_read = False
        for place, section in enumerate(sections_in(path, passed_over), 1):
            if not (hand := history_in(finding := examine(section, judge), place - 1)):
                passed_over.append(str(finding.verdict))
                if place == number:
                    raise InputError(passed_over[-1])
            elif player is None or _seats_of(hand, player):
                label = f" (#{section.label})" * section.from_site
                yield place, f"{path.name}, hand {place}{label}", hand
            is_any_read |= hand is not None
        if passed_over and not is_any_read:
            raise InputError(passed_over[0])

    def loss(each: Numbered) -> float:
        return max(-seat.won for seat in _seats_of(each[2], player)) / (each[2].min_bet or 1)

    chosen = iter(heapq.nlargest(COSTLIEST, numbered(), key=loss)) if worst else numbered()
    opened = _opened_at(chosen, number, str(path), player)
    return Replay(opened.hands, opened.start, opened.single or worst, passed_over)


def _seats_of(hand: HandHistory, player: str | None) -> list[Seat]:
    name = player and player.casefold()
    return [seat for seat in hand.seats.values() if name in (None, seat.name.casefold())]
