"""The columns of a kind of table, and the headings that people give them."""

import difflib
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence

from evaluator.errors import InputError, suggestion
from evaluator.inputs.toml import fold_key

_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_SKIPPED = ""
_LONGEST = 100
_ALIKE = 0.75  # as a heading with a slip in it is to the right one
# What a heading may add about its unit: 'Share (%)', 'Prize ($)' or 'Duration (min)'.
_UNIT = re.compile(r"\((?:%|[$€£]|usd|eur|gbp|chips|min(?:ute)?s?\.?)\)|[%$€£_.:]")


class Columns:
    """`spellings` has other headings for a column, and `skipped` those that may be passed over.

    An unknown heading that has one of the `telling` words would change the table's meaning.
    With `keeps_total`, a closing row of totals is left for the caller to check.
    """

    def __init__(
        self,
        required: Sequence[str],
        optional: Sequence[str] = (),
        *,
        spellings: Mapping[str, Iterable[str]] | None = None,
        skipped: Iterable[str] = (),
        telling: Iterable[str] = (),
        keeps_total: bool = False,
    ) -> None:
        self._telling = set(telling)
        self.required, self.names, self.keeps_total = required, (*required, *optional), keeps_total
        self._own = {_fold(name): name for name in self.names}
        others = {_SKIPPED: (*_NOTES, *skipped), **(spellings or {})}
        self._meanings = {_fold(it): name for name in others for it in others[name]} | self._own

    def meaning(self, heading: str) -> str | None:
        """The column's name, '' for one that is skipped, or None for an unknown heading."""
        folded = _fold(heading)
        if "%" in heading and f"{folded}percent" in self._meanings:  # 'Prize %' beside 'Prize'
            folded += "percent"
        return self._meanings.get(folded) if heading else _SKIPPED

    def likeness(self, cells: Sequence[str]) -> float:
        """How much a record is like a header. Our own names count most, and near misses least."""
        score = 0.0
        for heading in {_fold(cell) for cell in cells[:_LONGEST]}:
            if heading in self._own:
                score += 1
            elif self._meanings.get(heading):
                score += 0.75
            elif suggestion(heading, self._own):
                score += 0.5
        return score

    def names_in(self, header: Sequence[str], path: str, line: int) -> dict[int, str]:
        """The name of each column that is read, by its position. A warning names those unknown."""
        names: dict[int, str] = {}
        place, present = f"{path}, line {line}", set(map(self.meaning, header))
        absent = {it: name for it, name in self._meanings.items() if name and name not in present}
        listing = f" The columns are {', '.join(self.names)}."
        for position, cell in enumerate(header):
            name = self.meaning(cell)
            if name is None:
                near = difflib.get_close_matches(_fold(cell), absent, 1, _ALIKE)
                if near or self._telling & set(re.findall("[a-z]+", cell.lower())):
                    advice = f" Did you mean '{absent[near[0]]}'?" if near else listing
                    raise InputError(f"{place}: unknown column '{cell[:40]}'.{advice}")
            if name in names.values():
                raise InputError(f"{place}: the column '{name}' appears twice.")
            if name:
                names[position] = name
        for name in self.required:
            if name not in names.values():
                raise InputError(f"{place}: the column '{name}' is missing.{listing}")
        if unknown := [repr(it[:40]) for it in header if self.meaning(it) is None]:
            said = f"Skipped, as unknown: the column {', '.join(unknown[:20])}."
            warnings.warn_explicit(said, UserWarning, path, line)
        return names


def _fold(heading: str) -> str:
    """'Big Blind', 'BigBlind' and 'big_blind' are one heading, as are 'Share (%)' and 'share'."""
    return _UNIT.sub("", fold_key(heading[:_LONGEST])) or heading.strip("() ")
