"""A few hands for each version's page, from the first games that it plays."""

import dataclasses
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from evaluator import card_text
from harness.bot.wording import STREET_NAMES
from harness.histories import HandHistory
from harness.histories.recorder import read_records
from tournaments.running.store import Store
from tournaments.study.analysis.steps import board_on
from tournaments.views.hands.replay import HandPanel

_RIVALS = 3  # against whom a version's games are recorded
_SHOWN = 2  # of its best hands, and of its worst
_MOST_HANDS = 200_000


def games_to_record(pairs: Sequence[Sequence[int]], new: Collection[int]) -> int:
    """How many of a run's first games it takes for each of `new` to have met a few rivals."""
    firsts = ([at for at, pair in enumerate(pairs, 1) if it in pair][:_RIVALS] for it in new)
    return max(itertools.chain(*firsts), default=0)


def few_hands(store: Store, bots: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    """The best and the worst of each of these bots. No bot is run."""
    kept: dict[int, list[tuple[int, HandHistory]]] = {bot: [] for bot in bots}
    for hand in itertools.islice(_recorded(store), _MOST_HANDS if bots else 0):
        for seat in (it for it in hand.seats.values() if it.id in kept):
            ranked = sorted([*kept[seat.id], (seat.won, hand)], key=lambda it: -it[0])
            kept[seat.id] = ranked[:_SHOWN] + ranked[_SHOWN:][-_SHOWN:]
    return {bot: [_story(hand, bot) for _, hand in found] for bot, found in kept.items()}


def _recorded(store: Store) -> Iterator[HandHistory]:
    spec = store.spec()
    names = [entrant.name for entrant in spec.entrants]
    first = range(min(spec.record_first, store.progress().games))
    for games, is_recorded in store.split_by_record(first):
        for records in store.recorded(games) if is_recorded and games else ():
            yield from read_records(records, names, games)


def _story(hand: HandHistory, bot: int) -> dict[str, Any]:
    """As that bot saw it, and with none of the bots' own words."""
    turns = [turn._replace(note="", fault="") for turn in hand.turns]
    panel = HandPanel(dataclasses.replace(hand, turns=turns), "")
    streets: list[dict[str, Any]] = []
    for step in panel.steps:
        if step.move:
            streets[-1]["turns"] += [line.plain.strip() for line in panel.lines(step)]
        elif step.event != "end":
            board = list(map(card_text, board_on(hand, step.street)))
            name = STREET_NAMES[step.street].title()
            streets.append({"name": name, "board": board, "pot": step.pot, "turns": []})
    shown = hand.live if hand.showdown else ()
    seats = [
        {"name": it.name, "position": hand.position(it.number), "won": it.won}
        | {"cards": list(map(card_text, it.hole)) if it.id == bot or it.number in shown else []}
        for it in sorted(hand.seats.values(), key=lambda it: it.id != bot)
    ]
    return {"seats": seats, "streets": streets}
