"""A run's hands, and the filters that choose among them."""

import contextlib
import heapq
import itertools
import re
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from evaluator.errors import InputError, suggestion
from evaluator.inputs import parse_count, parse_number
from harness.histories.hand import STAGES, HandHistory, Seat
from harness.histories.recorder import read_records
from tournaments.running.replayer import replayer_if_needed
from tournaments.running.spec import Spec
from tournaments.running.store import Store

Games: TypeAlias = int | str | Iterable[int] | None

MAX_LOSSES = 100_000


def hands(
    run: str | Path,
    game: Games = None,
    *,
    bot: str | None = None,
    street: str | int | None = None,
    min_pot: int | str | None = None,
    max_pot: int | str | None = None,
    faults: bool = False,
    losses: int | str | None = None,
    limit: int | str | None = None,
    notes: bool = False,
) -> Generator[HandHistory, None, None]:
    """The hands of a run, in the order of play, in memory that does not grow with it.

    They are the recorded ones if the run has them. Otherwise each game is played again and
    checked first: a changed bot is an InputError, and one that does not repeat is NotRepeatable.
    A run that is still going gives the games that it had stored when this was called.

    game:     a number from 0, several, a range, or text such as "3,10-19"
    bot:      hands that this bot was dealt into; `faults` and `losses` then mean its own
    street:   hands that reached "flop", "turn", "river" or "showdown"
    min_pot, max_pot: in chips, or in the hand's big blinds as "50bb"
    faults:   hands with a fault
    losses:   only this many, in which a seat lost the most chips, the largest loss first
    limit:    stop after this many
    notes:    run compiled bots as plain Python, which is slower but keeps their notes
    """
    with Store.open(run) as store:
        spec = store.spec()
        stretches = game_ranges(game, store.progress().games)
    name = None if bot is None else bot_named(spec, bot)
    tests: list[Callable[[HandHistory], Any]] = []
    if name is not None:
        tests.append(lambda hand: _seats_of(hand, name))
    if street is not None:
        tests.append(_reached(street))
    if min_pot is not None:
        low = _chips(min_pot, "min_pot")
        tests.append(lambda hand: hand.pot >= low(hand))
    if max_pot is not None:
        high = _chips(max_pot, "max_pot")
        tests.append(lambda hand: hand.pot <= high(hand))
    if faults:
        tests.append(lambda hand: any(name in (None, hand.seats[at].name) for at, _ in hand.faults))
    most = None if limit is None else parse_count(limit, "hands", low=1)
    worst = None if losses is None else parse_count(losses, "losses", low=1, high=MAX_LOSSES)

    def loss(hand: HandHistory) -> int:
        return max(-seat.won for seat in _seats_of(hand, name))

    def chosen() -> Generator[HandHistory, None, None]:
        with contextlib.closing(_every_hand(run, spec, stretches, faults, notes)) as every:
            found: Iterable[HandHistory] = every
            for test in tests:
                found = filter(test, found)
            if worst:
                found = [it for it in heapq.nlargest(worst, found, key=loss) if loss(it) > 0]
            yield from itertools.islice(found, most)

    return chosen()


def game_ranges(games: Games, stored: int) -> list[range]:
    """The chosen games as rising ranges that do not overlap."""
    if games is None:
        return [range(stored)] if stored else []
    if isinstance(games, str):
        ranges = [_game_range(part) for part in games.split(",")]
    elif isinstance(games, range) and games.step == 1:
        ranges = [games] if games else []
    else:
        given = games if isinstance(games, Iterable) else [games]
        ranges = [range(game, game + 1) for game in (parse_count(it, "game") for it in given)]
    merged: list[range] = []
    for each in sorted(ranges, key=lambda each: each.start):
        if each.start < 0 or each.stop > stored:
            has = f"games 0 to {stored - 1:,}" if stored else "no games yet"
            missing = each.start if each.start < 0 else each.stop - 1
            raise InputError(f"game: there is no game {missing:,}. The run has {has}.")
        if merged and each.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(each.stop, merged[-1].stop))
        else:
            merged.append(each)
    return merged


def bot_named(spec: Spec, given: str) -> str:
    """A bot's name as the standings spell it."""
    names = spec.format.names
    alike = [name for name in names if name.casefold() == given.strip().casefold()]
    if given not in names and len(alike) != 1:
        raise InputError(
            f"bot: the run has no '{given}'.{suggestion(given, names)} "
            f"Its bots are: {', '.join(names)}."
        )
    return given if given in names else alike[0]


def _game_range(text: str) -> range:
    ends = re.fullmatch(r"\s*(0|[1-9]\w*)\s*(?:(?:-|–|\.\.)\s*(\w+)\s*)?", text)
    if ends:
        first, last = parse_count(ends[1], "game"), parse_count(ends[2] or ends[1], "game")
        if first <= last:
            return range(first, last + 1)
    raise InputError(
        f"game: cannot read '{text[:40]}'. Write 7, or 10-19, or 3,10-19, with no comma inside "
        "a number."
    )


def _every_hand(
    run: str | Path, spec: Spec, stretches: list[range], only_faults: bool, notes: bool
) -> Generator[HandHistory, None, None]:
    names = spec.format.entry_names
    with Store.open(run) as store, replayer_if_needed(store, plain=notes) as replayer:
        if only_faults:
            stretches = [part for games in stretches for part in store.games_near_faults(games)]
        for games, recorded in itertools.chain(*map(store.split_by_record, stretches)):
            for records in store.recorded(games) if recorded else replayer().records(games):
                yield from read_records(records, names, games)


def _seats_of(hand: HandHistory, name: str | None) -> list[Seat]:
    return [seat for seat in hand.seats.values() if name in (None, seat.name)]


def one_of(option: str, given: str, known: tuple[str, ...]) -> str:
    if (word := given.strip().lower()) not in known:
        raise InputError(
            f"{option}: there is no '{given}'.{suggestion(word, known)} "
            f"Choose from: {', '.join(known)}."
        )
    return word


def _reached(street: str | int) -> Callable[[HandHistory], bool]:
    word = str(street).strip().lower().replace("pre-", "pre")
    by_number = {str(stage): name for stage, name in enumerate(STAGES)}
    stage = STAGES.index(by_number.get(word) or one_of("street", word, STAGES))
    return lambda hand: hand.showdown if STAGES[stage] == "showdown" else hand.street >= stage


def _chips(given: int | str, option: str) -> Callable[[HandHistory], float]:
    """An amount in big blinds is reckoned at each hand's own level."""
    number, in_blinds = re.subn(r"(?i)bbs?\s*$", "", str(given))
    amount = parse_number(number, option)
    if amount < 0:
        raise InputError(f"{option}: a pot cannot be negative, as {given} is.")
    return lambda hand: amount * hand.min_bet if in_blinds else amount
