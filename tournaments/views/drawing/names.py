"""Names cut to a width, so that each can still be told from the others."""

import os
from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size


def shortened(name: str, width: int) -> str:
    """One name alone, cut from the middle."""
    if cell_len(name) <= width:
        return name
    head, tail = _start(name, width // 2), _start(name[::-1], (width - 1) // 2)[::-1]
    return f"{head}…{tail}"


def cut_names(names: Sequence[str], width: int) -> list[str]:
    """Names that differ stay different, even if some must then be wider than `width`."""
    distinct = sorted(set(names))
    backwards = sorted(name[::-1] for name in distinct)
    heads, tails = _shared_starts(distinct), _shared_starts(backwards)
    cut = {name: _cut(name, heads[name], tails[name[::-1]], width) for name in distinct}
    while clashing := _clashing(cut):
        width += 1
        cut |= {name: _cut(name, heads[name], tails[name[::-1]], width) for name in clashing}
    return [cut[name] for name in names]


def _shared_starts(ordered: list[str]) -> dict[str, int]:
    """How much of its start each has in common with any other, in whole words or numbers."""
    found = {}
    for place, name in enumerate(ordered):
        others = [*ordered[max(place - 1, 0) : place], *ordered[place + 1 : place + 2]]
        starts = (os.path.commonprefix([name, it]) for it in others)  # noqa: RUF071
        shared = max(map(len, starts), default=0)
        while shared and _within_a_word(name, shared):
            shared -= 1
        found[name] = shared
    return found


def _within_a_word(name: str, at: int) -> bool:
    pair, around = name[at - 1 : at + 1], name[max(at - 2, 0) : at + 2]
    decimal = "." in pair and around.replace(".", "", 1).strip("=(), ").isdigit()
    return len(pair) == 2 and (pair.isalnum() or decimal)


def _cut(name: str, head: int, tail: int, width: int) -> str:
    """What it shares with others goes first: from its start, and then from its end."""
    if cell_len(name) <= width:
        return name
    tail = min(tail, max(len(name) - head - 1, 0))
    start, own, end = name[:head], name[head : len(name) - tail], name[len(name) - tail :]
    if not own:  # another begins with all of it
        return shortened(name, width)
    if (room := width - cell_len(own + end)) > 0 and start:
        return f"{_start(start, room - 1)}…{own}{end}"
    start = "…" * bool(start)
    if (room := width - cell_len(start + own)) > 0:
        return f"{start}{own}{_start(end, room - 1)}…"
    return start + shortened(own, max(width - len(start) - bool(end), 2)) + "…" * bool(end)


def _clashing(cut: dict[str, str]) -> list[str]:
    sharers = Counter(cut.values())
    return [name for name, short in cut.items() if sharers[short] > 1]


def _start(text: str, width: int) -> str:
    return set_cell_size(text, width).rstrip() if cell_len(text) > width else text
