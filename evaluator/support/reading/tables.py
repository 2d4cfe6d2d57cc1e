"""CSV tables as spreadsheets save them."""

import csv
import io
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from evaluator.support.errors import InputError, suggestion
from evaluator.support.reading.files import fold_key, read_text
from evaluator.support.reading.numbers import MAX_COUNT, decimal_marks, parse_count, parse_number

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 50
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_TOTALS = ("total", "totals", "grand_total", "sum")
# A comment or a pasted code fence. '#1' is a place and '#DIV/0!' a spreadsheet's error.
_COMMENT = re.compile(r"#[ #](?!\d+$)|#[a-z]|```")


@dataclass(frozen=True)
class Row(Mapping[str, str]):
    """One row: `row[column]` is a cell's text, which is '' where an optional column is absent.

    `number` and `count` read a cell with the table's own decimal mark, and their errors name the
    file and the line.
    """

    path: str
    line: int
    cells: dict[str, str]
    decimal_mark: str | None = None
    delimiter: str = ","

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def where(self, column: str) -> str:
        """The cell's name in a message."""
        return f"{self.path}, line {self.line}: {column}"

    def number(self, column: str) -> float:
        """The cell as a number; 50% is 0.5."""
        return parse_number(self[column], self.where(column), decimal_mark=self._mark(column))

    def count(self, column: str, *, low: int = 0, high: int = MAX_COUNT) -> int:
        """The cell as a whole number from `low` to `high`."""
        text, mark = self[column], self.decimal_mark
        # A count has no decimals, so 1.500 is never one and a half.
        if mark is None and self.delimiter == ";" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
            mark = ","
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


def read_table(
    path: str | os.PathLike[str], columns: Sequence[str], optional: Sequence[str] = ()
) -> list[Row]:
    """The rows under the header that has all of `columns`, and any of `optional`.

    Title rows, empty rows, '# ' comments, repeats of the header, a closing row of totals and
    columns of notes are skipped. Any other column is an error, since a misspelt optional column
    would otherwise be lost.
    """
    text = read_text(path)
    known = {_fold_heading(column): column for column in (*columns, *optional)}
    delimiter, header_line, header = _find_header(text, path, known)
    names = _column_names(header, f"{path}, line {header_line}", known, columns)
    found = []
    for line, cells in _records(text, path, delimiter):
        if line > header_line and cells != header:
            _check_cells(cells, header, delimiter, f"{path}, line {line}")
            row = dict.fromkeys(known.values(), "")
            for position, cell in enumerate(cells):
                if position in names:
                    row[names[position]] = f"{cell}%" if _is_share(header[position], cell) else cell
            found.append((line, row))
    if not found:
        raise InputError(f"{path} has no rows under its header.")
    clues = [decimal_marks(cell) for cell in {cell for _, row in found for cell in row.values()}]
    marks = [mark for mark in ".," if {mark} in clues]
    mark = marks[0] if len(marks) == 1 else None
    rows = [Row(str(path), line, row, mark, delimiter) for line, row in found]
    return rows[:-1] if _ends_in_totals(rows) else rows


def _check_cells(cells: list[str], header: list[str], delimiter: str, place: str) -> None:
    """Refuses a value under no heading, and an unquoted 1,000 that its comma has cut in two."""
    advice = " Put a value that has a comma in quotes." if delimiter == "," else ""
    for position, cell in enumerate(cells):
        before = cells[position - 1] if position and delimiter == "," else ""
        if before.isdigit() and re.fullmatch(r"0\d\d", cell):
            raise InputError(f"{place}: '{before[:40]},{cell}' is read as two cells.{advice}")
        if cell and not any(header[position : position + 1]):
            raise InputError(f"{place}: '{cell[:40]}' is under no column.{advice}")


def _ends_in_totals(rows: list[Row]) -> bool:
    """Whether the last row is labelled as a total, and is one in some column."""
    *body, last = rows
    if body and any(fold_key(cell).rstrip(":") in _TOTALS for cell in last.values()):
        for column in last:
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
            if any(cells) and not _COMMENT.match(cells[0]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Is a quote left open?") from None


def _find_header(
    text: str, path: str | os.PathLike[str], known: Mapping[str, str]
) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the early record that names the most known columns."""
    best, most = None, (0.0, 0)
    for delimiter in _DELIMITERS:
        for line, cells in islice(_records(text, path, delimiter), _MAX_TITLE_ROWS):
            headings = {_fold_heading(cell[:100]) for cell in cells[:100]}
            exact = len(headings & known.keys())
            near = sum(bool(suggestion(heading, known)) for heading in headings - known.keys())
            score = (exact + near / 2, len(cells))
            if score[0] and score > most:
                best, most = (delimiter, line, cells), score
    if best is None:
        raise InputError(f"{path} needs a header row with the columns {', '.join(known.values())}.")
    return best


def _column_names(
    header: list[str], place: str, known: Mapping[str, str], required: Sequence[str]
) -> dict[int, str]:
    names: dict[int, str] = {}
    listing = f" The columns are {', '.join(known.values())}."
    for position, cell in enumerate(header):
        name = known.get(_fold_heading(cell))
        if not cell or (name is None and fold_key(cell) in _NOTES):
            continue
        if name is None:
            advice = suggestion(fold_key(cell[:100]), known.values()) or listing
            raise InputError(f"{place}: unknown column '{cell[:40]}'.{advice}")
        if name in names.values():
            raise InputError(f"{place}: the column '{name}' appears twice.")
        names[position] = name
    for name in required:
        if name not in names.values():
            raise InputError(f"{place}: the column '{name}' is missing.{listing}")
    return names


def _fold_heading(heading: str) -> str:
    """'Big Blind', 'BigBlind' and 'big_blind' are one heading, as are 'Share (%)' and 'share'."""
    return re.sub(r"\(%\)|[%_]", "", fold_key(heading))


def _is_share(heading: str, cell: str) -> bool:
    """Whether the cell is a number whose percent sign stands in the heading."""
    return "%" in heading and "%" not in cell and bool(decimal_marks(cell))
