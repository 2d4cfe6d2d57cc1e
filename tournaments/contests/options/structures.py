"""Blind structures: the named ones, the user's own, and blinds that never rise."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluator.errors import InputError, suggestion
from evaluator.inputs import MAX_CHIPS, fold_key, parse_count, without_currency
from evaluator.rules.stakes import Stakes
from tournaments.contests.options import declared
from tournaments.contests.options.declared import Option
from tournaments.contests.options.levels import (
    WrittenLevels,
    levels_in,
    read_blind_table,
    with_slashes,
)
from tournaments.contests.options.reading import MAX_CHIPS_IN_PLAY, Options

MAX_LEVEL_HANDS = 10**9
MAX_LEVELS = 1000
_LEVELS_SHOWN = 3


class Level(NamedTuple):
    small_blind: int
    big_blind: int
    ante: int = 0

    def __str__(self) -> str:
        return "/".join(str(chips) for chips in (self if self.ante else self[:2]))

    def grown(self) -> "Level":
        """A quarter more, rounded up, and never more than all the chips in play."""
        return Level(*(min(chips - (-chips // 4), MAX_CHIPS_IN_PLAY) for chips in self))


_STANDARD = tuple(
    Level(*map(int, level.split("/")))
    for level in levels_in(
        "10/20 15/30 20/40 25/50 30/60 40/80 50/100/10 60/120/15 75/150/20 100/200/25 125/250/30 "
        "150/300/40 200/400/50 250/500/60 300/600/70 350/700/85 400/800/100"
    )
)
NAMED = {
    "standard": _STANDARD,
    "turbo": _STANDARD[::2],
    "hyper": _STANDARD[::3],
    "no-ante": tuple(level._replace(ante=0) for level in _STANDARD),
}


@dataclass(frozen=True)
class Structure:
    """The forced bets of a game. Hand h, from 0, is at level `start` + h // `level_hands`."""

    listed: tuple[Level, ...]
    level_hands: int = MAX_LEVEL_HANDS
    big_blind_ante: bool = False
    rises: bool = False
    start: int = 0

    @classmethod
    def fixed(cls, stakes: Stakes) -> "Structure":
        level = Level(stakes.small_blind, stakes.big_blind, stakes.ante)
        return cls((level,), big_blind_ante=stakes.big_blind_ante)

    @cached_property
    def levels(self) -> NDArray[np.int64]:
        """The listed levels, and if they rise, grown ones until the blinds exceed any stack."""
        levels = list(self.listed)
        while self.rises and (grown := levels[-1].grown()) != levels[-1]:
            levels.append(grown)
        return np.array(levels, np.int64)

    @property
    def first(self) -> Stakes:
        return self.stakes_at(self.start)

    def stakes_at(self, level: int) -> Stakes:
        small_blind, big_blind, ante = self.levels[min(level, len(self.levels) - 1)].tolist()
        return Stakes(small_blind, big_blind, ante, self.big_blind_ante and ante > 0)

    def __str__(self) -> str:
        if not self.rises:
            return str(self.first)
        pace = "hand" if self.level_hands == 1 else f"{self.level_hands:,} hands"
        if self.start:
            return f"from level {self.start + 1}, {self.first} rising every {pace}"
        if any(self.listed == _named(name, self.big_blind_ante) for name in NAMED):
            return f"{self.first} rising every {pace}"
        first = ", ".join(map(str, self.listed[:_LEVELS_SHOWN]))
        more = len(self.listed) - _LEVELS_SHOWN
        text = f"blinds {first}{f' and {more:,} more,' * (more > 0)} rising every {pace}"
        if not any(level.ante for level in self.listed):
            return text
        return f"{text}, {'the big blind antes' if self.big_blind_ante else 'everyone antes'}"


