"""One tournament as it goes: a screen that redraws on a terminal, and plain lines in a pipe."""

import collections
import functools
import heapq
import itertools
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from tournaments.contests.options import declared
from tournaments.study.analysis.rounds import Finish, Round
from tournaments.views.drawing import felt
from tournaments.views.drawing.felt import cards_view
from tournaments.views.drawing.figures import compact, height_bar
from tournaments.views.drawing.names import cut_names
from tournaments.views.hands.replay import HandPanel
from tournaments.views.terminal.progress import BY_HAND

Item = TypeVar("Item")

_LEADERS = 8
_NAME = 16
_ENDING_STEPS = 3  # how long the end of a followed hand stays
_LINES_AROUND_TABLES = _LEADERS + 8


def show_tournament(console: Console, rounds: Iterable[Round], pace: float | None = None) -> None:
    """`pace` is for a round, or a step of a followed hand. Without it a pipe does not wait."""
    if not console.is_terminal or console.is_dumb_terminal:
        for line in _in_words(_paced(rounds, pace or 0)):
            console.print(line, soft_wrap=True)
        return
    pictures = _pictures(rounds, console)
    first = next(pictures)  # any wait for it is announced on the ordinary screen
    with Live(console=console, **BY_HAND) as live:
        seconds = declared.PACE.default if pace is None else pace
        for picture in _paced(itertools.chain([first], pictures), seconds):
            live.update(picture, refresh=True)
    console.print()


def _paced(items: Iterable[Item], pace: float) -> Iterator[Item]:
    due = time.monotonic()
    for item in items:
        time.sleep(max(due - time.monotonic(), 0))
        due = time.monotonic() + pace
        yield item


def _in_words(rounds: Iterable[Round]) -> Iterator[Text]:
    before = None
    for now in rounds:
        if now.hand and now.followed is not None:
            panel, name = HandPanel(now.hand, f"Hand {now.number:,}"), now.names[now.followed]
            (hole,) = (it.hole for it in now.hand.seats.values() if it.id == now.followed)
            yield Text.assemble(panel.heading(), f". {name} has ", cards_view(hole))
            yield from (line for step in panel.steps for line in panel.lines(step))
        yield from _news(before, now, brief=False)
        before = now


def _pictures(rounds: Iterable[Round], console: Console) -> Iterator[RenderableType]:
    """The followed table for as long as there is one, and otherwise the whole field."""
    latest: collections.deque[Text] = collections.deque(maxlen=_LEADERS)
    before = None
    for now in rounds:
        if before and now.hand and now.followed is not None:
            panel, story = HandPanel(now.hand, f"Hand {now.number:,}"), list[Text]()
            chips = before.chips[now.followed]
            place = _ordinal(1 + sum(it > chips for it in before.chips))
            name = _name(now, now.followed, _NAME)
            standing = Text(f"{_field(before)}. {name} is {place} in chips.")
            room = max(console.height - felt.HEIGHT - 5, 1)
            for step in panel.steps:
                story += panel.lines(step)
                table, last_news = panel.felt(step, now.followed), list(latest)[-1:]
                picture = Group(panel.heading(), standing, *last_news, table, *story[-room:])
                yield from [picture] * (_ENDING_STEPS if step.event == "end" else 1)
        latest.extend(_news(before, now, brief=True))
        if not (now.hand and now.left):
            yield screen(now, latest, console.width, console.height)
        before = now


def _news(before: Round | None, now: Round, brief: bool) -> Iterator[Text]:
    if before is None or now.level != before.level:
        yield Text(f"Level {now.level + 1}: {now.stakes}", "yellow")
        if before and not brief:
            leaders = (f"{now.names[it]} {before.chips[it]:,}" for it in _leaders(before, 3))
            yield Text(f"  {_field(before)}. Leaders: {', '.join(leaders)}")
    for finish in now.finishes:
        line = _finish(now, finish, _NAME if brief else 40)
        yield line if brief else Text(f"Hand {now.number}: ") + line
    if before is None or not now.left:
        return
    if now.left <= now.paid_places < before.left:
        yield Text("Everyone left is in the money", "green")
    broken = sorted(before.tables.keys() - now.tables.keys())
    if broken and len(now.tables) == 1:
        yield Text("Final table: the seats are redrawn", "bold cyan")
    elif broken:
        which = f"Table {broken[0]} breaks" if len(broken) == 1 else f"{len(broken):,} tables break"
        yield Text(f"{which}, leaving {len(now.tables):,}", "cyan")


