"""Tables as spreadsheets save them, or as they are copied from a page, and their headings."""

import csv
import difflib
import io
import math
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from evaluator.errors import InputError, suggestion
from evaluator.inputs.numbers import (
    MAX_COUNT,
    decimal_marks,
    parse_count,
    parse_number,
    settled_mark,
    thousands_reading,
    without_currency,
)
from evaluator.inputs.text import read_text
from evaluator.inputs.toml import fold_key

_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_SKIPPED = ""
_LONGEST = 100
_ALIKE = 0.75  # as a heading with a slip in it is to the right one
# What a heading may add about its unit: 'Share (%)', 'Prize ($)' or 'Duration (min)'.
_UNIT = re.compile(r"\((?:%|[$€£]|usd|eur|gbp|chips|min(?:ute)?s?\.?)\)|[%$€£_.:]")

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 50
_TOTAL = re.compile(r"(?:(?:grand_)?totals?(?:_[a-z]+){0,2}|sum|prize_?pool):*")
_CUT_NUMBER = re.compile(r"(?:[$€£]?\d+,0\d\d|[$€£]\d{1,3},\d{3})(?:\.\d\d)?")
# A comment or a pasted code fence. '#1' is a place and '#DIV/0!' a spreadsheet's error.
_COMMENT = re.compile(r"#[ #](?!\d+$)|#[a-z]|```")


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


@dataclass(frozen=True)
class Row:
    """One row: `row[column]` is a cell's text, which is '' where an optional column is absent.

    `number` and `count` read a cell with the table's own decimal mark, and their errors name the
    file and the line.
    """

    path: str
    line: int
    cells: dict[str, str]
    decimal_mark: str | None = None
    delimiter: str = ","
    given: frozenset[str] = frozenset()  # the columns that the table has
    text: str = ""  # all of its cells, skipped ones too

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    @property
    def is_labelled_total(self) -> bool:
        return any(_TOTAL.fullmatch(fold_key(cell)) for cell in self.cells.values())

    def where(self, column: str) -> str:
        """The cell's name in a message."""
        return f"{self.path}, line {self.line}: {column}"

    def number(self, column: str) -> float:
        """The cell as a number; 50% is 0.5."""
        return parse_number(self[column], self.where(column), decimal_mark=self._mark(column))

    def count(self, column: str, *, low: int = 0, high: int = MAX_COUNT) -> int:
        """The cell as a whole number from `low` to `high`."""
        text = without_currency(self[column])
        # A count has no decimals, so 1.500 is never one and a half.
        mark = self.decimal_mark or (thousands_reading(text) if self.delimiter == ";" else None)
        return parse_count(text, self.where(column), low=low, high=high, decimal_mark=mark)

    def _mark(self, column: str) -> str | None:
        """Semicolons suggest decimal commas, so with no other clue 1.250 and 1,250 are refused."""
        text = self[column]
        unsettled = self.decimal_mark is None and self.delimiter == ";"
        if unsettled and re.search("[.,]", text) and len(decimal_marks(text)) == 2:
            raise InputError(
                f"{self.where(column)} is ambiguous: in '{text}' the mark may group thousands or"
                " start decimals. Leave out a thousands mark, or add a 0 to the decimals."
            )
        return self.decimal_mark


def read_table(path: str | os.PathLike[str], known: Columns) -> list[Row]:
    """The rows under the header that names the `known` columns. docs/input.md gives the rules."""
    text = read_text(path)
    delimiter, header_line, header = _find_header(text, path, known)
    names = known.names_in(header, str(path), header_line)
    headings = list(map(known.meaning, header))
    found = []
    for line, cells in _records(text, path, delimiter):
        repeats = cells == header or (len(cells) == len(header) and _means(known, cells, headings))
        if line > header_line and not repeats:
            _check_cells(cells, header, delimiter, f"{path}, line {line}")
            row = dict.fromkeys(known.names, "")
            for position, cell in enumerate(cells):
                if position in names:
                    row[names[position]] = _with_unit(cell, header[position])
            found.append((line, row, " ".join(" ".join(cells).split())))
    if not found:
        raise InputError(f"{path} has no rows under its header.")
    mark = settled_mark(cell for _, row, _ in found for cell in row.values())
    given = frozenset(names.values())
    rows = [Row(str(path), line, row, mark, delimiter, given, whole) for line, row, whole in found]
    return rows[:-1] if not known.keeps_total and _ends_in_totals(rows) else rows


def _means(known: Columns, cells: list[str], headings: list[str | None]) -> bool:
    return all(known.meaning(it) == meant for it, meant in zip(cells, headings, strict=True))


def _check_cells(cells: list[str], header: list[str], delimiter: str, place: str) -> None:
    """Refuses a value under no heading, and an unquoted 1,000 that its comma has cut in two."""
    advice = " Put a value that has a comma in quotes." if delimiter == "," else ""
    for position, cell in enumerate(cells):
        before = cells[position - 1] if position and delimiter == "," else ""
        if _CUT_NUMBER.fullmatch(f"{before},{cell}"):
            raise InputError(f"{place}: '{before[:40]},{cell}' is read as two cells.{advice}")
        if cell and not any(header[position : position + 1]):
            raise InputError(f"{place}: '{cell[:40]}' is under no column.{advice}")


def _ends_in_totals(rows: list[Row]) -> bool:
    """Whether the last row is labelled as a total, and is one in some column."""
    *body, last = rows
    if body and last.is_labelled_total:
        for column in last.cells:
            with suppress(InputError):
                added = sum(row.number(column) for row in body if row[column])
                if math.isclose(added, last.number(column), rel_tol=0.01):
                    return True
    return False


def _records(
    text: str, path: str | os.PathLike[str], delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    """The first line and the trimmed cells of each record that says something."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            cells = [cell.strip().strip("\ufeff\u200b") for cell in record]
            is_ruled_or_empty = not "".join(cells).strip("-:")
            if not is_ruled_or_empty and not _COMMENT.match(cells[0]):
                yield line, list(map(_without_bold, cells)) if delimiter == "|" else cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Is a quote left open?") from None


def _without_bold(cell: str) -> str:
    """Markdown's **Break**."""
    return cell[2:-2] if cell[:2] == cell[-2:] == "**" else cell


def _find_header(
    text: str, path: str | os.PathLike[str], known: Columns
) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the early record that is most like a header."""
    best, most = None, (0.0, 0)
    for delimiter in _DELIMITERS:
        for line, cells in islice(_records(text, path, delimiter), _MAX_TITLE_ROWS):
            score = (known.likeness(cells), len(cells))
            if score[0] and score > most:
                best, most = (delimiter, line, cells), score
    if best is None:
        raise InputError(f"{path} needs a header row. The columns are {', '.join(known.names)}.")
    return best


def _with_unit(cell: str, heading: str) -> str:
    """A number takes the percent or currency sign that stands in its heading."""
    unit = next((sign for sign in "%$€£" if sign in heading), "")
    return cell + unit if unit and "%" not in cell and decimal_marks(cell) else cell
