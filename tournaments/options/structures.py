"""Blind structures: the named ones, the user's own, and blinds that never rise."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.support.errors import InputError, suggestion
from evaluator.support.reading import MAX_CHIPS, fold_key, parse_count, read_table
from harness.rules.stakes import Stakes
from tournaments.options import declared
from tournaments.options.declared import Option
from tournaments.options.reading import MAX_CHIPS_IN_PLAY, Options

MAX_LEVEL_HANDS = 10**9
MAX_LEVELS = 1000


class Level(NamedTuple):
    small_blind: int
    big_blind: int
    ante: int = 0

    def __str__(self) -> str:
        return "/".join(str(chips) for chips in (self if self.ante else self[:2]))

    def grown(self) -> "Level":
        """A quarter more, rounded up, and never more than all the chips in play."""
        return Level(*(min(chips - (-chips // 4), MAX_CHIPS_IN_PLAY) for chips in self))


_STANDARD = (
    Level(10, 20),
    Level(15, 30),
    Level(20, 40),
    Level(25, 50),
    Level(30, 60),
    Level(40, 80),
    Level(50, 100, 10),
    Level(60, 120, 15),
    Level(75, 150, 20),
    Level(100, 200, 25),
    Level(125, 250, 30),
    Level(150, 300, 40),
    Level(200, 400, 50),
    Level(250, 500, 60),
    Level(300, 600, 70),
    Level(350, 700, 85),
    Level(400, 800, 100),
)
NAMED = {
    "standard": _STANDARD,
    "turbo": _STANDARD[::2],
    "no-ante": tuple(level._replace(ante=0) for level in _STANDARD),
}


@dataclass(frozen=True)
class Structure:
    """The forced bets of every hand of a game. Hand h, from 0, is at level h // `level_hands`."""

    listed: tuple[Level, ...]
    level_hands: int = MAX_LEVEL_HANDS
    big_blind_ante: bool = False
    rises: bool = False

    @cached_property
    def levels(self) -> NDArray[np.int64]:
        """The listed levels, and if they rise, grown ones until the blinds exceed any stack."""
        levels = list(self.listed)
        while self.rises and (grown := levels[-1].grown()) != levels[-1]:
            levels.append(grown)
        return np.array(levels, np.int64)

    @property
    def first(self) -> Stakes:
        return self.stakes_at(0)

    def stakes_at(self, level: int) -> Stakes:
        small_blind, big_blind, ante = self.levels[min(level, len(self.levels) - 1)].tolist()
        return Stakes(small_blind, big_blind, ante, self.big_blind_ante and ante > 0)

    def __str__(self) -> str:
        if not self.rises:
            return str(self.first)
        pace = "hand" if self.level_hands == 1 else f"{self.level_hands:,} hands"
        return f"{self.first} rising every {pace}"


def read_structure(options: Options, option: Option = declared.STRUCTURE) -> Structure:
    """From `structure`, `level_hands` and `big_blind_ante`, or else fixed `blinds` and `ante`."""
    fixed = [it.name for it in (declared.BLINDS, declared.ANTE) if options.has(it)]
    if options.has(option):
        if fixed:
            raise InputError(f"structure sets the blinds and antes, so leave out {fixed[0]}.")
    elif option.default is None or "blinds" in fixed:
        if options.has(declared.LEVEL_HANDS):
            raise InputError("level_hands needs a structure: blinds are fixed without one.")
        stakes = options.stakes()
        level = Level(stakes.small_blind, stakes.big_blind, stakes.ante)
        return Structure((level,), big_blind_ante=stakes.big_blind_ante)
    elif fixed:
        raise InputError("ante goes with fixed blinds. A structure's level has its own: 50/100/10.")

    big_blind_ante = options.flag(declared.BIG_BLIND_ANTE)
    rows = options.read(
        option,
        lambda given: [list(level) for level in _levels(given, options.folder, big_blind_ante)],
    )
    level_hands = options.count(declared.LEVEL_HANDS, high=MAX_LEVEL_HANDS)
    return Structure(tuple(Level(*row) for row in rows), level_hands, big_blind_ante, rises=True)


def _levels(given: Any, folder: Path, big_blind_ante: bool) -> Sequence[Level]:
    if isinstance(given, str) and (named := NAMED.get(fold_key(given).replace("_", "-"))):
        if big_blind_ante:  # by custom, it is the size of the big blind
            named = tuple(it._replace(ante=it.big_blind) if it.ante else it for it in named)
        levels = list(named)
    else:
        levels = []
        for where, parts in _rows(given, folder):
            levels.append(_level(parts, where))
            if len(levels) > 1 and _falls(*levels[-2:]):
                raise InputError(f"{where} falls, from {levels[-2]} to {levels[-1]}.")
    if not 0 < len(levels) <= MAX_LEVELS:
        raise InputError(f"structure needs 1 to {MAX_LEVELS:,} levels, not {len(levels):,}.")
    if big_blind_ante and not (levels[0].big_blind and any(level.ante for level in levels)):
        raise InputError("big_blind_ante needs a structure with big blinds and antes.")
    return levels


def _rows(given: Any, folder: Path) -> Iterator[tuple[str, Any]]:
    """Each level as it was written, after its name in a message."""
    if isinstance(given, str) and is_written_out(given):
        # A comma inside an amount, as in 500/1,000, does not end a level.
        text = re.sub(r"\s*/\s*", "/", given)
        ends = r"[;\s]+|,(?!\d{3}(?:[,;\s]|$))(?!0\d\d)"
        given = [level.strip(",") for level in re.split(ends, text) if level.strip(",")]
    if isinstance(given, str | os.PathLike):
        path = folder / os.path.expanduser(given)  # noqa: PTH111 (Path's raises for an unknown user)
        if not path.suffix and not path.exists():
            raise InputError(
                f"structure must be {', '.join(NAMED)}, levels such as 10/20,15/30/5, or a CSV "
                f"file, not '{given}'.{suggestion(str(given), NAMED)}"
            )
        for row in read_table(path, ("small_blind", "big_blind"), ("ante", "level")):
            if any("break" in cell.lower() for cell in row.values()):
                continue
            ante = row.count("ante") if row["ante"].strip("-–") else 0
            yield (
                row.where("the structure"),
                (row.count("small_blind"), row.count("big_blind"), ante),
            )
    elif isinstance(given, list | tuple | np.ndarray):
        for number, level in enumerate(given, 1):
            yield f"structure: level {number}", level
    else:
        raise InputError(f"structure must be a name, a list of levels or a file, not {given!r}.")


def is_written_out(text: str) -> bool:
    """Whether an option's text is the amounts themselves, and not a name or a file's."""
    return not re.match(r"\s*([^\d\s.+-]|\.\D)|.*\.[a-zA-Z]{2,}\s*$", text)


def _level(given: Any, where: str) -> Level:
    parts = given.split("/") if isinstance(given, str) else given
    if isinstance(parts, dict) and parts.keys() - {"ante"} == {"small_blind", "big_blind"}:
        parts = Level(**parts)
    if not isinstance(parts, list | tuple | np.ndarray) or len(parts) not in (2, 3):
        raise InputError(f"{where} must be small/big or small/big/ante, not {given!r}.")
    level = Level(*(parse_count(chips, where, high=MAX_CHIPS) for chips in parts))
    try:
        Stakes(*level)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return level


def _falls(earlier: Level, later: Level) -> bool:
    """An ante may fall only as the blinds rise."""
    return later < earlier or later.big_blind < earlier.big_blind
