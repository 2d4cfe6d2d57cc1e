"""A structure's levels as people write them: in a line of text, or in a card room's table."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from evaluator.errors import InputError
from evaluator.inputs import Columns, Row, read_table, settled_mark, without_currency

_COLUMNS = Columns(
    (),
    ("small_blind", "big_blind", "blinds", "ante", "big_blind_ante", "level"),
    spellings={
        "small_blind": ("sb", "small", "small blinds", "small blind (sb)"),
        "big_blind": ("bb", "big", "big blinds", "big blind (bb)"),
        "blinds": (
            *("sb/bb", "sb / bb", "small/big", "small / big", "small/big blind", "blinds (sb/bb)"),
            *("blinds (sb / bb)", "sb/bb/ante", "blinds/ante", "blinds (ante)", "blind"),
        ),
        "ante": ("antes",),
        "big_blind_ante": ("bb ante", "bb antes", "bba", "big blind antes", "ante (bba)"),
        "level": ("levels", "lvl", "lv", "level #", "level no", "round", "#", "no"),
    },
    skipped=(
        *("time", "length", "duration", "minutes", "mins", "min", "level time", "level length"),
        *("level duration", "start", "start time", "elapsed", "elapsed time", "total time", "day"),
    ),
    telling=("ante", "antes", "hands", "straddle"),
)
_PAUSE = re.compile(
    r"break|pause|dinner|(?:colou?r|chip|race)[\s-]?(?:up|off|out|race)|remove"
    r"|end of|registration|\bday ?\d",
    re.IGNORECASE,
)
_AMOUNT_FIRST = re.compile(r"(?:level ?)?\d++(?![ -]?m)", re.IGNORECASE)  # and not '15 min break'
_NO_ANTE = re.compile(r"[-‐–—−]*|none|no ante|n/?a", re.IGNORECASE)
# Each is rewritten as a slash, in text that has single spaces.
_AMOUNT = r"([$€£]?\d[\d.,]{0,20}+[km]?)"
_SPELLINGS = (
    (r" ?/ ?", "/"),
    (rf" ?\((?:ante:? ?)?{_AMOUNT}(?: ante)?\)", r"/\1"),
    (r",? ante:? ?(?=[$€£]?\d)", "/"),
)
_DASH = r"(?<=[\dkm]) ?[-–—] ?(?=[$€£]?\d)"
# A comma inside an amount, as in 500/1,000, does not end a level.
_BETWEEN_LEVELS = r"[; ]+|,(?!\d{3}(?:[,; ]|$))(?!0\d\d)"


class WrittenLevels(NamedTuple):
    levels: list[tuple[str, Any]]  # each after its name in a message
    big_blind_ante: bool = False  # whether a table's heading gives the antes to the big blind


def with_slashes(text: str) -> str:
    """100-200, 100 / 200 (25) and 100/200 ante 25, in our own spelling."""
    text = " ".join(text.split())
    for pattern, replacement in (*[(_DASH, "/")] * ("/" not in text), *_SPELLINGS):
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def levels_in(text: str) -> list[str]:
    levels = (level.strip(",") for level in re.split(_BETWEEN_LEVELS, with_slashes(text)))
    return list(filter(None, levels))


def read_blind_table(path: Path) -> WrittenLevels:
    rows = read_table(path, _COLUMNS)
    blinds = rows[0].given & {"small_blind", "big_blind", "blinds"}
    if blinds not in ({"small_blind", "big_blind"}, {"blinds"}):
        raise InputError(
            f"{path} needs either the columns small blind and big blind, or the one column blinds."
        )
    rows = [row for row in rows if not _is_pause(row)]
    if "blinds" in blinds:
        rows = list(_split_blinds(rows))
    antes = [[_ante(row, it) for row in rows] for it in ("ante", "big_blind_ante")]
    if all(map(any, antes)):
        raise InputError(f"{path} has both antes and big-blind antes. A structure has one kind.")
    levels = [
        (row.where("the structure"), [row.count("small_blind"), row.count("big_blind"), max(ante)])
        for row, *ante in zip(rows, *antes, strict=True)
    ]
    return WrittenLevels(levels, any(antes[1]))


def _is_pause(row: Row) -> bool:
    """A break, a colour-up or the like. A level that only mentions one is still a level."""
    if not _PAUSE.search(row.text):
        return False
    if any(_PAUSE.search(cell) and not _AMOUNT_FIRST.match(cell) for cell in row.cells.values()):
        return True
    blinds = [row["small_blind"], row["big_blind"]]
    if "blinds" in row.given:
        blinds = with_slashes(row["blinds"]).split("/")[:2]
    amounts = [
        it for it in blinds if re.fullmatch(r"[\d.,' \xa0\u202f]+[kKmM]?", without_currency(it))
    ]
    return len(amounts) < 2 or not re.search("[1-9]", amounts[1])


def _split_blinds(rows: list[Row]) -> Iterator[Row]:
    """As though each amount in a cell such as 100/200/25 had its own column."""
    amounts = [with_slashes(row["blinds"]).split("/") for row in rows]
    mark = settled_mark(
        it for row, each in zip(rows, amounts, strict=True) for it in (*each, *row.cells.values())
    )
    for row, each in zip(rows, amounts, strict=True):
        with_ante = len(each) == 3 and not row.given & {"ante", "big_blind_ante"}
        if len(each) != 2 and not with_ante:
            raise InputError(
                f"{row.where('blinds')} must be small/big, such as 100/200, "
                f"not '{row['blinds'][:40]}'."
            )
        cells = dict(zip(("small_blind", "big_blind", "ante"), each, strict=False))
        yield dataclasses.replace(row, cells=row.cells | cells, decimal_mark=mark)


def _ante(row: Row, column: str) -> int:
    return 0 if _NO_ANTE.fullmatch(row[column]) else row.count(column)