def _finish(now: Round, finish: Finish, name_width: int) -> Text:
    name, place = _name(now, finish.entry, name_width), finish.place
    verb = "disqualified," if finish.disqualified else "ties for" if finish.tied else "out in"
    if verb == "out in" and not now.left and now.chips[finish.entry]:
        verb = "finishes"  # at the cap on hands, or as the winner
    what = "wins" if (verb, place) == ("finishes", 1) else f"{verb} {_ordinal(place)}"
    prize = f", paid {finish.prize:.{1 if finish.prize > 0.001 else 3}%}" if finish.prize else ""
    return Text.assemble((f"{name} {what}", "bold" if place == 1 else ""), (prize, "green"))


def _name(now: Round, entry: int, width: int) -> str:
    name = now.names[entry]
    return name if len(name) <= width else _cut(tuple(now.names), width)[entry]


_cut = functools.lru_cache(maxsize=2)(cut_names)


def _ordinal(place: int) -> str:
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{'th' if place % 100 in (11, 12, 13) else suffix}"


def _field(now: Round) -> str:
    tables = "one table" if len(now.tables) == 1 else f"{len(now.tables):,} tables"
    return f"{now.left:,} of {len(now.names):,} left at {tables}" if now.left else "Finished"


def _leaders(now: Round, count: int) -> list[int]:
    best = heapq.nlargest(count, range(len(now.chips)), key=now.chips.__getitem__)
    return [entry for entry in best if now.chips[entry]]


def screen(now: Round, news: Iterable[Text], width: int, height: int) -> RenderableType:
    """The level, the tables, and the chip leaders beside the latest news."""
    heading = Text.assemble((f"Level {now.level + 1}", "bold yellow"), f"  {now.stakes}")
    heading.append(f"  hand {now.number:,}", "dim")
    summary = f"{_field(now)}. Places paid: {now.paid_places:,}."
    if now.left:
        summary += f" Average stack: {compact(sum(now.chips) / now.left)}."
    if len(now.tables) == 1:
        (seats,) = now.tables.values()
        rows = [(number, it) for number, it in enumerate(seats, 1) if it is not None]
        return Group(heading, Text(summary), Text(), _stacks(now, "seat", rows, news, width))
    tables = _tables(now, width, max(height - _LINES_AROUND_TABLES, 1))
    leaders = _stacks(now, "#", list(enumerate(_leaders(now, _LEADERS), 1)), news, width)
    return Group(heading, Text(summary), Text(), *tables, Text(), leaders)


def _stacks(
    now: Round, label: str, rows: list[tuple[int, int]], news: Iterable[Text], width: int
) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(label, justify="right", style="dim")
    table.add_column("chip leaders" if label == "#" else "player", style="bold", width=_NAME)
    table.add_column("chips", justify="right", width=5)
    table.add_column("bb", justify="right", width=5)
    room = max(width - len(label) - _NAME - 18, 1)
    table.add_column("latest", no_wrap=True, overflow="ellipsis", max_width=room)
    for row, line in itertools.zip_longest(rows, news):
        cells: list[str | Text] = [""] * 4
        if row:
            number, entry = row
            name, chips = Text(_name(now, entry, _NAME)), now.chips[entry]
            cells = [str(number), name, compact(chips), compact(chips / now.stakes.unit)]
        table.add_row(*cells, line)
    return table


def _tables(now: Round, width: int, most_lines: int) -> Iterator[Text]:
    """A table is a bar for each seat's stack, against the largest, or a dot for an empty seat."""
    largest, digits = max(*now.chips, 1), len(str(max(now.tables, default=0)))
    seats = max(map(len, now.tables.values()), default=0)
    across = max((width + 2) // (digits + seats + 3), 1)
    shown = list(now.tables.items())[: across * most_lines]

    def bar(entry: int | None) -> tuple[str, str]:
        if entry is None:
            return "·", "dim"
        chips = now.chips[entry]
        return height_bar(chips, largest), "yellow" if chips == largest else "cyan"

    for first in range(0, len(shown), across):
        yield Text("  ").join(
            Text.assemble((f"{number:{digits}} ", "dim"), *map(bar, plan))
            for number, plan in shown[first : first + across]
        )
    if len(shown) < len(now.tables):
        yield Text(f"... and {len(now.tables) - len(shown):,} more tables", "dim")