def read_structure(options: Options, option: Option = declared.STRUCTURE) -> Structure:
    """From `structure`, `level_hands` and `big_blind_ante`, or else fixed `blinds` and `ante`."""
    fixed = [it.name for it in (declared.BLINDS, declared.ANTE) if options.has(it)]
    if options.has(option):
        if fixed:
            raise InputError(f"structure sets the blinds and antes, so leave out {fixed[0]}.")
    elif option.default is None or "blinds" in fixed:
        for needless in filter(options.has, (declared.LEVEL_HANDS, declared.START_LEVEL)):
            raise InputError(f"{needless.name} needs a structure: blinds are fixed without one.")
        return Structure.fixed(options.stakes())
    elif fixed:
        raise InputError("ante goes with fixed blinds. A structure's level has its own: 50/100/10.")

    given = options.read(option, lambda it: _name_or_levels(it, options.folder))
    by_heading = isinstance(given, WrittenLevels) and given.big_blind_ante
    big_blind_ante = options.flag(declared.BIG_BLIND_ANTE.but(default=by_heading))
    if by_heading and not big_blind_ante:
        raise InputError("The structure's table has a big-blind ante, but big_blind_ante is false.")
    levels = _named(given, big_blind_ante) if isinstance(given, str) else _checked(given.levels)
    if big_blind_ante and not (levels[0].big_blind and any(level.ante for level in levels)):
        raise InputError("big_blind_ante needs a structure with big blinds and antes.")
    options.resolved[option.name] = [list(level) for level in levels]
    level_hands = options.count(declared.LEVEL_HANDS, high=MAX_LEVEL_HANDS)
    structure = Structure(levels, level_hands, big_blind_ante, rises=True)
    if not options.has(declared.START_LEVEL):
        return structure
    start_level = options.count(declared.START_LEVEL, high=len(structure.levels))
    return replace(structure, start=start_level - 1)


def is_written_out(text: str) -> bool:
    """Whether an option's text is the amounts themselves, and not a name or a file's."""
    return not re.match(r"\s*+([^\d\s.+$€£-]|\.\D)|.*\.[a-zA-Z]{2,}\s*$", text)


def name_or_file(option: str, given: Any, folder: Path, names: Collection[str], forms: str) -> Any:
    """One of `names`, or the Path of a file, or None where `given` is the amounts themselves."""
    if isinstance(given, str) and (name := fold_key(given).replace("_", "-")) in names:
        return name
    if is_written_out(given) if isinstance(given, str) else not isinstance(given, os.PathLike):
        return None
    path: Path = folder / os.path.expanduser(given)  # noqa: PTH111 (Path's raises for a bad user)
    if not path.suffix and not os.path.exists(path):  # noqa: PTH110 (likewise, for a long name)
        name = str(given)[:60]
        raise InputError(
            f"{option} must be {', '.join(names)}, {forms}, or a CSV file, "
            f"not '{name}'.{suggestion(name, names)}"
        )
    return path


def _name_or_levels(given: Any, folder: Path) -> str | WrittenLevels:
    if found := name_or_file("structure", given, folder, NAMED, "levels such as 10/20,15/30/5"):
        return found if isinstance(found, str) else read_blind_table(found)
    given = levels_in(given) if isinstance(given, str) else given
    given = given.tolist() if isinstance(given, np.ndarray) else given
    if not isinstance(given, list | tuple):
        raise InputError(f"structure must be a name, a list of levels or a file, not {given!r}.")
    return WrittenLevels([(f"structure: level {n}", level) for n, level in enumerate(given, 1)])


def _named(name: str, big_blind_ante: bool) -> tuple[Level, ...]:
    """By custom, a big-blind ante is the size of the big blind."""
    return tuple(
        it._replace(ante=it.big_blind) if it.ante and big_blind_ante else it for it in NAMED[name]
    )


def _checked(written: list[tuple[str, Any]]) -> tuple[Level, ...]:
    if not 0 < len(written) <= MAX_LEVELS:
        raise InputError(f"structure needs 1 to {MAX_LEVELS:,} levels, not {len(written):,}.")
    levels: list[Level] = []
    for where, parts in written:
        levels.append(_level(parts, where))
        if len(levels) > 1 and _falls(*levels[-2:]):
            raise InputError(f"{where} falls, from {levels[-2]} to {levels[-1]}.")
    return tuple(levels)


def _level(given: Any, where: str) -> Level:
    parts = given
    if isinstance(given, str):
        parts = list(map(without_currency, with_slashes(given).split("/")))
    if isinstance(parts, dict) and parts.keys() - {"ante"} == {"small_blind", "big_blind"}:
        parts = Level(**parts)
    if not isinstance(parts, list | tuple | np.ndarray) or len(parts) not in (2, 3):
        raise InputError(f"{where} must be small/big or small/big/ante, not {given!r:.60}.")
    level = Level(*(parse_count(chips, where, high=MAX_CHIPS) for chips in parts))
    try:
        Stakes(*level)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return level


def _falls(earlier: Level, later: Level) -> bool:
    """An ante may fall only as the blinds rise."""
    return later < earlier or later.big_blind < earlier.big_blind
